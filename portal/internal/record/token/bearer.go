package token

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// usePrecision keeps a busy token from costing a write on every request.
const usePrecision = time.Minute

// Why a bearer was turned away.
var (
	ErrUnknown = &fault.Error{
		Status:  http.StatusUnauthorized,
		Message: "send Authorization: Bearer with a token that is good for this route, and neither revoked nor expired",
	}
	ErrBeyondScopes = &fault.Error{Status: http.StatusForbidden, Type: "insufficient-scope", Message: "this route is beyond the token's scopes"}
)

// Door says which tokens a route takes.
type Door struct {
	// Scopes are those of which a token needs one. PORTAL_API_TOKEN has citizens.
	Scopes []actor.Scope
	// AdminToken is set on the routes that take PORTAL_ADMIN_TOKEN.
	AdminToken bool
}

// Admit returns the bearer of secret as an actor who has only the door's scopes.
// A named token that has none of them gets ErrBeyondScopes, and a setting's
// token, like any other text, ErrUnknown.
func (s *Service) Admit(ctx context.Context, secret string, door Door) (actor.Actor, error) {
	switch {
	case same(secret, s.cfg.APIToken) && slices.Contains(door.Scopes, actor.ScopeCitizens):
		return actor.APIToken(), nil
	case same(secret, s.cfg.AdminToken) && door.AdminToken:
		return actor.AdminToken(), nil
	case !strings.HasPrefix(secret, prefix) && door.AdminToken && s.cfg.AdminToken == "":
		return actor.Actor{}, fault.ErrNotFound // without the setting, only a named token learns of its routes
	case !strings.HasPrefix(secret, prefix):
		return actor.Actor{}, ErrUnknown
	}
	t, err := s.live(ctx, "hash", hash(secret))
	if err != nil {
		return actor.Actor{}, err
	}
	s.noteUse(ctx, t)
	scopes := slices.DeleteFunc(t.Scopes, func(scope actor.Scope) bool { return !slices.Contains(door.Scopes, scope) })
	if len(scopes) == 0 {
		return actor.Actor{}, ErrBeyondScopes
	}
	return actor.Token(t.ID, t.Name, scopes), nil
}

// Actor returns the token of that ID as an actor, for something that it set in
// motion earlier, such as a link. Once revoked or expired, it is ErrUnknown.
func (s *Service) Actor(ctx context.Context, id string) (actor.Actor, error) {
	if id == actor.APITokenID {
		return actor.APIToken(), nil
	}
	t, err := s.live(ctx, "id", id)
	if err != nil {
		return actor.Actor{}, err
	}
	return actor.Token(t.ID, t.Name, t.Scopes), nil
}

// Ended reports whether id is that of a named token that was revoked or has
// expired. It takes no actor: it is for ending what the token vouched for.
func (s *Service) Ended(ctx context.Context, id string) (ended bool, err error) {
	err = s.db.Get(ctx, &ended, `SELECT EXISTS (SELECT 1 FROM api_tokens WHERE id = $1 AND (revoked_at IS NOT NULL OR expires_at <= $2))`, id, s.db.Now())
	return ended, err
}

func (s *Service) live(ctx context.Context, column, value string) (Token, error) {
	found, err := s.selectTokens(ctx, column+` = $1 AND (expires_at IS NULL OR expires_at > $2)`, value, s.db.Now())
	if err != nil {
		return Token{}, err
	} else if len(found) == 0 {
		return Token{}, ErrUnknown
	}
	return found[0], nil
}

// noteUse only logs a failure: a full disk must not shut out the monitoring
// that would report it.
func (s *Service) noteUse(ctx context.Context, t Token) {
	if t.LastUsedAt != nil && s.db.Now().Sub(*t.LastUsedAt) < usePrecision {
		return
	}
	if err := s.markUsed(ctx, t.ID); err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "could not record the use of a token", "token_id", t.ID, "error", err)
	}
}

// hash needs no salt or stretching: a token has 260 random bits.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func same(given, setting string) bool {
	return setting != "" && subtle.ConstantTimeCompare([]byte(hash(given)), []byte(hash(setting))) == 1
}
