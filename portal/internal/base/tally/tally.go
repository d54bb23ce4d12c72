// Package tally sums up rows that are in trouble: how many, and since when.
// Each package tallies its own tables, and status decides what is a concern.
package tally

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// Tally is a count of things, with the oldest of them. The zero value is none.
type Tally struct {
	Count int
	// ID and Since are the oldest's. Either is zero where it is not known.
	ID    string
	Since time.Time
}

// Of tallies the rows of a query that selects two columns, id and since. since
// must be a plain column: SQLite gives an expression no type.
func Of(ctx context.Context, q store.Querier, query string, args ...any) (Tally, error) {
	var oldest struct {
		Count int          `db:"count"`
		ID    string       `db:"id"`
		Since sql.NullTime `db:"since"`
	}
	err := q.Get(ctx, &oldest, `SELECT count(*) OVER () AS count, id, since FROM (`+query+`) AS those ORDER BY since LIMIT 1`, args...)
	if errors.Is(err, store.ErrNotFound) {
		return Tally{}, nil
	}
	return Tally{oldest.Count, oldest.ID, oldest.Since.Time.UTC()}, err
}
