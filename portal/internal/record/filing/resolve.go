package filing

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// Resolve carries out a decision and returns the filing as it then stands. A
// decision that does not fit the filing's state is a 409 fault.
func (s *Service) Resolve(ctx context.Context, id string, d Decision) (Detail, error) {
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
			f.emit(ledger.FilingResolved)
			return insertResolution(ctx, tx, f.ID, Resolution{tx.Now(), d.Action, d.Reason, false})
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
				return fault.Conflict("the filing's content is past its retention; it must be filed anew")
			} else if err != nil {
				return err
			}
		}
		f.emit(ledger.FilingResolved)
		f.decide(d.Action, adopted)
		return insertResolution(ctx, tx, f.ID, Resolution{tx.Now(), d.Action, d.Reason, risk})
	})
	if err != nil {
		return Detail{}, err
	}
	return s.Detail(ctx, seen.ID)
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
