package evidence

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// filingFacts are what can be proved of a filing.
type filingFacts struct {
	row                       filing.Filing
	citizen                   citizen.Named
	own, archived, recoveries history
	// answers is the notice that it replies to. It is zero if there is none.
	answers noticeFacts
	// keptUntil is when retention may take the content. It is zero once that is gone.
	keptUntil time.Time
}

func (f filingFacts) events() history {
	return merge(f.own, f.archived, f.recoveries, f.answers.own, f.answers.behindDates, f.answers.recoveries)
}

// received returns filing.received, or the zero event for a filing of a release that wrote none.
func (f filingFacts) received() ledger.Event { return f.own.first(ledger.FilingReceived) }

func (f filingFacts) receivedAt() time.Time {
	if at := f.own.when(ledger.FilingReceived); at != nil {
		return *at
	}
	return f.row.CreatedAt
}

func (f filingFacts) caseNumber() string {
	if f.row.Case == nil {
		return ""
	}
	return orEmpty(f.row.Case.Number)
}

func (s *Service) filingFacts(ctx context.Context, row filing.Filing) (f filingFacts, err error) {
	f.row = row
	if f.own, err = checked(s.cfg.Ledger.OfFiling(ctx, row.ID)); err != nil {
		return f, err
	}
	if f.recoveries, err = s.recoveriesOf(ctx, f.own); err != nil {
		return f, err
	}
	if row.Status == filing.Signed {
		if f.archived, err = s.copyOf(ctx, *row.DocumentID); err != nil {
			return f, err
		}
	}
	if row.InReplyTo != "" {
		n, err := s.cfg.Notices.LookupAny(ctx, row.InReplyTo)
		if err != nil {
			return f, err
		}
		if f.answers, err = s.noticeFacts(ctx, n); err != nil {
			return f, err
		}
	}
	names, err := s.cfg.Citizens.Names(ctx, []string{row.CitizenID})
	if err != nil {
		return f, err
	}
	f.citizen = names[row.CitizenID]
	if f.keptUntil, err = s.cfg.Filings.ContentKeptUntil(ctx, row.ID); errors.Is(err, filing.ErrContentGone) {
		err = nil
	}
	return f, err
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
