package intake

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// The causes for which a signature is refused.
const (
	CauseMissing   = "missing"
	CauseMalformed = "malformed"
	CauseMismatch  = "mismatch"
	CauseTooOld    = "too_old"
	CauseTooNew    = "too_new"
)

// loggedRefusals is how many of each cause are logged between two heartbeats.
// Anyone can cause a refusal, so they must not be able to fill the disk.
const loggedRefusals = 10

// Refusal counts the bad signatures of one cause.
type Refusal struct {
	Source string    `db:"source" json:"source"`
	Cause  string    `db:"cause" json:"cause" doc:"missing, malformed, mismatch, too_old or too_new."`
	Count  int64     `db:"count" json:"count"`
	LastAt time.Time `db:"last_at" json:"last_at"`
}

// refusals are the counts that the next heartbeat will store.
type refusals struct {
	mu     sync.Mutex
	counts []Refusal
}

// add returns the count so far of r's cause.
func (r *refusals) add(more Refusal) int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.counts, func(c Refusal) bool { return c.Source == more.Source && c.Cause == more.Cause })
	if i < 0 {
		r.counts = append(r.counts, more)
		return more.Count
	}
	r.counts[i].Count += more.Count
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
		attrs := []slog.Attr{slog.String("source", source), slog.String("cause", cause), slog.String("error", err.Error())}
		if source == GDI {
			attrs = append(attrs, slog.String("checked_path", s.cfg.GDIPath))
		}
		s.log.LogAttrs(ctx, slog.LevelWarn, "refused a callback's signature", attrs...)
	}
	return &fault.Error{Status: http.StatusUnauthorized, Message: "the signature was refused: " + cause}
}
