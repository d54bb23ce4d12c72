package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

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
//
// If another batch waits, it then rests for as long as this one took. There may be
// a single writer, and other work would otherwise get one commit for each batch.
func (f *Follower) Next(ctx context.Context, handle func(*store.Tx, []Event) error) (moved bool, err error) {
	behind, err := f.Behind(ctx)
	if err != nil || behind == 0 {
		return false, err
	}
	start := time.Now()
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
		events, err := f.unseen(ctx, tx, from, to)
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
	if err == nil && behind > followBatch {
		select {
		case <-time.After(time.Since(start)):
		case <-ctx.Done():
		}
	}
	return err == nil, err
}

// unseen returns the follower's events in a range, but for the recovered ones
// that it saw to in their first ledger. They name the IDs of today.
func (f *Follower) unseen(ctx context.Context, tx *store.Tx, after, upTo int64) ([]Event, error) {
	events, err := Between(ctx, tx, after, upTo, f.types)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	var skips []struct {
		After int64 `db:"after_seq"`
		Last  int64 `db:"last_seq"`
	}
	if err := tx.Select(ctx, &skips, `SELECT after_seq, last_seq FROM ledger_skips WHERE name = $1 AND last_seq > $2 AND after_seq < $3`, f.name, after, upTo); err != nil {
		return nil, err
	}
	for _, skip := range skips {
		events = slices.DeleteFunc(events, func(e Event) bool { return skip.After < e.Evidence.Seq && e.Evidence.Seq <= skip.Last })
	}
	return events, UsePresentIDs(ctx, tx, events)
}

// UsePresentIDs replaces each former ID of a notice or a citizen in the events' Data.
func UsePresentIDs(ctx context.Context, q store.Querier, events []Event) error {
	var ids []string
	for _, e := range events {
		ids = append(ids, e.Data.NoticeID, e.Data.CitizenID)
	}
	var renamed []struct {
		Former string `db:"former"`
		ID     string `db:"id"`
	}
	if err := q.Select(ctx, &renamed, `SELECT former, id FROM former_ids WHERE former IN ($1)`, ids); err != nil {
		return err
	}
	present := make(map[string]string, len(renamed))
	for _, r := range renamed {
		present[r.Former] = r.ID
	}
	for i := range events {
		d := &events[i].Data
		d.NoticeID, d.CitizenID = cmp.Or(present[d.NoticeID], d.NoticeID), cmp.Or(present[d.CitizenID], d.CitizenID)
	}
	return nil
}

// Behind counts the events, of any type, that the follower has yet to pass.
func (f *Follower) Behind(ctx context.Context) (n int64, err error) {
	err = f.ledger.db.Get(ctx, &n, `
		SELECT seq - coalesce((SELECT seq FROM ledger_cursors WHERE name = $1), 0) FROM ledger_head`, f.name)
	return n, err
}
