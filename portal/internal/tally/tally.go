// Package tally sums up rows that are in trouble: how many, and since when.
// Each package tallies its own tables, and status decides what is a concern.
package tally

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// Tally is a count of things, with the oldest of them. The zero value is none.
type Tally struct {
	Count int `db:"count"`
	// ID and Since are the oldest's. Either is zero where it is not known.
	ID    string    `db:"id"`
	Since time.Time `db:"since"`
}

// Of tallies the rows of a query that selects two columns, id and since. since
// must be a column, never null: SQLite gives an expression no type.
func Of(ctx context.Context, q store.Querier, query string, args ...any) (t Tally, err error) {
	err = q.Get(ctx, &t, `SELECT count(*) OVER () AS count, id, since FROM (`+query+`) AS those ORDER BY since LIMIT 1`, args...)
	if errors.Is(err, store.ErrNotFound) {
		return Tally{}, nil
	}
	return t, err
}
