package citizen

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
)

// waitForGDI is how long a person is kept waiting for GDI.
const waitForGDI = 8 * time.Second

// ListCases returns the cases that GDI shares with a citizen, newest first.
// Someone whom GDI does not know has none.
func (s *Service) ListCases(ctx context.Context, by actor.Actor, c Citizen) ([]gdiclient.Case, error) {
	if err := s.look(ctx, by, c, audit.Act{Action: actor.ListCases}); err != nil {
		return nil, err
	}
	cases, err := ask(ctx, s, c, s.gdi.Cases)
	if errors.Is(err, fault.ErrNotFound) {
		err = nil
	}
	return cases, err
}

// ViewCase returns one of a citizen's cases, with its documents.
func (s *Service) ViewCase(ctx context.Context, by actor.Actor, c Citizen, caseID string) (gdiclient.Case, error) {
	if err := by.MayFor(actor.ViewCase, c.ID); err != nil {
		return gdiclient.Case{}, err
	}
	found, err := ask(ctx, s, c, func(ctx context.Context, who gateway.Caller) (gdiclient.Case, error) {
		return s.gdi.Case(ctx, who, gdiid.Clean(caseID))
	})
	if err != nil {
		return gdiclient.Case{}, err
	}
	return found, s.look(ctx, by, c, audit.Act{Action: actor.ViewCase, Target: found.CaseID})
}

// look records a look at what GDI holds of c. If the town looks at someone whom
// only GDI knows, they are stored, so that they can later see that it did.
func (s *Service) look(ctx context.Context, by actor.Actor, c Citizen, act audit.Act) (err error) {
	if who := cmp.Or(c.GDIID, c.CountryID); c.ID == "" && who != "" && by.Onlooker() && by.Can(act.Action) {
		if c, err = s.Ensure(ctx, who); err != nil {
			return err
		}
	}
	act.CitizenID = c.ID
	return audit.Look(ctx, s.db, by, act)
}

func ask[T any](ctx context.Context, s *Service, c Citizen, request func(context.Context, gateway.Caller) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, waitForGDI)
	defer cancel()
	if c, err = s.Identify(ctx, c); err != nil {
		return result, err
	}
	result, err = request(ctx, gateway.Caller{Lane: gateway.Person, Citizen: c.GDIRef()})
	return result, s.gdi.Public(err)
}

// Identify returns c with a GDIRef, for a person who is waiting. It asks GDI
// only about a country ID that GDI does not take in place of a UUID.
func (s *Service) Identify(ctx context.Context, c Citizen) (Citizen, error) {
	switch {
	case c.GDIRef() != "":
		return c, nil
	case key(c.CountryID) == "":
		return c, fault.ErrNotFound
	}
	found, err := s.gdi.Citizen(ctx, gateway.Person, c.CountryID)
	if err != nil {
		return c, s.gdi.Public(err)
	}
	if err := s.db.Write(ctx, func(tx *store.Tx) error { return s.learnOne(ctx, tx, found) }); err != nil {
		return c, err
	}
	return s.Find(ctx, found.ID)
}
