package mandate

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/warning"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	maxBasis = 500
	// maxADay is how many mandates a citizen may grant in the pages in 24 hours.
	// Each may cost a request to GDI and a mail.
	maxADay = 20
)

// The codes of the fields that Grant refuses, each after the field's name.
const (
	CodeNobody        = "nobody"         // representative: empty or mistyped
	CodeSelf          = "self"           // representative: the subject
	CodeNoPowers      = "no_powers"      // scopes
	CodePast          = "past"           // expires_at
	CodeBasisRequired = "basis_required" // basis
	CodeBasisTooLong  = "basis_too_long" // basis: over 500 characters
)

// ErrTooMany refuses a citizen who has granted many mandates within a day.
var ErrTooMany = &fault.Error{Status: http.StatusTooManyRequests, Message: "too many mandates were granted today"}

// Request asks for a new mandate.
type Request struct {
	// Representative is any text that names a citizen. From a citizen it must be a CUIL.
	Representative string
	Powers         []string
	ExpiresAt      *time.Time
	Basis          string
}

// Grant records a mandate from the citizen that subject names, and has them
// mailed. Neither person need be known yet. If the same mandate is in force
// already, that one is returned and nothing changes.
func (s *Service) Grant(ctx context.Context, by actor.Actor, subject string, r Request) (Mandate, error) {
	granted, err := s.check(ctx, by, subject, r)
	if err != nil {
		return Mandate{}, err
	}
	from, err := s.citizens.Ensure(ctx, subject)
	if err != nil {
		return Mandate{}, err
	}
	to, err := s.citizens.Ensure(ctx, r.Representative)
	if err != nil {
		return Mandate{}, err
	}
	granted.SubjectID, granted.RepresentativeID = from.ID, to.ID
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		held, err := selectBetween(ctx, tx, tx.Now(), to, from)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(held, granted.sameTerms); i >= 0 {
			granted = held[i]
			return nil
		}
		granted.ID, granted.CreatedAt = store.NewID(tx.Now()), tx.Now()
		if err := insert(ctx, tx, granted); err != nil {
			return err
		}
		if err := warning.MandateGranted(ctx, tx, by, from.ID, from.Email, granted.ID); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.GrantMandate, CitizenID: from.ID, Target: granted.ID, Reason: granted.Basis})
	})
	if err != nil {
		return Mandate{}, err
	}
	return s.describe(ctx, by.Kind, granted)
}

// Check returns what Grant would refuse r for, and grants nothing.
func (s *Service) Check(ctx context.Context, by actor.Actor, subject string, r Request) error {
	_, err := s.check(ctx, by, subject, r)
	return err
}

// check returns the terms of the mandate that r asks for.
func (s *Service) check(ctx context.Context, by actor.Actor, subject string, r Request) (row, error) {
	from, err := s.citizens.Find(ctx, subject)
	if err != nil {
		return row{}, err
	}
	if err := by.MayFor(actor.GrantMandate, from.ID); err != nil {
		return row{}, err
	}
	if err := s.citizens.CheckExists(ctx, subject); err != nil {
		return row{}, err
	}
	if by.Kind == actor.KindCitizen {
		if n, err := s.countGrantedToday(ctx, from); err != nil {
			return row{}, err
		} else if n >= maxADay {
			return row{}, ErrTooMany
		}
	}
	bad, err := s.checkRepresentative(ctx, by, from, r.Representative)
	if err != nil {
		return row{}, err
	}
	powers, err := actor.Choose(actor.Powers(), r.Powers)
	if err != nil {
		bad = append(bad, fault.Field{Name: "scopes", Code: CodeNoPowers, Message: err.Error()})
	}
	terms := row{Powers: actor.Join(powers), Basis: strings.Join(strings.Fields(store.Text(r.Basis)), " "), GrantedBy: by.Kind}
	if r.ExpiresAt != nil {
		terms.ExpiresAt = new(r.ExpiresAt.UTC().Truncate(time.Millisecond))
		if !terms.ExpiresAt.After(s.db.Now()) || terms.ExpiresAt.Year() > 9999 {
			bad = append(bad, fault.Field{Name: "expires_at", Code: CodePast, Message: "must be in the future, and before the year 10000"})
		}
	}
	switch {
	case terms.Basis == "" && by.Onlooker():
		bad = append(bad, fault.Field{Name: "basis", Code: CodeBasisRequired, Message: "must say which paper the mandate rests on"})
	case utf8.RuneCountInString(terms.Basis) > maxBasis:
		bad = append(bad, fault.Field{Name: "basis", Code: CodeBasisTooLong, Message: "must have at most 500 characters"})
	}
	if bad != nil {
		return row{}, fault.Invalid(bad...)
	}
	return terms, nil
}

func (s *Service) checkRepresentative(ctx context.Context, by actor.Actor, subject citizen.Citizen, text string) ([]fault.Field, error) {
	nobody := []fault.Field{{Name: "representative", Code: CodeNobody, Message: "is neither a CUIL (eleven digits, the last a check digit) nor someone that GDI knows"}}
	// A citizen's answer rests on the check digit alone, so it cannot tell whom the town knows.
	if _, valid := citizen.CUIL(text); !valid && by.Kind == actor.KindCitizen {
		return nobody, nil
	}
	err := s.citizens.CheckExists(ctx, text)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Fields != nil {
		return nobody, nil
	} else if err != nil {
		return nil, err
	}
	c, err := s.citizens.Find(ctx, text)
	_, valid := citizen.CUIL(c.CountryID)
	switch {
	case err != nil:
		return nil, err
	case !valid && c.GDIID == "":
		return nobody, nil
	case samePerson(c, subject):
		return []fault.Field{{Name: "representative", Code: CodeSelf, Message: "is the subject: nobody represents themselves"}}, nil
	}
	return nil, nil
}

// samePerson also works for two of whom nothing is stored yet.
func samePerson(a, b citizen.Citizen) bool {
	if a.ID == "" && b.ID == "" {
		return a.GDIID == b.GDIID && a.CountryID == b.CountryID
	}
	return slices.Contains(a.IDs, b.ID)
}
