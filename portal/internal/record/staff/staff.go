// Package staff keeps the accounts of the town's staff: who they are, their
// roles, their password and second factor, and their sessions in the console.
package staff

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
)

// ErrLastAdmin refuses a change that would leave nobody to manage the staff.
var ErrLastAdmin = &fault.Error{
	Status: http.StatusConflict, Type: "last-administrator",
	Message: "this is the last administrator; another must accept an invitation first",
}

// Service manages the staff, and signs them in.
type Service struct {
	db        *store.DB
	portalURL string
	hashing   *semaphore.Weighted
}

// New returns the service. portalURL, with no final slash, starts its links.
func New(db *store.DB, portalURL string) *Service {
	return &Service{db: db, portalURL: portalURL, hashing: semaphore.NewWeighted(maxHashes)}
}

// Member is one of the staff. Members are disabled and never deleted, since the
// audit log names them.
type Member struct {
	ID, Email, Name string
	Roles           []actor.Role
	CreatedAt       time.Time
	Disabled        bool
	// Enrolled is set once they have accepted their last invitation.
	Enrolled bool
	// InvitationExpiresAt is nil unless an invitation is waiting to be accepted.
	InvitationExpiresAt *time.Time
	LastSignInAt        *time.Time
}

func (m Member) actor() actor.Actor { return actor.Staff(m.ID, m.Name, m.Roles) }

// Administers reports whether m is an administrator who is not disabled.
func (m Member) Administers() bool { return !m.Disabled && slices.Contains(m.Roles, actor.RoleAdmin) }

// Any reports whether anyone was ever invited. It takes no actor: it decides
// whether there is a console to sign in to.
func (s *Service) Any(ctx context.Context) (found bool, err error) {
	err = s.db.Get(ctx, &found, `SELECT EXISTS (SELECT 1 FROM staff)`)
	return found, err
}

// List returns a page of the staff, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, p page.Request) (page.List[Member], error) {
	if err := by.May(actor.ListStaff); err != nil {
		return page.List[Member]{}, err
	}
	return page.Read(p, func(m Member) string { return m.ID }, func(before string, limit int) ([]Member, error) {
		return selectMembers(ctx, s.db, `id < $1 ORDER BY id DESC LIMIT $2`, before, limit)
	})
}

// Get returns one member.
func (s *Service) Get(ctx context.Context, by actor.Actor, id string) (Member, error) {
	if err := by.May(actor.ListStaff); err != nil {
		return Member{}, err
	}
	a, err := findByID(ctx, s.db, id)
	return a.member(), err
}

// Update changes a member. New roles hold from their next request. Disabling
// ends their sessions and their invitation, and enabling brings neither back.
func (s *Service) Update(ctx context.Context, by actor.Actor, id string, c Change) (m Member, err error) {
	if err := by.May(actor.UpdateStaff); err != nil {
		return m, err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		a, err := findByID(ctx, tx, id)
		if err == nil {
			m, err = update(ctx, tx, by, a.member(), c)
		}
		return err
	})
	return m, err
}

func update(ctx context.Context, tx *store.Tx, by actor.Actor, before Member, c Change) (Member, error) {
	after, err := c.applyTo(before)
	if err != nil {
		return before, err
	}
	fields := changedFields(before, after)
	if len(fields) == 0 {
		return before, nil
	}
	if err := checkEmailFree(ctx, tx, after); err != nil {
		return before, err
	}
	if !after.Administers() {
		if err := checkNotLastAdmin(ctx, tx, before); err != nil {
			return before, err
		}
	}
	if err := saveMember(ctx, tx, after); err != nil {
		return before, err
	}
	if after.Disabled {
		after.InvitationExpiresAt = nil
		if err := endAccess(ctx, tx, after.ID); err != nil {
			return before, err
		}
	}
	return after, audit.Change(ctx, tx, by, audit.Act{Action: actor.UpdateStaff, Target: after.ID, Fields: fields})
}

// checkNotLastAdmin returns ErrLastAdmin if m administers and nobody could take
// their place. One who has yet to enrol cannot take the place of one who has.
func checkNotLastAdmin(ctx context.Context, tx *store.Tx, m Member) error {
	if !m.Administers() {
		return nil
	}
	others, err := selectMembers(ctx, tx, `id <> $1`, m.ID)
	if err == nil && !slices.ContainsFunc(others, func(other Member) bool { return other.Administers() && (other.Enrolled || !m.Enrolled) }) {
		return ErrLastAdmin
	}
	return err
}

// write runs the transactions that touch an account one at a time, on all
// replicas. So two administrators cannot disable each other, a code cannot be
// spent twice, and no session starts while its account is being closed.
func (s *Service) write(ctx context.Context, fn func(*store.Tx) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Lock(ctx, "staff"); err != nil {
			return err
		}
		return fn(tx)
	})
}

func findByID(ctx context.Context, q store.Querier, id string) (account, error) {
	a, err := findAccount(ctx, q, `id = $1`, strings.ToLower(strings.TrimSpace(id)))
	return a, fault.OrNotFound(err)
}

// digest is how cookies and invitations are stored. Being random, they need no salt.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
