// Package session says who is behind a browser: a citizen, by a one-time link or
// OpenID Connect, or the operator, by the admin token. All its state is in the
// database, so any replica answers for all.
package session

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
	"github.com/gdi-portal/gdi-portal/store"
)

// ErrNoSession stands for a session that never was, has expired or was ended.
var ErrNoSession = &fault.Error{Status: http.StatusUnauthorized, Message: "there is no session"}

// Config is what the service works with.
type Config struct {
	// PortalURL is where the public reaches the portal, with no final slash.
	PortalURL  *url.URL
	AdminToken string
	Citizens   *citizen.Service
	Tokens     *token.Service
}

// Service starts, finds and ends sessions.
type Service struct {
	db  *store.DB
	cfg Config

	session, link, console, browser kind
}

// kind is a sort of token. Its key goes into the stored hash, so a token of one
// kind is never found as another.
type kind struct {
	key  string
	life time.Duration
}

func (k kind) hash(secret string) string {
	mac := hmac.New(sha256.New, []byte(k.key))
	mac.Write([]byte(secret))
	return hex.EncodeToString(mac.Sum(nil))
}

// New returns the service, with its sweep of expired rows declared on runner.
func New(db *store.DB, runner *jobs.Runner, cfg Config) *Service {
	s := &Service{
		db: db, cfg: cfg,
		// Short, because many citizens sign in on a computer that is not theirs.
		session: kind{"session", 2 * time.Hour},
		link:    kind{"link", 10 * time.Minute},
		// With the admin token in the key, changing it ends every console session.
		console: kind{"console\n" + cfg.AdminToken, 8 * time.Hour},
		browser: kind{"browser", BrowserLife},
	}
	runner.Loop("sweep sessions", 10*time.Minute, s.sweep)
	return s
}

// SignIn is a citizen's new session, and the page that they were after.
type SignIn struct {
	Session string
	// Next is a result of [Service.Next].
	Next string
}

// Visitor is the citizen behind a session.
type Visitor struct {
	citizen.Citizen
	// Actor is that citizen, with what vouched for them when they signed in.
	Actor actor.Actor
	// ActingFor is the ID that [Service.ActFor] was last given.
	ActingFor string
}

// Visitor returns whose session it is, or ErrNoSession.
func (s *Service) Visitor(ctx context.Context, session string) (Visitor, error) {
	found, err := s.findSession(ctx, session)
	if err != nil {
		return Visitor{}, missingAs(ErrNoSession, err)
	}
	c, err := s.cfg.Citizens.Find(ctx, found.CitizenID)
	if err != nil {
		return Visitor{}, err
	}
	return Visitor{Citizen: c, Actor: actor.Citizen(c.Person(), found.Via), ActingFor: found.ActingFor}, nil
}

// ActFor has a session remember for whom it has chosen to act: nobody, if
// subjectID is empty. That permits nothing: the mandate is checked on each request.
func (s *Service) ActFor(ctx context.Context, session, subjectID string) error {
	_, err := s.db.Exec(ctx, `UPDATE tokens SET acting_for = $1 WHERE hash = $2`, subjectID, s.session.hash(session))
	return err
}

// SignOut ends a session, a citizen's or the operator's, if there is one.
func (s *Service) SignOut(ctx context.Context, session string) error {
	if session == "" {
		return nil
	}
	return s.revoke(ctx, s.session.hash(session), s.console.hash(session))
}

// Leave is SignOut for a citizen who is leaving the computer. It also ends their
// unused links, which may be open in its other tabs.
func (s *Service) Leave(ctx context.Context, session string) error {
	c, err := s.Visitor(ctx, session)
	if err == nil {
		err = s.spendLinksOf(ctx, c.IDs)
	} else if errors.Is(err, ErrNoSession) {
		err = nil
	}
	return errors.Join(err, s.SignOut(ctx, session))
}

func missingAs(missing, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return missing
	}
	return err
}
