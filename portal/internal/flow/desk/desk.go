// Package desk is what the front desk reads across records: one search for
// people and numbers, and all that is a person's in one look.
package desk

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

// Service answers the front desk.
type Service struct {
	DB       *store.DB
	Citizens *citizen.Service
	Notices  *notice.Service
	Filings  *filing.Service
	Mandates *mandate.Service
}

// Person is a citizen with what is theirs.
type Person struct {
	citizen.Citizen
	Notices page.List[notice.Notice]
	// Unread counts among all their notices, not only this page's.
	Unread  int
	Filings page.List[filing.Filing]
	// Granted are the mandates in force that let others act for them, and Held
	// those that let them act for others.
	Granted, Held []mandate.Mandate
}

// Person returns the citizen that text names, with a page of their notices and
// one of their filings. The audit log gets one row for all of it.
func (s *Service) Person(ctx context.Context, by actor.Actor, text string, notices, filings page.Request) (p Person, err error) {
	for _, action := range []actor.Action{actor.SearchCitizens, actor.ListNotices, actor.ListFilings, actor.ListMandates} {
		if err := by.May(action); err != nil {
			return Person{}, err
		}
	}
	if p.Citizen, err = s.Citizens.View(ctx, by, text); err != nil {
		return Person{}, err
	}
	if p.Notices, p.Unread, err = s.Notices.Of(ctx, p.Citizen, notice.Query{}, notices); err != nil {
		return Person{}, err
	}
	if p.Filings, err = s.Filings.Latest(ctx, p.Citizen, filings); err != nil {
		return Person{}, err
	}
	p.Granted, p.Held, err = s.Mandates.InForce(ctx, p.Citizen)
	return p, err
}
