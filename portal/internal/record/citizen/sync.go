package citizen

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

// sync tells GDI what is wanted for a citizen or, with nothing wanted, asks it
// for the identifier that is missing or for what a callback disputed.
func (s *Service) sync(ctx context.Context, id string) (next time.Time, err error) {
	sent, err := selectOne(ctx, s.db, id)
	if err != nil || !sent.wants() && !sent.Disputed && (sent.identified() || sent.Stranger) {
		return next, err
	}
	found, callErr := s.tell(ctx, sent)
	if busy, ok := errors.AsType[*gateway.Busy](callErr); ok {
		return busy.Until, nil
	}
	failure, _ := errors.AsType[*gdiclient.Error](callErr)
	if callErr != nil && failure == nil {
		return next, callErr
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		r, err := selectOne(ctx, tx, id)
		if err != nil {
			return err
		}
		knownEstado := r.Estado
		if failure == nil {
			if err := s.learnOne(ctx, tx, found); err != nil {
				return err
			}
			if r, err = selectOne(ctx, tx, id); err != nil {
				return err
			}
		}
		switch {
		case r.WantName != sent.WantName || r.WantEstado != sent.WantEstado:
			// Updated meanwhile. If another replica has told GDI already, this
			// older request may have undone that, so it is told again.
			keptBlock := sent.WantEstado == validatedUnlessBlocked && r.Estado == blocked
			if !r.wants() && sent.WantEstado != "" && r.Estado != knownEstado && !keptBlock {
				r.WantEstado = knownEstado
			}
			if err := s.queue.Wake(ctx, tx, id); err != nil {
				return err
			}
		case failure == nil || gateway.Verdict(failure):
			// A wish that GDI refused is dropped too: long after, it could unblock someone.
			r.noteProblem(failure)
			r.WantName, r.WantEstado, r.Stranger, r.Failures = "", "", failure != nil, 0
			r.Disputed = r.Disputed && !sent.Disputed // one that came meanwhile has a job of its own
		default:
			r.noteProblem(failure)
			r.Failures++
			next = tx.Now().Add(jobs.Backoff(r.Failures, 2*time.Minute))
		}
		return save(ctx, tx, r)
	})
	return next, err
}

// tell makes the requests. GDI's upsert overwrites the estado, so it is sent
// unseen only when the caller gave one that may lift a block.
func (s *Service) tell(ctx context.Context, r row) (gdiclient.Citizen, error) {
	id, estado := cmp.Or(r.GDIID, r.CountryID), gdiclient.CitizenState(r.wantedEstado())
	_, mayRegister := CUIL(r.CountryID)
	switch {
	case !r.wants():
		return s.gdi.Citizen(ctx, r.lookupLane(), id)
	case r.WantName == "" && r.WantEstado == validatedUnlessBlocked:
		return s.gdi.ReviseCitizenState(ctx, id, r.estadoOver)
	case r.WantName == "":
		return s.gdi.SetCitizenState(ctx, id, estado)
	case estado != "" && r.WantEstado != validatedUnlessBlocked && r.holds(r.CountryID) && (mayRegister || r.identified()):
		return s.gdi.OverwriteCitizen(ctx, gdiclient.CitizenRequest{FullName: r.WantName, CountryID: r.CountryID, State: estado})
	}
	return s.gdi.ReviseCitizen(ctx, id, func(at *gdiclient.Citizen) *gdiclient.CitizenRequest {
		switch {
		case at == nil && mayRegister:
			return &gdiclient.CitizenRequest{FullName: r.WantName, CountryID: r.CountryID, State: cmp.Or(estado, gdiclient.CitizenPending)}
		case at == nil, r.estadoOver(at.State) == "":
			return nil
		case at.FullName == r.WantName && r.estadoOver(at.State) == at.State:
			return nil
		}
		return &gdiclient.CitizenRequest{FullName: r.WantName, CountryID: at.CountryID, State: r.estadoOver(at.State)}
	})
}

// noteProblem records why GDI has not taken the last update, or that it has. A
// mere lookup leaves that as it is.
func (r *row) noteProblem(failure *gdiclient.Error) {
	_, valid := CUIL(r.CountryID)
	switch {
	case !r.wants():
	case failure == nil && r.WantEstado == validatedUnlessBlocked && r.Estado != validated:
		r.SyncError = "not validated: at GDI this citizen is " + cmp.Or(r.Estado, "in no known estado")
	case failure == nil:
		r.SyncError = ""
	case !gateway.Verdict(failure) || failure.Kind != gdiclient.KindNotFound:
		r.SyncError = gateway.Describe(failure)
	case r.CountryID == "":
		r.SyncError = "GDI knows nobody by this UUID; register them by their CUIL"
	case !valid:
		r.SyncError = "the country ID " + notACUIL
	default:
		r.SyncError = "GDI does not know this citizen; give a full_name too, to register them"
	}
}

// Respell is for a CUIL that GDI does not know as eleven digits: it may have been
// registered there with its separators. It asks by the spelling that a caller
// used, and returns GDI's UUID, or "" if there is none. Its errors are the gateway's.
func (s *Service) Respell(ctx context.Context, id string) (gdiID string, err error) {
	r, err := selectOne(ctx, s.db, id)
	if err != nil || r.TypedAs == "" || r.GDIID != "" {
		return "", err
	}
	found, err := s.gdi.Citizen(ctx, gateway.Filing, r.TypedAs)
	if gateway.Denied(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return gdiid.Clean(found.ID), s.db.Write(ctx, func(tx *store.Tx) error { return s.learnOne(ctx, tx, found) })
}
