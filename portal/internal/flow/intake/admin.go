package intake

import (
	"context"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Callback is a kept callback, without its body.
type Callback struct {
	ID         string         `db:"id"`
	Source     string         `db:"source"`
	Event      *string        `db:"event"` // nil until it has been read, or if it cannot be
	Status     CallbackStatus `db:"status"`
	Error      *string        `db:"error"` // why it is invalid, in whole or in some of its documents
	ReceivedAt time.Time      `db:"received_at"`
}

// List returns a page of callbacks, of the status typed or, if that is empty, of all.
func (s *Service) List(ctx context.Context, by actor.Actor, typed string, p page.Request) (page.List[Callback], error) {
	if err := by.May(actor.ListCallbacks); err != nil {
		return page.List[Callback]{}, err
	}
	status := CallbackStatus(strings.ToLower(strings.TrimSpace(typed)))
	switch status {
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
	Body       string `db:"body"` // as it arrived, but with U+FFFD for any bytes that are not UTF-8
	BodySHA256 string `db:"-"`    // of the bytes as they arrived: the callback_sha256 of its events
}

// Get returns a callback with its body, which is a look at its citizen's data.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (Detail, error) {
	if err := by.May(actor.ViewCallback); err != nil {
		return Detail{}, err
	}
	var d Detail
	err := s.db.Get(ctx, &d, `SELECT id, source, event, status, error, received_at, body FROM callbacks WHERE id = $1`, gdiid.Clean(id))
	if err != nil {
		return Detail{}, fault.OrNotFound(err)
	}
	callback := stored{Source: d.Source, Body: []byte(d.Body)}
	callback.parse()
	citizenID, err := s.citizenOf(ctx, callback.gdi)
	if err != nil {
		return Detail{}, err
	}
	if err := audit.Look(ctx, s.db, by, audit.Act{Action: actor.ViewCallback, CitizenID: citizenID, Target: d.ID}); err != nil {
		return Detail{}, err
	}
	d.BodySHA256, d.Body = callback.sha256, strings.ToValidUTF8(d.Body, "\uFFFD")
	return d, nil
}

// citizenOf returns the portal's ID of the citizen whom an event is about, or "".
func (s *Service) citizenOf(ctx context.Context, event webhook.GDIEvent) (string, error) {
	switch e := event.(type) {
	case *webhook.Notified:
		c, err := s.cfg.Citizens.Find(ctx, e.Citizen.ID)
		return c.ID, err
	case *webhook.Signed:
		return s.cfg.Filings.CitizenOfDocument(ctx, e.DocumentID)
	case *webhook.SignatureFailed:
		return s.cfg.Filings.CitizenOfDocument(ctx, e.DocumentID)
	}
	return "", nil
}

// ErrNotInvalid refuses to dismiss a callback that needs nobody's attention.
var ErrNotInvalid = fault.Conflict("only an invalid callback can be dismissed")

// Dismiss records that a person has seen to an invalid callback. It stays
// stored, and can still be replayed. Dismissing it again changes nothing.
func (s *Service) Dismiss(ctx context.Context, by actor.Actor, id string) (Callback, error) {
	c, err := s.changeCallback(ctx, by, actor.DismissCallback, dismissCallback, id)
	if err == nil && c.Status != Dismissed {
		return c, ErrNotInvalid
	}
	return c, err
}

// Replay has a callback read and applied again, as after an upgrade that
// understands more. One that was applied has had its effect, and stays as it is.
func (s *Service) Replay(ctx context.Context, by actor.Actor, id string) (Callback, error) {
	c, err := s.changeCallback(ctx, by, actor.ReplayCallback, requeueCallback, id)
	if err == nil {
		s.applier.Nudge()
	}
	return c, err
}

// changeCallback runs an update of one callback, and returns it as it then stands.
func (s *Service) changeCallback(ctx context.Context, by actor.Actor, action actor.Action, update, id string) (c Callback, err error) {
	if err := by.May(action); err != nil {
		return c, err
	}
	id = gdiid.Clean(id)
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := updateAs(ctx, tx, by, audit.Act{Action: action, Target: id}, update, id); err != nil {
			return err
		}
		return tx.Get(ctx, &c, selectCallbacks+`WHERE id = $1`, id)
	})
	return c, fault.OrNotFound(err)
}

// updateAs runs an update and, if it changed a row, records it as by's act.
func updateAs(ctx context.Context, tx *store.Tx, by actor.Actor, act audit.Act, update string, args ...any) error {
	if changed, err := tx.Exec(ctx, update, args...); err != nil || changed == 0 {
		return err
	}
	return audit.Change(ctx, tx, by, act)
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

// Status returns how receiving stands. Its cost does not grow with what has been
// applied. It is for package status, which checks its own actor.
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
	last, err := s.List(ctx, actor.System(), "", page.Request{Limit: 1})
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
