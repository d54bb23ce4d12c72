package filing

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

const maxClientKey = 255

// Validate returns what GDI would refuse in a request for the citizen named by
// who, as far as the portal can tell. Each field has a code and no message. It
// tidies r on the way.
func (s *Service) Validate(ctx context.Context, by actor.Actor, who string, r *Request) ([]fault.Field, error) {
	c, err := s.mayFile(ctx, by, who)
	if err != nil {
		return nil, err
	}
	r.tidy()
	bad := s.validate(ctx, r)
	_, err = s.answered(ctx, &bad, c, r)
	return bad, err
}

func (s *Service) mayFile(ctx context.Context, by actor.Actor, who string) (citizen.Citizen, error) {
	c, err := s.cfg.Citizens.Find(ctx, who)
	if err != nil {
		return c, err
	}
	return c, by.MayFor(actor.CreateFiling, c.ID)
}

func (s *Service) validate(ctx context.Context, r *Request) faults {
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
	c, err := s.mayFile(ctx, by, who)
	if err != nil {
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
	f, err := s.prepare(ctx, by, c, who, r, sums[0])
	if err != nil {
		return Filing{}, err
	}
	if clientKey != "" {
		// By who, not by the portal's ID for them, which a restore may change too.
		f.ClientKey, f.KeySeed = &clientKey, keySeed("caller", clientKey, strings.ToLower(strings.TrimSpace(who)), sums[0])
	}
	added, err := s.keep(ctx, by, []document{{f, r.write}}, nil)
	if err != nil {
		return Filing{}, err
	} else if !added {
		return s.repeat(ctx, by, who, clientKey, sums)
	}
	return f.view(), nil
}

// prepare validates a tidy request for c, who is named by who, and returns its
// filing, which is yet to be stored.
func (s *Service) prepare(ctx context.Context, by actor.Actor, c citizen.Citizen, who string, r *Request, sum string) (*filing, error) {
	bad := s.validate(ctx, r)
	answered, err := s.answered(ctx, &bad, c, r)
	if err != nil {
		return nil, err
	} else if bad != nil {
		return nil, fault.Invalid(bad...)
	}
	if c, err = s.cfg.Citizens.Ensure(ctx, who); err != nil {
		return nil, err
	}
	f := s.newFiling(by, c.ID, r)
	f.RequestSHA256, f.CitizenName = sum, c.FullName
	if answered.ID != "" {
		f.InReplyTo, f.CaseStatus, f.CaseID, f.CaseNumber = answered.ID, CaseWaiting, answered.Case.ID, answered.Case.Number
	}
	return f, nil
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

func (s *Service) newFiling(by actor.Actor, citizenID string, r *Request) *filing {
	now := s.db.Now()
	f := &filing{
		ID: store.NewID(now), CitizenID: citizenID, DocumentType: r.DocumentTypeAcronym, Reference: r.Reference,
		CreatedAt: now, Status: Pending, Deadline: now.Add(timeLimit), NextAt: now, now: now,
		FiledByKind: by.Kind, FiledByID: by.ID, FiledVia: by.Via, ExternalID: r.ExternalID,
	}
	if by.Kind == actor.KindRepresentative {
		f.Representative = by.Name
	}
	f.attempts = []*attempt{{FilingID: f.ID, Number: 1, Status: AttemptPending}}
	if r.CaseID != "" {
		f.CaseStatus, f.CaseID = CaseWaiting, r.CaseID
	} else if r.NewCase != nil {
		f.CaseStatus, f.CaseTemplateID, f.CaseReference = CaseOpening, r.NewCase.CaseTemplateID, r.NewCase.Reference
	}
	return f
}
