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
	FullName string `json:"full_name" doc:"Empty until known."`
}

// Names returns who is behind each of the portal's own IDs.
func (s *Service) Names(ctx context.Context, ids []string) (map[string]Named, error) {
	rows, err := selectBy(ctx, s.db, "id", slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return nil, err
	}
	names := make(map[string]Named, len(rows))
	for _, r := range rows {
		name := cmp.Or(r.WantName, r.FullName)
		if name == "" { // another row of the same person may have it
			c, err := s.Find(ctx, r.ID)
			if err != nil {
				return nil, err
			}
			name = c.FullName
		}
		names[r.ID] = Named{Identity{ID: store.Null(r.GDIID), CountryID: store.Null(tidy(r.CountryID))}, name}
	}
	return names, nil
}
