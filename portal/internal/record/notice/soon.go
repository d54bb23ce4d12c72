package notice

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// soon is how many business days before its end a term is due soon.
const soon = 5

func endsSoon(law calendar.Law, due *calendar.Due, today calendar.Date) bool {
	return due != nil && today <= due.Date && law.BusinessDayBefore(due.Date, soon) <= today
}

// DueSoon returns a citizen's unanswered notices whose terms are about to end, soonest
// first. It is part of looking at their inbox, and leaves no audit row of its own.
func (s *Service) DueSoon(ctx context.Context, by actor.Actor, c citizen.Citizen) ([]Notice, error) {
	if err := by.MayFor(actor.ListNotices, c.ID); err != nil {
		return nil, err
	}
	law, err := s.calendar.Law(ctx)
	if err != nil || len(law.Rules) == 0 {
		return nil, err
	}
	var ids []string
	today := s.Today()
	err = s.eachBatch(ctx, ownedBy(c).reaching(today, law), func(batch []timeline) {
		for _, t := range batch {
			if endsSoon(law, law.Dates(t.facts()).Due, today) {
				ids = append(ids, t.ID)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	notices, err := s.LookupAll(ctx, ids)
	return slices.DeleteFunc(notices, func(n Notice) bool { return !n.termRuns(today) || n.Answered() }), err
}
