package filing

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
)

// A filing that waits, for the budget or for its citizen's registration, sleeps
// until that comes, and its row is not written meanwhile.

// The ranks of filings in the line for the budget.
const (
	rankBegun = iota
	rankNew
)

const (
	// persistentFailures is how many failures in a row cost a filing its place.
	persistentFailures = 4
	// registrationRecheck is how long a filing sleeps if no word of its citizen's registration comes.
	registrationRecheck = 30 * time.Minute
)

// place puts what is begun before what is not, each in the order received. One
// that keeps failing goes to the back, or a few such would take every slot.
func (f *filing) place() gateway.Place {
	p := gateway.Place{ID: f.ID, Rank: rankNew, Since: f.CreatedAt}
	switch {
	case f.Failures >= persistentFailures:
		p.Since = f.now
	case f.Status != Pending || f.ParentID != "" || len(f.attempts) > 1 || f.anyLive():
		p.Rank = rankBegun
	}
	return p
}

// sleepUntil is when a filing in line is looked at though it has not been called.
func (f *filing) sleepUntil() time.Time {
	if f.Deadline.After(f.now) {
		return f.Deadline
	}
	return f.now.Add(timeLimit)
}

// budgetProblem is why a filing gets no slot. During an outage it is retries that
// spend the budget, so the outage is the reason to give.
func budgetProblem(outage *gateway.Failure) problem {
	if outage != nil {
		return problem{troubleCode(gdiclient.Kind(outage.Kind)), outage.Message, outage.CorrelationID}
	}
	return problem{code: RateLimited, message: "waiting for room in GDI's rate limit"}
}

// explainWaits gives the filings that are in line the reason that holds now.
// Their rows have the one that held when they joined it.
func (s *Service) explainWaits(ctx context.Context, filings []*filing) error {
	var heldIDs []string
	for _, f := range filings {
		if f.standing() == held && slices.Contains([]ProblemCode{RateLimited, GDIUnavailable, GDIUnauthorized}, f.ProblemCode) {
			heldIDs = append(heldIDs, f.ID)
		}
	}
	if heldIDs == nil {
		return nil
	}
	outlook, err := s.line.Outlook(ctx, heldIDs)
	p := budgetProblem(outlook.Outage)
	for _, f := range filings {
		if slices.Contains(outlook.Waiting, f.ID) {
			f.ProblemCode, f.ProblemMessage, f.ProblemCorrelationID, f.calledFrom = p.code, p.message, p.correlationID, outlook.NextAt
		}
	}
	return err
}

// nextAttemptAt is the earliest that a held filing is tried again.
func (f *filing) nextAttemptAt() time.Time {
	if due := f.due(); due.After(f.calledFrom) {
		return due
	}
	return f.calledFrom
}

// awaitRegistration holds the filing until wakeAwaiting. Its first wait is
// short, since the registration may have ended just before it began.
func (f *filing) awaitRegistration(syncError string) {
	b := setback{problem: problem{code: AwaitingRegistration, message: cmp.Or(syncError, "waiting for the citizen to be registered at GDI")}}
	if f.ProblemCode == AwaitingRegistration && f.Failures > 0 {
		b.until = f.now.Add(registrationRecheck)
	}
	f.hold(b)
}

// wakeAwaiting has the filings that wait for a citizen's registration look at it again.
func (s *Service) wakeAwaiting(ctx context.Context, citizenID string) error {
	c, err := s.cfg.Citizens.Find(ctx, citizenID)
	if err != nil {
		return err
	}
	var ids []string
	err = s.db.Select(ctx, &ids, `SELECT id FROM filings WHERE citizen_id IN ($1) AND problem_code = $2 ORDER BY id`, c.IDs, AwaitingRegistration)
	if err != nil {
		return err
	}
	for _, id := range ids {
		err := s.change(ctx, id, func(f *filing) error {
			if f.ProblemCode == AwaitingRegistration {
				f.Failures, f.NextAt = 0, f.now
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
