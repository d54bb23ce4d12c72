package staff

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

// account is a member's row, secrets included.
type account struct {
	ID                  string     `db:"id"`
	Email               string     `db:"email"`
	Name                string     `db:"name"`
	Roles               string     `db:"roles"`
	CreatedAt           time.Time  `db:"created_at"`
	DisabledAt          *time.Time `db:"disabled_at"`
	PasswordHash        string     `db:"password_hash"`
	Factor              string     `db:"totp_secret"`
	SpentStep           int64      `db:"totp_step"`
	InvitationExpiresAt *time.Time `db:"invitation_expires_at"`
	LastSignInAt        *time.Time `db:"last_sign_in_at"`
}

const selectAccounts = `
	SELECT id, email, name, roles, created_at, disabled_at, password_hash, totp_secret, totp_step, invitation_expires_at, last_sign_in_at
	FROM staff WHERE `

func (a account) member() Member {
	return Member{
		ID: a.ID, Email: a.Email, Name: a.Name, Roles: actor.Split[actor.Role](a.Roles), CreatedAt: a.CreatedAt,
		Disabled: a.DisabledAt != nil, Enrolled: a.PasswordHash != "",
		InvitationExpiresAt: a.InvitationExpiresAt, LastSignInAt: a.LastSignInAt,
	}
}

func findAccount(ctx context.Context, q store.Querier, condition string, args ...any) (a account, err error) {
	err = q.Get(ctx, &a, selectAccounts+condition, args...)
	return a, err
}

func selectMembers(ctx context.Context, q store.Querier, condition string, args ...any) (members []Member, err error) {
	var accounts []account
	err = q.Select(ctx, &accounts, selectAccounts+condition, args...)
	for _, a := range accounts {
		members = append(members, a.member())
	}
	return members, err
}

// saveMember adds m, or stores what an administrator can change of it.
func saveMember(ctx context.Context, tx *store.Tx, m Member) error {
	var disabledAt *time.Time
	if m.Disabled {
		disabledAt = new(tx.Now())
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO staff AS s (id, email, name, roles, created_at, disabled_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET email = excluded.email, name = excluded.name, roles = excluded.roles,
			disabled_at = CASE WHEN excluded.disabled_at IS NOT NULL THEN coalesce(s.disabled_at, excluded.disabled_at) END`,
		m.ID, m.Email, m.Name, actor.Join(m.Roles), m.CreatedAt, disabledAt)
	return err
}

// endAccess ends a member's sessions and invitation, and forgets their browsers.
func endAccess(ctx context.Context, tx *store.Tx, id string) error {
	for _, statement := range []string{
		`DELETE FROM staff_sessions WHERE staff_id = $1`,
		`DELETE FROM staff_browsers WHERE staff_id = $1`,
		`UPDATE staff SET invitation_hash = NULL, invitation_expires_at = NULL WHERE id = $1`,
	} {
		if _, err := tx.Exec(ctx, statement, id); err != nil {
			return err
		}
	}
	return nil
}

// resetAccount leaves a member with no way in but a new invitation.
func resetAccount(ctx context.Context, tx *store.Tx, m Member, invitationHash, factor string) error {
	if err := endAccess(ctx, tx, m.ID); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		UPDATE staff SET password_hash = '', totp_secret = $2, totp_step = 0, invitation_hash = $3, invitation_expires_at = $4 WHERE id = $1`,
		m.ID, factor, invitationHash, m.InvitationExpiresAt)
	return err
}

// setPassword also spends the invitation.
func setPassword(ctx context.Context, tx *store.Tx, id, hash string) error {
	_, err := tx.Exec(ctx, `UPDATE staff SET password_hash = $2, invitation_hash = NULL, invitation_expires_at = NULL WHERE id = $1`, id, hash)
	return err
}

func insertSession(ctx context.Context, tx *store.Tx, id, hash string, spentStep int64) error {
	if _, err := tx.Exec(ctx, `UPDATE staff SET totp_step = $2, last_sign_in_at = $3 WHERE id = $1`, id, spentStep, tx.Now()); err != nil {
		return err
	}
	// These tables grow only here, so this is all the sweeping that they need.
	for _, table := range []string{"staff_sessions", "staff_browsers"} {
		if _, err := tx.Exec(ctx, `DELETE FROM `+table+` WHERE expires_at <= $1`, tx.Now()); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `INSERT INTO staff_sessions (hash, staff_id, expires_at) VALUES ($1, $2, $3)`, hash, id, tx.Now().Add(sessionLife))
	return err
}

func rememberBrowser(ctx context.Context, tx *store.Tx, id, hash string) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO staff_browsers (hash, staff_id, expires_at) VALUES ($1, $2, $3)
		ON CONFLICT (hash, staff_id) DO UPDATE SET expires_at = excluded.expires_at`, hash, id, tx.Now().Add(BrowserLife))
	return err
}

func (s *Service) knowsBrowser(ctx context.Context, email, hash string) (known bool, err error) {
	err = s.db.Get(ctx, &known, `
		SELECT EXISTS (SELECT 1 FROM staff_browsers b JOIN staff s ON s.id = b.staff_id WHERE b.hash = $1 AND s.email = $2 AND b.expires_at > $3)`,
		hash, email, s.db.Now())
	return known, err
}
