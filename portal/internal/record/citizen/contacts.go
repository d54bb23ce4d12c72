package citizen

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/store"
)

// WithEmail returns, for each of the portal's IDs whose citizen has an e-mail
// address, one ID that finds that citizen: the same for all their identities.
func WithEmail(ctx context.Context, q store.Querier, ids []string) (map[string]string, error) {
	var candidates []struct {
		ID      string `db:"id"`
		Sharing int    `db:"sharing"`
	}
	err := q.Select(ctx, &candidates, `
		SELECT c.id, count(same.id) AS sharing
		FROM citizens AS c LEFT JOIN citizens AS same ON same.country_key = c.country_key
		WHERE c.id IN ($1)
		GROUP BY c.id HAVING max(coalesce(same.email, c.email)) <> ''`, slices.Compact(slices.Sorted(slices.Values(ids))))
	if err != nil {
		return nil, err
	}
	recipients := make(map[string]string, len(candidates))
	for _, candidate := range candidates {
		if candidate.Sharing <= 1 {
			recipients[candidate.ID] = candidate.ID
			continue
		}
		// Rows that share a country ID need not be one person: find decides.
		rows, err := find(ctx, q, ref{uuid: candidate.ID})
		if err != nil {
			return nil, err
		}
		c := merge(rows)
		switch _, valid := CUIL(c.CountryID); {
		case c.Email == "":
		case valid:
			recipients[candidate.ID] = slices.Min(c.IDs)
		default: // any row but the main one may find someone else
			recipients[candidate.ID] = c.ID
		}
	}
	return recipients, nil
}
