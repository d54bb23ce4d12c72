package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/mailing"
)

type mailingPath struct {
	ID string `path:"notificationId" doc:"Notificado's ID, which is an event's mailing_id."`
}

func (s *Server) mailingRoutes(api group) {
	route(api, "get-mailing", "GET /mailings/{notificationId}", "Get each recipient's timeline of a certified e-mail",
		func(ctx context.Context, in *mailingPath) (mailing.Mailing, error) {
			return s.Mailings.Get(ctx, actorOf(ctx), in.ID)
		})
}
