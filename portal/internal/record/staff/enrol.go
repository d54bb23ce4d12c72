package staff

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/alexedwards/argon2id"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// ErrNoInvitation stands for an invitation that never was, or was used, replaced or left to expire.
var ErrNoInvitation = &fault.Error{Status: http.StatusGone, Message: "the invitation is no longer good"}

// Enrolment is what an invited member needs to set up their account.
type Enrolment struct {
	Member
	// Factor is the key for their authenticator, in base 32.
	Factor string
}

// Enrolment returns what an invitation is for. It spends nothing and always
// gives the same key, so a mail scanner or a reload does no harm.
func (s *Service) Enrolment(ctx context.Context, invitation string) (Enrolment, error) {
	a, err := findInvited(ctx, s.db, invitation, s.db.Now())
	return Enrolment{Member: a.member(), Factor: a.Factor}, err
}

// Acceptance is an invited member's answer.
type Acceptance struct {
	Invitation, Password string
	// Code shows that their authenticator has the key.
	Code string
	// Browser is as in [Attempt].
	Browser string
}

// Enrol spends an invitation, sets the member's password, and returns a session.
// A password or a code that will not do spends nothing.
func (s *Service) Enrol(ctx context.Context, in Acceptance) (session string, err error) {
	a, err := findInvited(ctx, s.db, in.Invitation, s.db.Now())
	if err != nil {
		return "", err
	}
	bad := checkPassword(in.Password, a.member())
	step, good := a.stepOf(in.Code, s.db.Now())
	if !good {
		bad = append(bad, fault.Field{Name: "code", Code: "wrong", Message: "is not the one that the authenticator shows now"})
	}
	if bad != nil {
		return "", fault.Invalid(bad...)
	}
	var hash string
	if err := s.whileHashing(ctx, func() (err error) {
		hash, err = argon2id.CreateHash(normalise(in.Password), hashParams)
		return err
	}); err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		a, err := findInvited(ctx, tx, in.Invitation, tx.Now())
		if err != nil {
			return err
		}
		if err := setPassword(ctx, tx, a.ID, hash); err != nil {
			return err
		}
		session, err = startSession(ctx, tx, actor.EnrolStaff, a.member(), step, in.Browser)
		return err
	})
	return session, err
}

func findInvited(ctx context.Context, q store.Querier, invitation string, now time.Time) (account, error) {
	a, err := findAccount(ctx, q, `invitation_hash = $1 AND invitation_expires_at > $2`, digest(invitation), now)
	if errors.Is(err, store.ErrNotFound) {
		return a, ErrNoInvitation
	}
	return a, err
}
