package filing

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// overdueAfter is how long past GDI's expires_at a queued document is waited
	// for before a person is told.
	overdueAfter = 30 * time.Minute
	// watchFor is how long past expires_at GDI is still asked. A callback counts for ever.
	watchFor = 90 * 24 * time.Hour
)

// pollDelay is the wait after so many polls. The callback nearly always comes
// first, so the first poll leaves it time and spares the budget.
func pollDelay(polls int) time.Duration {
	if polls > 20 {
		return min(time.Duration(polls-20)*time.Hour, 24*time.Hour)
	}
	return min(10*time.Second<<polls, 10*time.Minute)
}

// poll asks GDI about an attempt whose callback has not come, or came without a number.
func (s *Service) poll(ctx context.Context, seen *filing, asked *attempt) error {
	err := s.ask(ctx, seen.caller(), asked.DocumentID)
	b, failed := setbackOf(err)
	if err != nil && !failed {
		return err
	}
	return s.change(ctx, seen.ID, func(f *filing) error {
		a := f.attempts[asked.Number-1]
		if a.PollAt == nil {
			return nil // settled
		}
		switch {
		case !b.until.IsZero():
			a.PollAt = &b.until
		case failed && !b.verdict && f.Status == Signing:
			f.hold(b)
			a.PollAt = new(f.NextAt)
		default:
			a.Polls++
			a.PollAt = new(f.now.Add(pollDelay(a.Polls)))
		}
		if f.now.After(a.ExpiresAt.Add(watchFor)) {
			a.PollAt = nil
		}
		if f.Status != Signing || a != f.current() {
			return nil
		}
		switch overdue := !f.now.Before(a.ExpiresAt.Add(overdueAfter)); {
		case overdue && b.until.IsZero():
			message := "GDI still has it queued, well past its expires_at"
			if failed {
				message = "its signature is overdue, and " + b.message
			}
			f.escalate(problem{SignatureOverdue, message + "; it may yet be signed, so give GDI's support the session_id " + a.SessionID, b.correlationID})
		case failed:
			f.setProblem(b.problem)
		default:
			f.proceed()
		}
		return nil
	})
}

// ask records what GDI says of a document, if that is an outcome.
func (s *Service) ask(ctx context.Context, who gateway.Caller, documentID string) error {
	document, err := s.cfg.Gateway.Document(ctx, who, documentID)
	if err != nil || document.Status != gdiclient.DocumentSigned && document.Status != gdiclient.DocumentFailed {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		_, err := s.Record(ctx, tx, Outcome{
			DocumentID: documentID, Signed: document.Status == gdiclient.DocumentSigned,
			OfficialNumber: document.OfficialNumber, FailureReason: document.FailureReason, SignedAt: document.SignedAt,
		})
		return err
	})
}
