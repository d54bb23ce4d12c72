package citizen

import (
	"cmp"
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/store"
)

// Named is a citizen as a row of a list shows them to staff.
type Named struct {
	Identity
	FullName string // empty until known
}

// Names returns who is behind each of the portal's own IDs, in two queries at
// most. It takes no actor: the list that shows them checks and records its own.
func (s *Service) Names(ctx context.Context, ids []string) (map[string]Named, error) {
	people, err := findAll(ctx, s.db, ids)
	names := make(map[string]Named, len(people))
	for id, rows := range people {
		r := rows[slices.IndexFunc(rows, func(r row) bool { return r.ID == id })]
		// Another row of the same person may have the name.
		names[id] = Named{r.identity(), cmp.Or(r.WantName, r.FullName, merge(rows).FullName)}
	}
	return names, err
}

// Names is [Service.Names] for c's IDs, without a query. It is nil unless they
// have just one, as nearly everybody does.
func (c Citizen) Names() map[string]Named {
	if len(c.IDs) != 1 {
		return nil
	}
	return map[string]Named{c.ID: {Identity{ID: store.Null(c.GDIID), CountryID: store.Null(c.CountryID)}, c.FullName}}
}

// findAll is find for many of the portal's own IDs at once.
func findAll(ctx context.Context, q store.Querier, ids []string) (map[string][]row, error) {
	rows, err := selectBy(ctx, q, "id", slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, r := range rows {
		if key(r.Key) != "" { // an earlier release stored some placeholders as keys
			keys = append(keys, r.Key)
		}
	}
	sharing, err := selectBy(ctx, q, "country_key", keys)
	if err != nil {
		return nil, err
	}
	byKey := make(map[string][]row, len(keys))
	for _, r := range sharing {
		byKey[r.Key] = append(byKey[r.Key], r)
	}
	people := make(map[string][]row, len(rows))
	for _, r := range rows {
		others := slices.DeleteFunc(slices.Clone(byKey[r.Key]), func(x row) bool { return x.ID == r.ID })
		people[r.ID] = onePerson(append(others, r), ref{uuid: r.ID})
	}
	return people, nil
}
