package intake

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	heartbeatInterval = 3 * time.Second
	// minGap is the shortest silence worth recording. GDI's retries cover far more.
	minGap = 15 * time.Second
)

// Gap is a time in which no replica could store a callback. GDI gives up after
// about two hours, and a notice that it gave up on cannot be asked for.
type Gap struct {
	From time.Time `db:"began_at" json:"from"`
	To   time.Time `db:"ended_at" json:"to"`
}

// pulse is what this process knows of its own ability to receive.
type pulse struct {
	stopped atomic.Bool // the last heartbeat could not be written
	failed  atomic.Bool // a callback could not be kept since the last heartbeat
	last    time.Time   // the last heartbeat, by the monotonic clock
}

// heartbeat records that callbacks can be stored now and, if nobody has said so
// for a while, the gap. It also stores the counts of refused signatures.
func (s *Service) heartbeat(ctx context.Context) (more bool, err error) {
	if s.pulse.failed.Swap(false) {
		s.pulse.stopped.Store(true)
		return false, nil
	}
	refused := s.refusals.snapshot()
	var gap *Gap
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		gap = nil
		last, err := beat(ctx, tx)
		if err != nil {
			return err
		}
		for _, r := range refused {
			if err := addRefusal(ctx, tx, r); err != nil {
				return err
			}
		}
		// A clock that jumps while this process is beating leaves no gap.
		if last == nil || tx.Now().Sub(*last) < minGap || time.Since(s.pulse.last) < minGap {
			return nil
		}
		gap = &Gap{From: *last, To: tx.Now()}
		s.cfg.Ledger.Append(ctx, tx, ledger.Event{Type: ledger.IntakeGap, Data: ledger.Data{From: gap.From, To: gap.To}})
		return insertGap(ctx, tx, *gap)
	})
	if s.pulse.stopped.Store(err != nil); err != nil {
		return false, err
	}
	s.pulse.last = time.Now()
	for _, r := range refused {
		r.Count = -r.Count
		s.refusals.add(r)
	}
	if gap != nil {
		s.log.WarnContext(ctx, "callbacks could not be received for a while", "from", gap.From, "to", gap.To)
	}
	return false, nil
}

// Ready reports whether a callback could be kept now: the database answers, and
// took the last write. It returns when ctx ends, even if the driver does not.
func (s *Service) Ready(ctx context.Context) bool {
	answered := make(chan error, 1)
	go func() { answered <- s.db.Get(ctx, new(int), `SELECT 1`) }()
	select {
	case err := <-answered:
		return err == nil && !s.pulse.stopped.Load() && !s.pulse.failed.Load()
	case <-ctx.Done():
		return false
	}
}
