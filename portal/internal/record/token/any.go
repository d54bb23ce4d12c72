package token

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
)

// AnyWith reports whether some named token that is still good has a scope. It
// takes no actor: it is for the check of a portal's setup.
func (s *Service) AnyWith(ctx context.Context, scope actor.Scope) (bool, error) {
	tokens, err := s.selectTokens(ctx, `(expires_at IS NULL OR expires_at > $1)`, s.db.Now())
	return slices.ContainsFunc(tokens, func(t Token) bool { return slices.Contains(t.Scopes, scope) }), err
}
