package intake

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// A large batch is cheaper, but holds SQLite's only writer for longer.
const (
	batchCallbacks = 1000
	batchInBurst   = 100
	batchBytes     = 1 << 20
	batchDocuments = 1000 // in one commit
	// loadsInPass bounds the wait of a callback that another replica kept out of order.
	loadsInPass = 64
)

// patience is how long a burst may keep what it brings from being applied.
const patience = 10 * time.Second

// load is the next callbacks to apply.
type load struct {
	small   []*stored // parsed
	largeID string    // the oldest large one among them
	lastID  string
	full    bool // more may follow lastID
}

// applyPending applies the oldest callbacks. In a burst senders are waiting for
// their answers, while what is on disk can be applied a moment later. So it waits
// for a short burst to end, and takes a third of the time during a long one.
func (s *Service) applyPending(ctx context.Context) (more bool, err error) {
	lasted, inBurst := s.keeper.burst()
	switch {
	case !inBurst:
		return s.applyLoads(ctx, batchCallbacks, loadsInPass)
	case lasted < patience:
		time.Sleep(linger)
		return true, nil
	}
	defer func(start time.Time) { time.Sleep(min(2*time.Since(start), 100*time.Millisecond)) }(time.Now())
	return s.applyLoads(ctx, batchInBurst, 1)
}

// applyLoads reads and parses each load while the one before commits. It stops
// after a part of a large callback, which therefore delays no small one.
func (s *Service) applyLoads(ctx context.Context, size, loads int) (more bool, err error) {
	next, err := s.pending(ctx, "", size)
	for err == nil {
		this := next
		_, inBurst := s.keeper.burst()
		if loads--; loads == 0 || inBurst || !this.full || this.largeID != "" {
			unfinished, err := s.applyLoad(ctx, this)
			return more || unfinished || this.full, err
		}
		var ahead errgroup.Group
		ahead.Go(func() (err error) {
			defer fault.Recover(&err)
			next, err = s.pending(ctx, this.lastID, size)
			return err
		})
		var unfinished bool
		unfinished, err = s.applyLoad(ctx, this)
		more, err = more || unfinished, cmp.Or(ahead.Wait(), err)
	}
	return false, err
}

func (s *Service) applyLoad(ctx context.Context, l load) (unfinished bool, err error) {
	for _, batch := range batches(l.small) {
		pending, err := s.apply(ctx, batch)
		if err != nil {
			return false, err
		}
		unfinished = unfinished || pending
	}
	if l.largeID != "" {
		return true, s.applyLarge(ctx, l.largeID)
	}
	s.large = nil
	return unfinished, nil
}

// batches cuts callbacks into runs of at most batchDocuments, or of one callback.
func batches(callbacks []*stored) (runs [][]*stored) {
	documents := 0
	for i, c := range callbacks {
		if documents += len(c.documents()); i == 0 || documents > batchDocuments {
			runs, documents = append(runs, nil), len(c.documents())
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], c)
	}
	return runs
}

// applyLarge applies the next part of a callback, which it parses only once.
func (s *Service) applyLarge(ctx context.Context, id string) error {
	if s.large == nil || s.large.ID != id {
		c := new(stored)
		if err := s.db.Get(ctx, c, selectStored+`WHERE id = $1`, id); err != nil {
			return err
		}
		c.parse()
		s.large = c
	}
	unfinished, err := s.apply(ctx, []*stored{s.large})
	if err == nil && !unfinished {
		s.large = nil
	}
	return err
}
