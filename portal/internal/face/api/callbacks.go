package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
)

// Callbacks returns the handler that takes the callbacks of one sender.
func (s *Server) Callbacks(source string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := s.Intake.Receive(source, r); err != nil {
			s.writeProblem(w, r, err)
		}
	}
}

type refusalsDismissal struct {
	Until time.Time `query:"until" doc:"The latest last_at that you have seen. A cause with a later refusal is not dismissed."`
}

func (s *Server) callbackRoutes(admin group) {
	route(admin, "get-callback", "GET /callbacks/{id}", "Get a callback, with its body",
		func(ctx context.Context, in *idPath) (intake.Detail, error) {
			return s.Intake.Get(ctx, actorOf(ctx), in.ID)
		})
	route(admin, "dismiss-callback", "POST /callbacks/{id}/dismiss", "Stop counting an invalid callback; it stays stored",
		func(ctx context.Context, in *idPath) (intake.Callback, error) {
			return s.Intake.Dismiss(ctx, actorOf(ctx), in.ID)
		})
	rawRoute(admin, "dismiss-refused-signatures", "POST /refused-signatures/dismiss", "Dismiss the warning about refused signatures, until another is refused",
		func(ctx context.Context, in *refusalsDismissal) (*struct{}, error) {
			return nil, s.Intake.DismissRefusals(ctx, actorOf(ctx), in.Until)
		}, withStatus(http.StatusNoContent))
}
