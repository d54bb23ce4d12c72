package intake

import (
	"context"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
)

// Callback is a kept callback, without its body.
type Callback struct {
	ID         string    `db:"id" json:"id"`
	Source     string    `db:"source" json:"source" doc:"gdi or notificado."`
	Event      *string   `db:"event" json:"event" doc:"Null until it has been read, or if it cannot be."`
	Status     string    `db:"status" json:"status" doc:"pending, applied, duplicate, ignored, invalid or dismissed."`
	Error      *string   `db:"error" json:"error" doc:"Why it is invalid, in whole or in some of its documents."`
	ReceivedAt time.Time `db:"received_at" json:"received_at"`
}

// List returns a page of callbacks, of one status or, if it is empty, of all.
func (s *Service) List(ctx context.Context, status string, p page.Request) (page.List[Callback], error) {
	switch status = strings.ToLower(strings.TrimSpace(status)); status {
	case "", Pending, Applied, Duplicate, Ignored, Invalid, Dismissed:
	default:
		return page.List[Callback]{}, fault.InvalidField("status", "must be pending, applied, duplicate, ignored, invalid or dismissed")
	}
	return page.Read(p, func(c Callback) string { return c.ID }, func(before string, limit int) ([]Callback, error) {
		return s.selectPage(ctx, status, before, limit)
	})
}

// Detail is a kept callback, with its body.
type Detail struct {
	Callback
	Body       string `db:"body" json:"body" doc:"As it arrived, but with U+FFFD for any bytes that are not UTF-8."`
	BodySHA256 string `db:"-" json:"body_sha256" doc:"Of the bytes as they arrived: the callback_sha256 of its events."`
}

// Get returns a callback with its body.
func (s *Service) Get(ctx context.Context, id string) (d Detail, err error) {
	err = s.db.Get(ctx, &d, `SELECT id, source, event, status, error, received_at, body FROM callbacks WHERE id = $1`, gdiid.Clean(id))
	d.BodySHA256, d.Body = hexSHA256([]byte(d.Body)), strings.ToValidUTF8(d.Body, "\uFFFD")
	return d, fault.OrNotFound(err)
}

// ErrNotInvalid refuses to dismiss a callback that needs nobody's attention.
var ErrNotInvalid = fault.Conflict("only an invalid callback can be dismissed")

// Dismiss records that a person has seen to an invalid callback. It stays
// stored, and can still be replayed. Dismissing it again changes nothing.
func (s *Service) Dismiss(ctx context.Context, id string) (c Callback, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		c, err = dismiss(ctx, tx, gdiid.Clean(id))
		return err
	})
	if err == nil && c.Status != Dismissed {
		return c, ErrNotInvalid
	}
	return c, fault.OrNotFound(err)
}

// Replay has a callback read and applied again, as after an upgrade that
// understands more. One that was applied has had its effect, and stays as it is.
func (s *Service) Replay(ctx context.Context, id string) (c Callback, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		tx.AfterCommit(s.applier.Nudge)
		c, err = requeue(ctx, tx, gdiid.Clean(id))
		return err
	})
	return c, fault.OrNotFound(err)
}

// Status is how receiving stands.
type Status struct {
	Pending, Invalid int
	// The times are nil where there is no such callback.
	OldestPendingAt, OldestInvalidAt, LastCallbackAt *time.Time
	// LastTest is nil if the sandbox test has never been run.
	LastTest *Sandbox
	Refusals []Refusal
	// Gaps are the latest fifty, newest first.
	Gaps []Gap
}

// Status returns how receiving stands. Its cost does not grow with what has been applied.
func (s *Service) Status(ctx context.Context) (status Status, err error) {
	if status.Pending, err = s.count(ctx, Pending); err != nil {
		return status, err
	}
	if status.Invalid, err = s.count(ctx, Invalid); err != nil {
		return status, err
	}
	if status.OldestPendingAt, err = s.oldest(ctx, Pending); err != nil {
		return status, err
	}
	if status.OldestInvalidAt, err = s.oldest(ctx, Invalid); err != nil {
		return status, err
	}
	if status.LastTest, err = s.lastTest(ctx); err != nil {
		return status, err
	}
	last, err := s.List(ctx, "", page.Request{Limit: 1})
	if err != nil {
		return status, err
	}
	if len(last.Items) > 0 {
		status.LastCallbackAt = &last.Items[0].ReceivedAt
	}
	if status.Refusals, err = s.allRefusals(ctx); err != nil {
		return status, err
	}
	status.Gaps, err = s.selectGaps(ctx)
	return status, err
}

// allRefusals adds this process's latest counts to the stored ones.
func (s *Service) allRefusals(ctx context.Context) ([]Refusal, error) {
	latest := s.refusals.snapshot()
	counts, err := s.selectRefusals(ctx)
	all := refusals{counts: counts}
	for _, r := range latest {
		all.add(r)
	}
	return all.counts, err
}
