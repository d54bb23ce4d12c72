package portal

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

// consoleToken is the token that signs in to the console, if any does.
func (c Config) consoleToken() string {
	if c.NoTokenSignIn {
		return ""
	}
	return c.AdminToken
}

// InviteStaff writes an invitation's link to out. A new address becomes a member
// of staff. A member's account is enabled and reset, and takes the name and the
// roles if they are given. It works beside a running portal.
func InviteStaff(ctx context.Context, env Env, email, name string, roles []string, out io.Writer) error {
	cfg, faults := env.config(io.Discard)
	if err := faults.Among("PORTAL_DATA_DIR", "DATABASE_URL", "PORTAL_TOWN", "PORTAL_URL", "PORTAL_ADDR").Err(); err != nil {
		return err
	}
	db, err := cfg.storage().OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	invitation, err := staff.New(db, cfg.derived().URL).InviteOrReset(ctx, actor.System(), staff.Request{Email: email, Name: name, Roles: roles})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, invitation.URL)
	return err
}

// CreateToken writes a new token to out, and nothing else. With no expiry it
// lasts until it is revoked. It works beside a running portal.
func CreateToken(ctx context.Context, env Env, name string, scopes []string, expiresAt *time.Time, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	db, err := storage.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	_, secret, err := token.New(db, slog.Default(), token.Config{}).Create(ctx, actor.System(), token.Request{Name: name, Scopes: scopes, ExpiresAt: expiresAt})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, secret)
	return err
}
