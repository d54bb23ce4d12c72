package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

type namedToken struct {
	ID         string        `json:"id"`
	Name       string        `json:"name"`
	Scopes     []actor.Scope `json:"scopes" nullable:"false"`
	CreatedAt  time.Time     `json:"created_at"`
	ExpiresAt  *time.Time    `json:"expires_at"`
	LastUsedAt *time.Time    `json:"last_used_at" doc:"It may be a minute behind."`
	Token      string        `json:"token,omitempty" doc:"Shown only when it is created."`
}

func namedTokenOf(t token.Token) namedToken {
	return namedToken{ID: t.ID, Name: t.Name, Scopes: t.Scopes, CreatedAt: t.CreatedAt, ExpiresAt: t.ExpiresAt, LastUsedAt: t.LastUsedAt}
}

type newToken struct {
	Name      string     `json:"name" doc:"Citizens see it in their activity."`
	Scopes    []string   `json:"scopes" doc:"Any of citizens, read, events, metrics and admin."`
	ExpiresAt *time.Time `json:"expires_at,omitempty" nullable:"true" doc:"Left out, it lasts until it is revoked."`
}

func (s *Server) tokenRoutes(admin group) {
	route(admin, "create-token", "POST /tokens", "Create a token for a program",
		func(ctx context.Context, in *struct{ Body newToken }) (namedToken, error) {
			t, secret, err := s.Tokens.Create(ctx, actorOf(ctx), token.Request(in.Body))
			created := namedTokenOf(t)
			created.Token = secret
			return created, err
		}, withStatus(http.StatusCreated))
	route(admin, "list-tokens", "GET /tokens", "List the tokens that have not been revoked",
		func(ctx context.Context, in *page.Request) (page.List[namedToken], error) {
			list, err := s.Tokens.List(ctx, actorOf(ctx), *in)
			return listOf(list, namedTokenOf), err
		})
	rawRoute(admin, "revoke-token", "DELETE /tokens/{id}", "Revoke a token at once",
		func(ctx context.Context, in *idPath) (*struct{}, error) {
			return nil, s.Tokens.Revoke(ctx, actorOf(ctx), in.ID)
		})
}
