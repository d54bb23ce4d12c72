package filing

import (
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
)

// POST /cases has no idempotency key, so it is sent at most once without a
// person's word. To recognise its case if the reply is lost, the citizen's
// look-alike cases are noted beforehand, and a citizen has one such request
// outstanding at a time.

const (
	// clockSlack is how far GDI's clock may be from ours. Beyond it no callback verifies.
	clockSlack = 5 * time.Minute
	// caseAppearsWithin is how long an unanswered request may still be running at GDI.
	caseAppearsWithin = gateway.RequestTimeout + 15*time.Second
)

var (
	errOtherCaseOpening = errors.New("another of the citizen's cases is being opened")
	errLeftToAPerson    = errors.New("the case may exist already")
)

// lookalikes returns those of the citizen's cases that match the one to open
// and that no filing has opened.
func (s *Service) lookalikes(ctx context.Context, f *filing, cases []gdiclient.Case) ([]gdiclient.Case, error) {
	cases = slices.DeleteFunc(cases, func(c gdiclient.Case) bool { return !sameReference(c.Reference, f.CaseReference) })
	if len(cases) == 0 {
		return nil, nil
	}
	templates, err := s.cfg.Gateway.Catalog(gateway.Filing, gateway.CatalogAge).OrStale().CaseTemplates(ctx)
	if err != nil {
		return nil, err
	}
	template := slices.IndexFunc(templates, func(t gdiclient.CaseTemplate) bool { return gdiid.Clean(t.ID) == f.CaseTemplateID })
	opened, err := s.openedCases(ctx, f)
	for i := range cases {
		cases[i].CaseID = gdiid.Clean(cases[i].CaseID)
	}
	return slices.DeleteFunc(cases, func(c gdiclient.Case) bool {
		otherTemplate := template >= 0 && c.TemplateAcronym != "" && c.TemplateAcronym != templates[template].Acronym
		return otherTemplate || slices.Contains(opened, c.CaseID)
	}), err
}

// sameReference allows for what GDI does to a text on its way in.
func sameReference(a, b string) bool {
	return slices.Equal(strings.Fields(html.UnescapeString(a)), strings.Fields(html.UnescapeString(b)))
}

func (s *Service) openCase(ctx context.Context, seen *filing) error {
	forced := seen.CaseForced
	request := gdiclient.CaseRequest{CaseTemplateID: seen.CaseTemplateID, Reference: seen.CaseReference}
	created, err := s.cfg.Gateway.OpenCase(ctx, seen.caller(), request, func(cases []gdiclient.Case) error {
		return s.announceCase(ctx, seen, cases)
	})
	switch {
	case errors.Is(err, errLeftToAPerson):
		return nil
	case errors.Is(err, errOtherCaseOpening):
		return s.changeCase(ctx, seen, func(f *filing) { f.hold(setback{problem: problem{code: GDIWorking, message: err.Error()}}) })
	case err != nil:
		return s.caseSetback(ctx, seen, err, func(f *filing) { f.CaseSentAt, f.CaseForced = nil, forced })
	}
	return s.change(ctx, seen.ID, func(f *filing) error {
		if f.CaseID == "" {
			abandoned := f.CaseStatus == CaseAbandoned
			if f.adopt(created.CaseID, created.CaseNumber); abandoned {
				f.CaseStatus = CaseAbandoned
			}
		}
		return nil
	})
}

// announceCase records, in the filing and in seen, that its case is about to be
// opened beside the given ones. On any error it must not be.
func (s *Service) announceCase(ctx context.Context, seen *filing, cases []gdiclient.Case) error {
	c, err := s.cfg.Citizens.Find(ctx, seen.CitizenID)
	if err != nil {
		return err
	}
	if cases, err = s.lookalikes(ctx, seen, cases); err != nil {
		return err
	}
	var sentAt *time.Time
	err = s.changeTx(ctx, seen.ID, func(tx *store.Tx, f *filing) error {
		if !f.sameCaseStep(seen) {
			return errOvertaken
		}
		f.beginOpening(cases)
		sentAt = f.CaseSentAt
		return requireNoCaseOpening(ctx, tx, c.IDs)
	})
	if err != nil {
		return err
	}
	if seen.CaseSentAt = sentAt; sentAt == nil {
		return errLeftToAPerson
	}
	return nil
}

// beginOpening notes the look-alike cases and the time of the request, unless
// one of them may be the filing's own.
func (f *filing) beginOpening(lookalikes []gdiclient.Case) {
	var ids []string
	for _, c := range lookalikes {
		// A filing that has long been idle may come from a restored backup,
		// which does not remember having opened its case.
		if !f.CaseForced && f.now.Sub(f.firstFiledAt()) > clockSlack && c.SharedAt.After(f.firstFiledAt()) {
			f.escalate(problem{code: CaseUncertain, message: "the document is signed, but case " + c.CaseNumber + ", just like the one to open, has appeared since it was filed"})
			return
		}
		ids = append(ids, c.CaseID)
	}
	f.CaseLookalikes, f.CaseSentAt, f.CaseForced = new(strings.Join(ids, "\n")), new(f.now), false
}

// findOpenedCase adopts the case of an unanswered request, if exactly one can be it.
func (s *Service) findOpenedCase(ctx context.Context, seen *filing) error {
	cases, err := s.cfg.Gateway.Cases(ctx, seen.caller())
	if err == nil {
		cases, err = s.lookalikes(ctx, seen, cases)
	}
	if err != nil {
		return s.caseSetback(ctx, seen, err, nil)
	}
	before := strings.Split(*seen.CaseLookalikes, "\n")
	cases = slices.DeleteFunc(cases, func(c gdiclient.Case) bool {
		return slices.Contains(before, c.CaseID) || !c.SharedAt.IsZero() && c.SharedAt.Before(seen.CaseSentAt.Add(-clockSlack))
	})
	return s.changeCase(ctx, seen, func(f *filing) {
		const lost = "GDI did not answer the request to open the case"
		switch {
		case len(cases) == 1:
			f.adopt(cases[0].CaseID, cases[0].CaseNumber)
		case f.CaseForced:
			f.CaseLookalikes, f.CaseSentAt = nil, nil
			f.proceed()
		case len(cases) == 0 && f.now.Sub(*f.CaseSentAt) < caseAppearsWithin:
			f.hold(setback{problem: problem{CaseUnconfirmed, lost + "; looking for it", f.ProblemCorrelationID}})
		default:
			f.escalate(problem{CaseUncertain, fmt.Sprintf("the document is signed, but %s, and %d new cases match it", lost, len(cases)), f.ProblemCorrelationID})
		}
	})
}

// adopt makes a case the filing's. It is known not to hold the document.
func (f *filing) adopt(id, number string) {
	f.CaseStatus, f.CaseID, f.CaseNumber, f.CaseSentAt, f.CaseChecked = CaseWaiting, gdiid.Clean(id), number, nil, true
	f.proceed()
}
