package citizen

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

// Eligibility says whether GDI would take a citizen's filing.
type Eligibility string

// The values of [Eligibility].
const (
	Eligible     Eligibility = "eligible"
	NotValidated Eligibility = "not_validated"
	Barred       Eligibility = "blocked"
	Unregistered Eligibility = "unregistered" // GDI does not know them
)

// GDI allows ten questions a minute about citizens, so an answer is used again:
// briefly if it stops someone, who may be on their way to put that right.
const (
	trustEligible   = 10 * time.Minute
	trustIneligible = 30 * time.Second
	// eligibilityWait is how long a page waits for the answer.
	eligibilityWait = 2 * time.Second
)

// Eligibility tells whether c may file, so that they learn it before they type.
// While GDI cannot be asked they are [Eligible]: GDI judges the filing later.
func (s *Service) Eligibility(ctx context.Context, by actor.Actor, c Citizen) (Eligibility, error) {
	if err := by.MayFor(actor.CreateFiling, c.ID); err != nil {
		return "", err
	}
	if c.SyncStatus == SyncPending && c.Estado != "" {
		return c.eligibility(), nil // what GDI is about to be told
	}
	known, err := s.askAbout(ctx, c)
	if busy, ok := errors.AsType[*gateway.Busy](err); ok && busy.Outage == nil && c.Estado != "" {
		return c.eligibility(), nil // GDI is up, and its last word is the best there is
	} else if err != nil {
		return Eligible, ctx.Err()
	}
	if c, err = s.Find(ctx, cmp.Or(c.ID, c.GDIID, c.CountryID)); err != nil {
		return "", err
	}
	if !known && !c.Registered() {
		return Unregistered, nil
	}
	return c.eligibility(), nil
}

func (c Citizen) eligibility() Eligibility {
	switch {
	case c.Validated():
		return Eligible
	case c.Blocked():
		return Barred
	}
	return NotValidated
}

// askAbout stores what GDI says of c, unless it was asked lately, and reports
// whether it knows them.
func (s *Service) askAbout(ctx context.Context, c Citizen) (known bool, err error) {
	id, lane, trust := cmp.Or(c.GDIID, c.CountryID), gateway.Person, trustIneligible
	if c.Validated() {
		lane, trust = gateway.Check, trustEligible // nobody is stopped for want of this answer
	}
	if known, age, ok := s.asked.Peek(id); ok && age < trust {
		return known, nil
	}
	ctx, cancel := context.WithTimeout(ctx, eligibilityWait)
	defer cancel()
	return s.asked.Load(ctx, id, func(ctx context.Context) (bool, time.Duration, error) {
		found, err := s.gdi.Citizen(ctx, lane, id)
		if gateway.Denied(err) {
			return false, trustIneligible, nil
		} else if err != nil {
			return false, 0, err
		}
		return true, trustEligible, s.db.Write(ctx, func(tx *store.Tx) error { return s.learnOne(ctx, tx, found) })
	})
}
