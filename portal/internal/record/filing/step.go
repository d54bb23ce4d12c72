package filing

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// errOvertaken cancels a step when the filing has changed since the step read it.
var errOvertaken = errors.New("the filing changed meanwhile")

// step does the one thing that is due on a filing. Each of them ends by
// changing the row, which is what says when the next is due.
func (s *Service) step(ctx context.Context, id string) (next time.Time, err error) {
	// Read under the lock: a row from before a change with attempts from after it
	// could look finished, and lose its job.
	var (
		f        *filing
		replaced bool
	)
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if f, err = lockFiling(ctx, tx, id); err == nil {
			replaced, err = s.queue.Replaced(ctx, tx, id)
		}
		return err
	})
	if replaced || err != nil {
		return next, err
	}
	next = f.due()
	// Even with nothing due, so that slots which were taken for it are given back.
	waiting, err := s.line.Do(ctx, f.place(), func(ctx context.Context) error {
		if next.IsZero() || next.After(f.now) {
			return nil
		}
		next = f.now
		if err := s.act(ctx, f); !errors.Is(err, errOvertaken) {
			return err
		}
		return nil
	})
	if waiting {
		next = f.sleepUntil()
	}
	return next, err
}

func (s *Service) act(ctx context.Context, f *filing) error {
	for _, a := range f.attempts {
		if a.PollAt != nil && !a.PollAt.After(f.now) {
			return s.poll(ctx, f, a)
		}
	}
	if f.Status == Pending {
		return s.send(ctx, f)
	}
	return s.attach(ctx, f)
}

// change locks a filing, rereads it, and commits what edit makes of it.
func (s *Service) change(ctx context.Context, id string, edit func(*filing) error) error {
	return s.changeTx(ctx, id, func(_ *store.Tx, f *filing) error { return edit(f) })
}

// changeTx is change for an edit that needs the transaction.
func (s *Service) changeTx(ctx context.Context, id string, edit func(*store.Tx, *filing) error) error {
	ctx, cancel := detached(ctx)
	defer cancel()
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return s.changeIn(ctx, tx, id, func(f *filing) error { return edit(tx, f) })
	})
}

// changeIn is change within a transaction. If that also locks a signature's
// row, it must have done so first.
func (s *Service) changeIn(ctx context.Context, tx *store.Tx, id string, edit func(*filing) error) error {
	f, err := lockFiling(ctx, tx, id)
	if err != nil {
		return err
	}
	wasDue, wasSigned := f.due(), f.Status == Signed
	if err := edit(f); err != nil {
		return err
	}
	if f.Status == Signed && !wasSigned {
		if err := compareWithTwin(ctx, tx, f); err != nil {
			return err
		}
	}
	if err := save(ctx, tx, f); err != nil {
		return err
	}
	s.cfg.Ledger.Append(ctx, tx, f.events...)
	for _, e := range f.events {
		switch e.Type {
		case ledger.FilingSignedTwice:
			tx.AfterCommit(func() {
				s.log.ErrorContext(ctx, "GDI signed a second document for a filing", "filing_id", id, "document_id", e.Data.DocumentID)
			})
		case ledger.FilingNeedsAttention:
			tx.AfterCommit(func() { s.log.WarnContext(ctx, "a filing needs attention", "filing_id", id, "code", f.ProblemCode) })
		}
	}
	if due := f.due(); !due.IsZero() && (wasDue.IsZero() || due.Before(wasDue)) {
		if err := s.queue.Wake(ctx, tx, id); err != nil {
			return err
		}
	}
	return s.leadParts(ctx, tx, f)
}

func (f *filing) caller() gateway.Caller {
	return gateway.Caller{Lane: gateway.Filing, Citizen: f.GDICitizen}
}

// setback is a call to GDI that did not succeed.
type setback struct {
	problem
	until      time.Time // when the budget allows another, if that was the cause
	verdict    bool      // GDI judged the request, so repeating it is no use
	unanswered bool      // GDI may have acted on it
	kind       gdiclient.Kind
}

// setbackOf reads a call's error. It is false if there was none, or if it was
// the portal's own.
func setbackOf(err error) (setback, bool) {
	if busy, ok := errors.AsType[*gateway.Busy](err); ok {
		return setback{problem: budgetProblem(busy.Outage), until: busy.Until}, true
	}
	e, ok := errors.AsType[*gdiclient.Error](err)
	if !ok {
		return setback{}, false
	}
	b := setback{
		problem: problem{troubleCode(e.Kind), gateway.Describe(e), e.CorrelationID},
		verdict: gateway.Verdict(e), unanswered: e.Unanswered, kind: e.Kind,
	}
	switch e.Kind {
	case gdiclient.KindInProgress, gdiclient.KindCaseCreating, gdiclient.KindNotSigned:
		b.code, b.verdict = GDIWorking, false
	}
	return b, true
}

func troubleCode(kind gdiclient.Kind) ProblemCode {
	if kind == gdiclient.KindUnauthorized {
		return GDIUnauthorized
	}
	return GDIUnavailable
}

// hold says why the filing waits, and when it is tried again.
func (f *filing) hold(b setback) {
	f.setProblem(b.problem)
	if f.NextAt = b.until; b.until.IsZero() {
		f.Failures++
		// A long outage is probed less often, so that many filings leave budget for people.
		limit := 30 * time.Second
		if f.Failures > 15 {
			limit = 3 * time.Minute
		}
		f.NextAt = f.now.Add(jobs.Backoff(f.Failures, limit))
	}
}
