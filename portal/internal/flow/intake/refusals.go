package intake

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Cause is why a signature was refused.
type Cause string

// The causes for which a signature is refused.
const (
	CauseMissing   Cause = "missing"
	CauseMalformed Cause = "malformed"
	CauseMismatch  Cause = "mismatch"
	CauseTooOld    Cause = "too_old"
	CauseTooNew    Cause = "too_new"
)

// loggedRefusals is how many of each cause are logged between two heartbeats.
// Anyone can cause a refusal, so they must not be able to fill the disk.
const loggedRefusals = 10

// Refusal counts the bad signatures of one cause.
type Refusal struct {
	Source    string    `db:"source"`
	Cause     Cause     `db:"cause"`
	Count     int64     `db:"count"`
	LastAt    time.Time `db:"last_at"`
	Dismissed bool      `db:"dismissed"` // the operator has seen to it, and none has been refused since
}

// refusals are the counts that the next heartbeat will store.
type refusals struct {
	mu     sync.Mutex
	counts []Refusal
	// storing keeps two callers from storing the same counts.
	storing sync.Mutex
}

// add returns the count so far of more's cause.
func (r *refusals) add(more Refusal) int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.counts, func(c Refusal) bool { return c.Source == more.Source && c.Cause == more.Cause })
	if i < 0 {
		r.counts = append(r.counts, more)
		return more.Count
	}
	r.counts[i].Count += more.Count
	r.counts[i].Dismissed = more.Dismissed
	if more.LastAt.After(r.counts[i].LastAt) {
		r.counts[i].LastAt = more.LastAt
	}
	return r.counts[i].Count
}

func (r *refusals) snapshot() []Refusal {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.counts), func(c Refusal) bool { return c.Count == 0 })
}

// storeRefusals moves this process's counts to the database.
func (s *Service) storeRefusals(ctx context.Context) error {
	s.refusals.storing.Lock()
	defer s.refusals.storing.Unlock()
	for _, r := range s.refusals.snapshot() {
		if err := addRefusal(ctx, s.reserved, r); err != nil {
			return err
		}
		r.Count = -r.Count
		s.refusals.add(r)
	}
	return nil
}

// DismissRefusals marks as seen to each cause whose last refusal is not after
// until, or every cause if until is zero. A new refusal undoes it.
func (s *Service) DismissRefusals(ctx context.Context, by actor.Actor, until time.Time) error {
	if err := by.May(actor.DismissConcern); err != nil {
		return err
	}
	if err := s.storeRefusals(ctx); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return updateAs(ctx, tx, by, audit.Act{Action: actor.DismissConcern, Target: "signatures_refused"},
			`UPDATE callback_refusals SET dismissed = true WHERE NOT dismissed AND ($1 OR last_at <= $2)`, until.IsZero(), until)
	})
}

func (s *Service) refuse(ctx context.Context, source string, err error) error {
	cause := CauseMismatch
	switch {
	case errors.Is(err, webhook.ErrNoSignature):
		cause = CauseMissing
	case errors.Is(err, webhook.ErrMalformedSignature):
		cause = CauseMalformed
	case errors.Is(err, webhook.ErrTooOld):
		cause = CauseTooOld
	case errors.Is(err, webhook.ErrTooNew):
		cause = CauseTooNew
	}
	if s.refusals.add(Refusal{Source: source, Cause: cause, Count: 1, LastAt: s.db.Now()}) <= loggedRefusals {
		attrs := []slog.Attr{slog.String("source", source), slog.String("cause", string(cause)), slog.String("error", err.Error())}
		if source == GDI {
			attrs = append(attrs, slog.String("checked_path", s.cfg.GDIPath))
		}
		s.log.LogAttrs(ctx, slog.LevelWarn, "refused a callback's signature", attrs...)
	}
	return &fault.Error{Status: http.StatusUnauthorized, Message: "the signature was refused: " + string(cause)}
}
