package filing

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// attach takes the next step in getting a signed document into its case. The
// case comes after the signature so that a refused filing leaves no empty case.
func (s *Service) attach(ctx context.Context, f *filing) error {
	switch {
	case !f.now.Before(f.Deadline):
		return s.changeCase(ctx, f, func(f *filing) {
			code, why := CaseOverdue, "did not reach its case within 23 hours: "
			if f.CaseSentAt != nil {
				code, why = CaseUncertain, "the request to open its case went unanswered, so the case may exist: "
			}
			f.escalate(problem{code, "the document is signed, but " + why + f.ProblemMessage, f.ProblemCorrelationID})
		})
	case f.CaseStatus == CaseWaiting && f.CaseChecked:
		return s.propose(ctx, f)
	case f.CaseStatus == CaseWaiting:
		return s.checkCase(ctx, f)
	case f.CaseSentAt != nil:
		return s.findOpenedCase(ctx, f)
	}
	return s.openCase(ctx, f)
}

// sameCaseStep reports whether f is still at the step at which it was seen.
func (f *filing) sameCaseStep(seen *filing) bool {
	return f.CaseStatus == seen.CaseStatus && f.CaseID == seen.CaseID && f.CaseChecked == seen.CaseChecked &&
		(f.CaseSentAt == nil) == (seen.CaseSentAt == nil) && (f.CaseSentAt == nil || f.CaseSentAt.Equal(*seen.CaseSentAt))
}

// changeCase applies edit unless another job or a person has moved the case on.
func (s *Service) changeCase(ctx context.Context, seen *filing, edit func(*filing)) error {
	return s.change(ctx, seen.ID, func(f *filing) error {
		if !f.sameCaseStep(seen) {
			return errOvertaken
		}
		edit(f)
		return nil
	})
}

// caseSetback holds the case after a failed call, or leaves it to a person if
// GDI refused. undo, if not nil, runs when GDI is known to have done nothing.
func (s *Service) caseSetback(ctx context.Context, seen *filing, err error, undo func(*filing)) error {
	b, ok := setbackOf(err)
	if !ok {
		return err
	}
	return s.changeCase(ctx, seen, func(f *filing) {
		if undo != nil && !b.unanswered {
			undo(f)
		}
		if !b.verdict {
			f.hold(b)
			return
		}
		b.code, b.message = CaseRefused, "the document is signed, but for its case "+b.message
		f.escalate(b.problem)
	})
}

// checkCase learns the case's number and whether it holds the document already.
// GDI takes a second proposal once staff have accepted the first, so after an
// unanswered one this is the only way to tell.
func (s *Service) checkCase(ctx context.Context, seen *filing) error {
	found, err := s.cfg.Gateway.Case(ctx, seen.caller(), seen.CaseID)
	if err != nil {
		return s.caseSetback(ctx, seen, err, nil)
	}
	return s.changeCase(ctx, seen, func(f *filing) {
		f.CaseNumber, f.CaseChecked, f.NextAt = found.CaseNumber, true, f.now
		if f.isIn(found) {
			f.proposed()
		}
	})
}

func (f *filing) isIn(c gdiclient.Case) bool {
	return slices.ContainsFunc(c.Documents, func(d gdiclient.CaseDocument) bool { return gdiid.Clean(d.DocumentID) == f.DocumentID })
}

func (s *Service) propose(ctx context.Context, seen *filing) error {
	err := s.cfg.Gateway.Propose(ctx, seen.caller(), seen.CaseID, seen.DocumentID, func() error {
		defer func() { seen.CaseChecked = false }()
		return s.changeCase(ctx, seen, func(f *filing) { f.CaseChecked = false })
	})
	if err != nil && !gateway.Is(err, gdiclient.KindAlreadyProposed) {
		return s.caseSetback(ctx, seen, err, func(f *filing) { f.CaseChecked = true })
	}
	return s.change(ctx, seen.ID, func(f *filing) error {
		if f.CaseID == seen.CaseID && f.CaseStatus != CaseProposed {
			f.proposed()
		}
		return nil
	})
}

func (f *filing) proposed() {
	f.CaseStatus = CaseProposed
	f.proceed()
	f.emit(ledger.FilingProposed)
}
