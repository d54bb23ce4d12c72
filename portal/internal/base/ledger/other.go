package ledger

import (
	"bytes"
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/store"
)

// DropUntrusted deletes each event that does not have its own hash, or the one
// that the next event or the head row says it has. It returns the furthest head
// that is known. It is only for a private copy of a database that is to be recovered.
func (l *Ledger) DropUntrusted(ctx context.Context) (Head, error) {
	drop := func(seq int64) error {
		_, err := l.db.Exec(ctx, `DELETE FROM ledger_events WHERE seq = $1`, seq)
		return err
	}
	last := genesis
	err := l.each(ctx, func(r row) error {
		e, err := CheckLine(r.Line)
		if err != nil || e.Seq != r.Seq {
			return drop(r.Seq)
		}
		before := last
		if last = (Head{Seq: e.Seq, Hash: e.Hash}); e.Seq == before.Seq+1 && e.PrevHash != before.Hash {
			return drop(before.Seq)
		}
		return nil
	})
	if err != nil {
		return last, err
	}
	head, err := l.Head(ctx)
	switch {
	case err != nil || head.Seq < last.Seq:
		return last, err
	case head.Seq == last.Seq && head != last:
		return head, drop(last.Seq)
	}
	return head, nil
}

// Common returns the last event that two ledgers have in the same place, or [Genesis].
func Common(ctx context.Context, one, other store.Querier) (Head, error) {
	const batch = 500
	var upTo int64
	if err := one.Get(ctx, &upTo, `SELECT seq FROM ledger_head`); err != nil {
		return genesis, err
	}
	for {
		theirs, err := read(ctx, other, `WHERE seq <= $1 ORDER BY seq DESC LIMIT $2`, upTo, batch)
		if err != nil || len(theirs) == 0 {
			return genesis, err
		}
		upTo = theirs[len(theirs)-1].Evidence.Seq - 1
		ours, err := Between(ctx, one, upTo, theirs[0].Evidence.Seq, nil)
		if err != nil {
			return genesis, err
		}
		for _, e := range theirs {
			if slices.ContainsFunc(ours, func(our Event) bool { return bytes.Equal(our.Line, e.Line) }) {
				return Head{Seq: e.Evidence.Seq, Hash: e.Evidence.Hash}, nil
			}
		}
	}
}

// EachBatch visits the events that follow a seq, oldest first. visit may use q.
func EachBatch(ctx context.Context, q store.Querier, after int64, visit func([]Event) error) error {
	for {
		events, err := read(ctx, q, `WHERE seq > $1 ORDER BY seq LIMIT 500`, after)
		if err != nil || len(events) == 0 {
			return err
		}
		after = events[len(events)-1].Evidence.Seq
		if err := visit(events); err != nil {
			return err
		}
	}
}
