// Package token keeps the named tokens with which programs call the API, and
// says whose a bearer token is.
package token

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// prefix lets a secret scanner, and a person, tell a token when they see one.
	prefix = "gdp_"
	// maxYears keeps an expiry among the times that JSON can write.
	maxYears = 100
)

// Config holds the two tokens that are settings. Either may be empty.
type Config struct{ APIToken, AdminToken string }

// Service creates, lists, revokes and recognises tokens.
type Service struct {
	db  *store.DB
	log *slog.Logger
	cfg Config
}

// New returns the service.
func New(db *store.DB, log *slog.Logger, cfg Config) *Service {
	return &Service{db: db, log: log, cfg: cfg}
}

// Token is a named token, without its secret.
type Token struct {
	ID, Name  string
	Scopes    []actor.Scope
	CreatedAt time.Time
	// ExpiresAt is nil for a token that lasts until it is revoked.
	ExpiresAt *time.Time
	// LastUsedAt may be a minute behind.
	LastUsedAt *time.Time
}

// Request asks for a new token.
type Request struct {
	Name      string
	Scopes    []string
	ExpiresAt *time.Time
}

// Create returns a new token and its secret, which cannot be had again.
func (s *Service) Create(ctx context.Context, by actor.Actor, r Request) (t Token, secret string, err error) {
	if err := by.May(actor.CreateToken); err != nil {
		return t, "", err
	}
	if t, err = r.check(s.db.Now()); err != nil {
		return t, "", err
	}
	secret = prefix + rand.Text() + rand.Text()
	return t, secret, s.db.Write(ctx, func(tx *store.Tx) error {
		if err := insert(ctx, tx, t, hash(secret)); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.CreateToken, Target: t.ID})
	})
}

func (r Request) check(now time.Time) (Token, error) {
	t := Token{ID: store.NewID(now), CreatedAt: now, ExpiresAt: r.ExpiresAt}
	var bad []fault.Field
	var err error
	if t.Name, err = actor.CleanName(r.Name); err != nil {
		bad = append(bad, fault.Field{Name: "name", Code: "invalid", Message: err.Error()})
	}
	if t.Scopes, err = actor.Choose(actor.Scopes(), r.Scopes); err != nil {
		bad = append(bad, fault.Field{Name: "scopes", Code: "choice", Message: err.Error()})
	}
	if r.ExpiresAt != nil && (!r.ExpiresAt.After(now) || r.ExpiresAt.After(now.AddDate(maxYears, 0, 0))) {
		bad = append(bad, fault.Field{Name: "expires_at", Code: "range", Message: "must be in the next 100 years; leave it out for a token that does not expire"})
	}
	if bad != nil {
		return t, fault.Invalid(bad...)
	}
	return t, nil
}

// List returns a page of the tokens that have not been revoked, newest first.
func (s *Service) List(ctx context.Context, by actor.Actor, p page.Request) (page.List[Token], error) {
	if err := by.May(actor.ListTokens); err != nil {
		return page.List[Token]{}, err
	}
	return page.Read(p, func(t Token) string { return t.ID }, func(before string, limit int) ([]Token, error) {
		return s.selectTokens(ctx, `id < $1 ORDER BY id DESC LIMIT $2`, before, limit)
	})
}

// Revoke ends a token at once, and so the links and sessions that it vouched for.
// Revoking it again changes nothing.
func (s *Service) Revoke(ctx context.Context, by actor.Actor, id string) error {
	if err := by.May(actor.RevokeToken); err != nil {
		return err
	}
	id = strings.ToLower(strings.TrimSpace(id))
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if first, err := markRevoked(ctx, tx, id); err != nil || !first {
			return fault.OrNotFound(err)
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.RevokeToken, Target: id})
	})
}
