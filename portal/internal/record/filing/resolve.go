package filing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// Resolve carries out a decision and returns the filing as it then stands. A
// decision that does not fit the filing's state is a 409 fault.
func (s *Service) Resolve(ctx context.Context, by actor.Actor, id string, d Decision) (Detail, error) {
	if err := by.May(actor.ResolveFiling); err != nil {
		return Detail{}, err
	}
	if err := d.clean(); err != nil {
		return Detail{}, err
	}
	seen, err := s.load(ctx, gdiid.Clean(id))
	if err != nil {
		return Detail{}, fault.OrNotFound(err)
	}
	if err := seen.allow(d.Action); err != nil {
		return Detail{}, err
	}
	adopted, err := s.consult(ctx, seen, d)
	if err != nil {
		return Detail{}, err
	}
	refiled, err := s.filedAgain(ctx, seen)
	if err != nil {
		return Detail{}, err
	}
	err = s.changeTx(ctx, seen.ID, func(tx *store.Tx, f *filing) error {
		if d.Action == Resubmit && len(f.attempts) > len(seen.attempts) {
			// What GDI just said has had it re-submitted already.
			return recordDecision(ctx, tx, by, f, d, false)
		}
		if err := f.allow(d.Action); err != nil {
			return err
		}
		risk := d.Action == Resubmit && (f.anyLive() || refiled)
		if risk && !d.AcceptDuplicateRisk {
			return ErrDuplicateRisk
		}
		if d.Action == Resubmit {
			if err := requireBody(ctx, tx, f.ID); errors.Is(err, store.ErrNotFound) {
				return fault.Conflict("the filing's content has been erased or is past its retention; it must be filed anew")
			} else if err != nil {
				return err
			}
		}
		if err := recordDecision(ctx, tx, by, f, d, risk); err != nil {
			return err
		}
		f.decide(d.Action, adopted)
		return nil
	})
	if err != nil {
		return Detail{}, err
	}
	return s.detail(ctx, seen.ID)
}

// recordDecision puts a decision in the ledger, the audit log and the filing's own history.
func recordDecision(ctx context.Context, tx *store.Tx, by actor.Actor, f *filing, d Decision, acceptedRisk bool) error {
	f.events = append(f.events, ledger.Event{Type: ledger.FilingResolved, Data: f.eventData().By(by)})
	if err := audit.Change(ctx, tx, by, audit.Act{Action: actor.ResolveFiling, CitizenID: f.CitizenID, Target: f.ID, Reason: d.Reason}); err != nil {
		return err
	}
	return insertResolution(ctx, tx, f.ID, Resolution{
		At: tx.Now(), Action: d.Action, Reason: d.Reason, AcceptedDuplicateRisk: acceptedRisk, ByKind: by.Kind, ByID: by.ID, ByName: by.Name,
	})
}

// consult asks GDI what a decision depends on: about every attempt before a
// re-submission, for the case to adopt, and what became of a proposal.
func (s *Service) consult(ctx context.Context, f *filing, d Decision) (adopted gdiclient.Case, err error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	who := gateway.Caller{Lane: gateway.Person, Citizen: f.GDICitizen}
	switch d.Action {
	case Resubmit:
		for _, a := range f.attempts {
			if a.DocumentID == "" {
				continue
			}
			if err := s.ask(ctx, who, a.DocumentID); err != nil && !gateway.Denied(err) && !d.AcceptDuplicateRisk {
				return adopted, s.cfg.Gateway.Public(err)
			}
		}
	case AdoptCase:
		cases, err := s.cfg.Gateway.Cases(ctx, who)
		if err != nil {
			return adopted, s.cfg.Gateway.Public(err)
		}
		i := slices.IndexFunc(cases, func(c gdiclient.Case) bool {
			return gdiid.Clean(c.CaseID) == d.CaseID || strings.EqualFold(c.CaseNumber, d.CaseID)
		})
		if i < 0 {
			return adopted, fault.InvalidField("case_id", "is not one of the cases that GDI shares with this citizen")
		}
		adopted = cases[i]
	case Propose:
		if f.CaseStatus != CaseProposed {
			break
		}
		found, err := s.cfg.Gateway.Case(ctx, who, f.CaseID)
		switch {
		case gateway.Denied(err):
			return adopted, ErrCaseNotShared
		case err != nil:
			return adopted, s.cfg.Gateway.Public(err)
		case f.isIn(found):
			return adopted, ErrInCase
		}
	}
	return adopted, nil
}
