package filing

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Draft is what a procedure's form files.
type Draft struct {
	// ID is the idempotency key, and is never empty: one draft gives one filing.
	ID        string
	Procedure string // its slug
	// Corrects is the ID of the citizen's refused filing that it takes the place of, if any.
	Corrects string
	Request  *Request
	Parts    []Part
}

// SubmitDraft is [Service.Submit] for a draft. The filing and its parts are stored
// together or not at all. A draft that was sent before returns that filing,
// whatever it holds now. A correction is refused with [ErrNotReplaceable] if the
// filing that it corrects has been corrected or re-submitted meanwhile.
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
	f.DraftID, f.Procedure, f.KeySeed = d.ID, d.Procedure, keySeed("draft", d.ID)
	documents := []document{{f, d.Request.write}}
	for i, p := range d.Parts {
		if bad := s.checkPart(ctx, i, &p); bad != nil {
			return Filing{}, fault.Invalid(bad...)
		}
		part := s.newPart(by, f, i+1, p)
		part.KeySeed = keySeed("part", d.ID, strconv.Itoa(part.PartNumber))
		part.follow(f)
		documents = append(documents, document{part, p.writer(i)})
	}
	added, err := s.keep(ctx, by, documents, func(tx *store.Tx) error {
		if d.Corrects == "" {
			return nil
		}
		return s.supersede(ctx, tx, d.Corrects, f, (*filing).correctable)
	})
	// Even after an error: another tab may have sent the draft, and removed its files.
	c.IDs = append(c.IDs, f.CitizenID)
	switch sent, findErr := s.OfDraft(ctx, c, d.ID); {
	case findErr == nil:
		return sent, nil
	case err == nil && !added && errors.Is(findErr, fault.ErrNotFound):
		return Filing{}, ErrNotReplaceable
	default:
		return Filing{}, cmp.Or(err, findErr)
	}
}

// correctable reports whether GDI refused f's last attempt and can sign none of
// them, and nothing has taken its place.
func (f *filing) correctable() bool {
	return f.ParentID == "" && f.current().Status == AttemptRefused && !f.anyLive() && f.ReplacedBy == ""
}

// supersede puts f in the place of a refused filing, or returns errTaken if that
// may not be. It takes the lock that a re-submission takes, so only one of the two is signed.
func (s *Service) supersede(ctx context.Context, tx *store.Tx, refusedID string, f *filing, may func(*filing) bool) error {
	return s.changeIn(ctx, tx, refusedID, func(refused *filing) error {
		if !may(refused) {
			return errTaken
		}
		refused.ReplacedBy = f.ID
		return nil
	})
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
