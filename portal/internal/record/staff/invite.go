package staff

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// InvitationPath is where invitations lead, below the portal's URL. Their secret follows it.
	InvitationPath = "/admin/invitacion/"
	// invitationLife outlasts a weekend.
	invitationLife = 72 * time.Hour
)

// ErrDisabled refuses to invite a member who is disabled.
var ErrDisabled = fault.Conflict("this member is disabled; enable them first")

// Request asks for a new member.
type Request struct {
	Email, Name string
	Roles       []string
}

// Invitation is a member and their link, which is good once and cannot be had again.
type Invitation struct {
	Member
	URL string
}

// Invite adds a member, who can do nothing until they accept the invitation.
func (s *Service) Invite(ctx context.Context, by actor.Actor, r Request) (Invitation, error) {
	return s.invite(ctx, by, func(tx *store.Tx) (Member, error) { return add(ctx, tx, r) })
}

// Reinvite resets a member's account. Their password, second factor, sessions
// and earlier invitation end at once.
func (s *Service) Reinvite(ctx context.Context, by actor.Actor, id string) (Invitation, error) {
	return s.invite(ctx, by, func(tx *store.Tx) (Member, error) {
		a, err := findByID(ctx, tx, id)
		m := a.member()
		switch {
		case err != nil:
			return m, err
		case m.Disabled:
			return m, ErrDisabled
		case m.Enrolled:
			return m, checkNotLastAdmin(ctx, tx, m)
		}
		return m, nil
	})
}

// InviteOrReset is the way in for whoever runs the server. It is Invite for a
// new address. A member's it enables and resets, be they the last administrator,
// and gives them the name and the roles that r has, if it has any.
func (s *Service) InviteOrReset(ctx context.Context, by actor.Actor, r Request) (Invitation, error) {
	return s.invite(ctx, by, func(tx *store.Tx) (Member, error) {
		a, err := findAccount(ctx, tx, `email = $1`, cleanEmail(r.Email))
		if errors.Is(err, store.ErrNotFound) {
			return add(ctx, tx, r)
		} else if err != nil {
			return Member{}, err
		}
		c := Change{Disabled: new(false)}
		if r.Name != "" {
			c.Name = &r.Name
		}
		if len(r.Roles) > 0 {
			c.Roles = &r.Roles
		}
		return update(ctx, tx, by, a.member(), c)
	})
}

// invite gives a new invitation to the member that choose returns.
func (s *Service) invite(ctx context.Context, by actor.Actor, choose func(*store.Tx) (Member, error)) (in Invitation, err error) {
	if err := by.May(actor.InviteStaff); err != nil {
		return in, err
	}
	secret := rand.Text()
	err = s.write(ctx, func(tx *store.Tx) error {
		m, err := choose(tx)
		if err != nil {
			return err
		}
		m.Enrolled, m.InvitationExpiresAt = false, new(tx.Now().Add(invitationLife))
		if err := resetAccount(ctx, tx, m, digest(secret), newFactor()); err != nil {
			return err
		}
		in = Invitation{Member: m, URL: s.portalURL + InvitationPath + secret}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.InviteStaff, Target: m.ID})
	})
	return in, err
}

func add(ctx context.Context, tx *store.Tx, r Request) (Member, error) {
	m, err := Change{Email: &r.Email, Name: &r.Name, Roles: &r.Roles}.applyTo(Member{ID: store.NewID(tx.Now()), CreatedAt: tx.Now()})
	if err != nil {
		return m, err
	}
	if err := checkEmailFree(ctx, tx, m); err != nil {
		return m, err
	}
	return m, saveMember(ctx, tx, m)
}
