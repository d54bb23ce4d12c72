package intake

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	heartbeatInterval = 5 * time.Second
	// minGap is the shortest silence worth recording. GDI's retries cover far more.
	minGap = 15 * time.Second
	// trialInterval is how often a heartbeat makes a trial while all is well. A
	// trial writes several times what the heartbeat does.
	trialInterval = time.Minute
	// trialBytes is the size of a usual callback.
	trialBytes = 1 << 10
	// readyInterval is the least time between two trials for Ready, which anyone may ask for.
	readyInterval = 100 * time.Millisecond
)

// Gap is a time in which no replica could store a callback. GDI gives up after
// about two hours, and a notice that it gave up on cannot be asked for.
type Gap struct {
	From        time.Time  `db:"began_at"`
	To          time.Time  `db:"ended_at"`
	DismissedAt *time.Time `db:"dismissed_at"` // when a person said that they had seen to it
}

// pulse is what this process knows of its own ability to receive.
type pulse struct {
	lastBeat  time.Time // by the monotonic clock; zero if the last heartbeat failed
	lastTrial time.Time // of a heartbeat; zero if the last one failed
	ready     singleflight.Group
	lastReady time.Time // when the last trial for Ready began

	mu          sync.Mutex
	unkeptBytes int // of the largest callback that could not be kept, until a trial as large succeeds
}

// failedToKeep notes a callback that could not be kept, and reports whether it
// is the first since a trial succeeded.
func (p *pulse) failedToKeep(bytes int) (first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	first = p.unkeptBytes == 0
	p.unkeptBytes = max(p.unkeptBytes, bytes, trialBytes)
	return first
}

// trialIsDue reports whether a heartbeat should make a trial: now and then, and
// always after a failure.
func (p *pulse) trialIsDue() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.unkeptBytes > 0 || time.Since(p.lastTrial) >= trialInterval
}

// trial proves, if tx commits, that a callback could be kept. It takes a new
// row as large as any that failed: a full disk can still allow updates, and small rows.
func (s *Service) trial(ctx context.Context, tx *store.Tx) error {
	p := &s.pulse
	p.mu.Lock()
	body := make([]byte, max(p.unkeptBytes, trialBytes))
	p.mu.Unlock()
	rand.Read(body) // PostgreSQL would compress zeros to nothing
	tx.AfterCommit(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.unkeptBytes <= len(body) {
			p.unkeptBytes = 0
		}
	})
	return s.tryInsert(ctx, tx, body)
}

// heartbeat records that callbacks can be stored now and, if nobody has said so
// for a while, the gap. It also stores the counts of refused signatures.
func (s *Service) heartbeat(ctx context.Context) (more bool, err error) {
	var gap *Gap
	withTrial := s.pulse.trialIsDue()
	err = s.reserved.Write(ctx, func(tx *store.Tx) error {
		gap = nil
		if withTrial {
			if err := s.trial(ctx, tx); err != nil {
				return err
			}
		}
		last, err := beat(ctx, tx)
		if err != nil {
			return err
		}
		// A clock that jumps while this process is beating leaves no gap.
		if last == nil || tx.Now().Sub(*last) < minGap || time.Since(s.pulse.lastBeat) < minGap {
			return nil
		}
		gap = &Gap{From: *last, To: tx.Now()}
		s.cfg.Ledger.Append(ctx, tx, ledger.Event{Type: ledger.IntakeGap, Data: ledger.Data{From: gap.From, To: gap.To}})
		return insertGap(ctx, tx, *gap)
	})
	if err != nil {
		s.pulse.lastBeat, s.pulse.lastTrial = time.Time{}, time.Time{}
		return false, err
	}
	s.pulse.lastBeat = time.Now()
	if withTrial {
		s.pulse.lastTrial = s.pulse.lastBeat
	}
	if gap != nil {
		s.log.WarnContext(ctx, "callbacks could not be received for a while", "from", gap.From, "to", gap.To)
	}
	return false, s.storeRefusals(ctx)
}

// Ready reports whether a callback could be kept now, by trying. Callers that
// ask together share one trial. It returns when ctx ends, even if the driver does not.
func (s *Service) Ready(ctx context.Context) bool {
	return s.try(ctx, "paced", func() {
		time.Sleep(readyInterval - time.Since(s.pulse.lastReady))
		s.pulse.lastReady = time.Now()
	})
}

// ReadyNow is Ready without its pause, for callers who have signed in.
func (s *Service) ReadyNow(ctx context.Context) bool { return s.try(ctx, "now", func() {}) }

// try makes a trial after wait returns, or joins the one of that name under way.
func (s *Service) try(ctx context.Context, name string, wait func()) bool {
	tried := s.pulse.ready.DoChan(name, func() (_ any, err error) {
		defer fault.Recover(&err)
		wait()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepTimeout)
		defer cancel()
		return nil, s.reserved.Write(ctx, func(tx *store.Tx) error { return s.trial(ctx, tx) })
	})
	select {
	case result := <-tried:
		return result.Err == nil
	case <-ctx.Done():
		return false
	}
}
