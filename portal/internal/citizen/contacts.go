package citizen

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/store"
)

// WithEmail returns, for each of the portal's IDs whose citizen has an e-mail
// address, the oldest ID of that citizen: the same for all their identities.
func WithEmail(ctx context.Context, q store.Querier, ids []string) (map[string]string, error) {
	var rows []struct {
		ID     string `db:"id"`
		Oldest string `db:"oldest"`
	}
	err := q.Select(ctx, &rows, `
		SELECT c.id, coalesce(min(same.id), c.id) AS oldest
		FROM citizens AS c LEFT JOIN citizens AS same ON same.country_key = c.country_key
		WHERE c.id IN ($1)
		GROUP BY c.id HAVING max(coalesce(same.email, c.email)) <> ''`, slices.Compact(slices.Sorted(slices.Values(ids))))
	oldest := make(map[string]string, len(rows))
	for _, r := range rows {
		oldest[r.ID] = r.Oldest
	}
	return oldest, err
}
