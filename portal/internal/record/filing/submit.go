package filing

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const maxClientKey = 255

// Validate returns what GDI would refuse in a request for the citizen named by
// who, as far as the portal can tell. Each field has a code and no message. It
// tidies r on the way.
func (s *Service) Validate(ctx context.Context, by actor.Actor, who string, r *Request) ([]fault.Field, error) {
	if err := s.mayFile(ctx, by, who); err != nil {
		return nil, err
	}
	r.tidy()
	return s.validate(ctx, r), nil
}

func (s *Service) mayFile(ctx context.Context, by actor.Actor, who string) error {
	c, err := s.cfg.Citizens.Find(ctx, who)
	if err != nil {
		return err
	}
	return by.MayFor(actor.CreateFiling, c.ID)
}

func (s *Service) validate(ctx context.Context, r *Request) []fault.Field {
	bad := r.check()
	for _, field := range s.checkCatalog(ctx, r) {
		bad.add(field.Name, field.Code, field.Args...)
	}
	return bad
}

// Submit validates and enqueues a filing for the citizen named by who, and
// returns without waiting for GDI. With a clientKey, the same request for the
// same citizen returns the filing that it made before, and any other is a 409
// fault. It tidies r on the way.
func (s *Service) Submit(ctx context.Context, by actor.Actor, who, clientKey string, r *Request) (Filing, error) {
	if err := s.mayFile(ctx, by, who); err != nil {
		return Filing{}, err
	}
	if clientKey = strings.TrimSpace(clientKey); len(clientKey) > maxClientKey {
		return Filing{}, fault.Invalid(fault.Field{Name: "Idempotency-Key", Code: FieldTooLong, Args: []string{strconv.Itoa(maxClientKey)}})
	}
	// A repeat is known before it is validated: the catalogue and the rules may have changed since.
	r.tidy()
	sums := r.fingerprints()
	if clientKey != "" {
		if earlier, err := s.repeat(ctx, by, who, clientKey, sums); !errors.Is(err, store.ErrNotFound) {
			return earlier, err
		}
	}
	if bad := s.validate(ctx, r); bad != nil {
		return Filing{}, fault.Invalid(bad...)
	}
	c, err := s.cfg.Citizens.Ensure(ctx, who)
	if err != nil {
		return Filing{}, err
	}
	f := s.newFiling(by, c.ID, r, sums[0])
	added, err := s.keep(ctx, by, f, clientKey, r)
	if err != nil {
		return Filing{}, err
	} else if !added {
		return s.repeat(ctx, by, who, clientKey, sums)
	}
	return f.view(), nil
}

// repeat returns the filing that was made with a caller's key, or store.ErrNotFound.
// Keys are shared by all citizens, so it checks whose the filing is.
func (s *Service) repeat(ctx context.Context, by actor.Actor, who, clientKey string, sums []string) (Filing, error) {
	f, err := s.loadBy(ctx, "client_key", clientKey)
	if err != nil {
		return Filing{}, err
	}
	c, err := s.cfg.Citizens.Find(ctx, who)
	if err != nil {
		return Filing{}, err
	}
	if !slices.Contains(sums, f.RequestSHA256) || !slices.Contains(c.IDs, f.CitizenID) || by.MayFor(actor.CreateFiling, f.CitizenID) != nil {
		return Filing{}, fault.Conflict("this Idempotency-Key was used for another request")
	}
	return f.view(), nil
}

func (s *Service) newFiling(by actor.Actor, citizenID string, r *Request, sum string) *filing {
	now := s.db.Now()
	f := &filing{
		ID: store.NewID(now), CitizenID: citizenID, RequestSHA256: sum, DocumentType: r.DocumentTypeAcronym, Reference: r.Reference,
		CreatedAt: now, Status: Pending, Deadline: now.Add(timeLimit), NextAt: now,
		FiledByKind: by.Kind, FiledByID: by.ID, FiledVia: by.Via,
	}
	f.attempts = []*attempt{{FilingID: f.ID, Number: 1, Status: AttemptPending}}
	if r.CaseID != "" {
		f.CaseStatus, f.CaseID = CaseWaiting, r.CaseID
	} else if r.NewCase != nil {
		f.CaseStatus, f.CaseTemplateID, f.CaseReference = CaseOpening, r.NewCase.CaseTemplateID, r.NewCase.Reference
	}
	return f
}
