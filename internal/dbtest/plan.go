package dbtest

import (
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/store"
)

// Plan returns how a database would run a query, a step on each line. PostgreSQL
// is told to use an index if it can, which in a test's small tables it would not.
func Plan(t testing.TB, db *store.DB, query string, args ...any) string {
	t.Helper()
	var steps []string
	err := db.Write(t.Context(), func(tx *store.Tx) error {
		if db.Postgres() {
			if _, err := tx.Exec(t.Context(), `SET LOCAL enable_seqscan = off; SET LOCAL jit = off`); err != nil {
				return err
			}
			return tx.Select(t.Context(), &steps, `EXPLAIN (COSTS OFF) `+query, args...)
		}
		var rows []struct {
			ID, Parent, NotUsed int
			Detail              string
		}
		err := tx.Select(t.Context(), &rows, `EXPLAIN QUERY PLAN `+query, args...)
		for _, row := range rows {
			steps = append(steps, row.Detail)
		}
		return err
	})
	if err != nil {
		t.Fatalf("explain %s: %v", query, err)
	}
	return strings.Join(steps, "\n")
}
