package ledger

import (
	"context"

	"github.com/gdi-portal/gdi-portal/store"
)

const followBatch = 200

// Follower reads the events of some types exactly once, across restarts and
// replicas, starting from the first event.
type Follower struct {
	ledger *Ledger
	name   string
	types  []string
}

// Follower returns the follower of that name. With no types it reads them all.
func (l *Ledger) Follower(name string, types ...string) *Follower {
	return &Follower{ledger: l, name: name, types: types}
}

// Next passes the next batch, if there is one, to handle, in the transaction
// that moves the follower past it. It reports whether the follower moved.
func (f *Follower) Next(ctx context.Context, handle func(*store.Tx, []Event) error) (moved bool, err error) {
	if behind, err := f.Behind(ctx); err != nil || behind == 0 {
		return false, err
	}
	err = f.ledger.db.Write(ctx, func(tx *store.Tx) error {
		var from, to int64
		// The update changes nothing, but takes the row's lock.
		err := tx.Get(ctx, &from, `
			INSERT INTO ledger_cursors (name, seq) VALUES ($1, 0)
			ON CONFLICT (name) DO UPDATE SET seq = ledger_cursors.seq RETURNING seq`, f.name)
		if err != nil {
			return err
		}
		if err := tx.Get(ctx, &to, `SELECT seq FROM ledger_head`); err != nil {
			return err
		}
		to = min(to, from+followBatch)
		events, err := Between(ctx, tx, from, to, f.types)
		if err != nil {
			return err
		}
		if len(events) > 0 {
			if err := handle(tx, events); err != nil {
				return err
			}
		}
		_, err = tx.Exec(ctx, `UPDATE ledger_cursors SET seq = $1 WHERE name = $2`, to, f.name)
		return err
	})
	return err == nil, err
}

// Behind counts the events, of any type, that the follower has yet to pass.
func (f *Follower) Behind(ctx context.Context) (n int64, err error) {
	err = f.ledger.db.Get(ctx, &n, `
		SELECT seq - coalesce((SELECT seq FROM ledger_cursors WHERE name = $1), 0) FROM ledger_head`, f.name)
	return n, err
}
