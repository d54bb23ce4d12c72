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

// IntakeCallback is a kept callback, without its body.
type IntakeCallback struct {
	ID         string    `json:"id"`
	Source     string    `json:"source" doc:"gdi or notificado."`
	Event      *string   `json:"event" doc:"Null until it has been read, or if it cannot be."`
	Status     string    `json:"status" doc:"pending, applied, duplicate, ignored, invalid or dismissed."`
	Error      *string   `json:"error" doc:"Why it is invalid, in whole or in some of its documents."`
	ReceivedAt time.Time `json:"received_at"`
}

func intakeCallbackOf(c intake.Callback) IntakeCallback {
	return IntakeCallback{ID: c.ID, Source: c.Source, Event: c.Event, Status: string(c.Status), Error: c.Error, ReceivedAt: c.ReceivedAt}
}

type intakeDetail struct {
	IntakeCallback
	Body       string `json:"body" doc:"As it arrived, but with U+FFFD for any bytes that are not UTF-8."`
	BodySHA256 string `json:"body_sha256" doc:"Of the bytes as they arrived: the callback_sha256 of its events."`
}

func intakeDetailOf(d intake.Detail) intakeDetail {
	return intakeDetail{intakeCallbackOf(d.Callback), d.Body, d.BodySHA256}
}

type refusalsDismissal struct {
	Until time.Time `query:"until" doc:"The latest last_at that you have seen. A cause with a later refusal is not dismissed."`
}

func (s *Server) callbackRoutes(admin group) {
	route(admin, "get-callback", "GET /callbacks/{id}", "Get a callback, with its body",
		func(ctx context.Context, in *idPath) (intakeDetail, error) {
			d, err := s.Intake.Get(ctx, actorOf(ctx), in.ID)
			return intakeDetailOf(d), err
		})
	route(admin, "dismiss-callback", "POST /callbacks/{id}/dismiss", "Stop counting an invalid callback; it stays stored",
		func(ctx context.Context, in *idPath) (IntakeCallback, error) {
			c, err := s.Intake.Dismiss(ctx, actorOf(ctx), in.ID)
			return intakeCallbackOf(c), err
		})
	rawRoute(admin, "dismiss-refused-signatures", "POST /refused-signatures/dismiss", "Dismiss the warning about refused signatures, until another is refused",
		func(ctx context.Context, in *refusalsDismissal) (*struct{}, error) {
			return nil, s.Intake.DismissRefusals(ctx, actorOf(ctx), in.Until)
		}, withStatus(http.StatusNoContent))
}
