package api

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

const adminPrefix = "/admin"

// takeAdminToken are the operations that PORTAL_ADMIN_TOKEN opens. Towns have
// given it to their monitoring, so the list never grows.
var takeAdminToken = []string{
	"get-status", "test-gdi-webhook", "list-callbacks", "replay-callback", "list-all-filings", "get-any-filing", "resolve-filing",
	"list-endpoints", "create-endpoint", "get-endpoint", "update-endpoint", "delete-endpoint", "rotate-endpoint-secret",
	"test-endpoint", "resume-endpoint", "list-deliveries", "retry-delivery",
}

// doorOf says which tokens an operation takes. What their bearer may then do is
// for the records and flows to say.
func doorOf(op *huma.Operation) token.Door {
	switch {
	case strings.HasPrefix(op.Path, adminPrefix+"/"):
		return token.Door{Scopes: []actor.Scope{actor.ScopeAdmin}, AdminToken: slices.Contains(takeAdminToken, op.OperationID)}
	case op.Path == "/events":
		return token.Door{Scopes: []actor.Scope{actor.ScopeCitizens, actor.ScopeRead, actor.ScopeEvents}}
	case op.Method == http.MethodGet, op.Method == http.MethodHead:
		return token.Door{Scopes: []actor.Scope{actor.ScopeCitizens, actor.ScopeRead}}
	}
	return token.Door{Scopes: []actor.Scope{actor.ScopeCitizens}}
}

type actorKey struct{}

// actorOf returns who is making the request that ctx belongs to.
func actorOf(ctx context.Context) actor.Actor {
	by, _ := ctx.Value(actorKey{}).(actor.Actor) // nobody, who may do nothing
	return by
}

// admit is the middleware that finds out who is asking, before any body is read.
func (s *Server) admit(ctx huma.Context, next func(huma.Context)) {
	r, w := humachi.Unwrap(ctx)
	by, err := s.Tokens.Admit(r.Context(), bearer(r), doorOf(ctx.Operation()))
	if err == nil {
		by, err = s.speakingFor(ctx, by)
	}
	if err != nil {
		s.writeProblem(w, r, err)
		return
	}
	next(huma.WithValue(ctx, actorKey{}, by))
}

// Metrics lets through to next only the tokens that may read the metrics.
func (s *Server) Metrics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		door := token.Door{Scopes: []actor.Scope{actor.ScopeMetrics}, AdminToken: true}
		if _, err := s.Tokens.Admit(r.Context(), bearer(r), door); err != nil {
			s.writeProblem(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func bearer(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}
