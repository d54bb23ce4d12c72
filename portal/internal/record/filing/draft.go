package filing

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// Draft is what a procedure's form files.
type Draft struct {
	// ID is the idempotency key, and is never empty: one draft gives one filing.
	ID        string
	Procedure string // its slug
	Request   *Request
	Parts     []Part
}

// SubmitDraft is [Service.Submit] for a draft. The filing and its parts are stored
// together or not at all. A draft that was sent before returns that filing,
// whatever it holds now.
func (s *Service) SubmitDraft(ctx context.Context, by actor.Actor, who string, d Draft) (Filing, error) {
	c, err := s.mayFile(ctx, by, who)
	if err != nil {
		return Filing{}, err
	}
	if earlier, err := s.OfDraft(ctx, c, d.ID); !errors.Is(err, fault.ErrNotFound) {
		return earlier, err
	}
	if len(d.Parts) > MaxParts {
		return Filing{}, fault.Invalid(fault.Field{Name: "parts", Code: FieldTooManyFiles, Args: []string{strconv.Itoa(MaxParts)}})
	}
	d.Request.tidy()
	f, err := s.prepare(ctx, by, c, who, d.Request, d.Request.fingerprint(false))
	if err != nil {
		return Filing{}, err
	}
	f.DraftID, f.Procedure = d.ID, d.Procedure
	documents := []document{{f, d.Request.write}}
	for i, p := range d.Parts {
		if bad := s.checkPart(ctx, i, &p); bad != nil {
			return Filing{}, fault.Invalid(bad...)
		}
		part := s.newPart(by, f, i+1, p)
		part.follow(f)
		documents = append(documents, document{part, p.writer(i)})
	}
	_, err = s.keep(ctx, by, documents, nil)
	// Even after an error: another tab may have sent the draft, and removed its files.
	c.IDs = append(c.IDs, f.CitizenID)
	if sent, findErr := s.OfDraft(ctx, c, d.ID); err == nil || findErr == nil {
		return sent, findErr
	}
	return Filing{}, err
}

// OfDraft returns the citizen's filing that was made from a draft, or
// fault.ErrNotFound. Like [Service.Find], it takes no actor.
func (s *Service) OfDraft(ctx context.Context, c citizen.Citizen, draftID string) (Filing, error) {
	f, err := s.loadBy(ctx, `draft_id <> '' AND draft_id`, draftID)
	if err != nil {
		return Filing{}, fault.OrNotFound(err)
	} else if !slices.Contains(c.IDs, f.CitizenID) {
		return Filing{}, fault.ErrNotFound
	}
	return s.viewOf(ctx, f)
}
