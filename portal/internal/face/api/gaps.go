package api

import (
	"context"
	"time"
)

type gapDismissal struct {
	Until time.Time `json:"until" doc:"The end of the latest gap that you have seen to. Later ones stay."`
}

func (s *Server) gapRoutes(admin group) {
	rawRoute(admin, "dismiss-gaps", "POST /gaps/dismiss", "Say that gaps in receiving have been seen to, which ends their concern",
		func(ctx context.Context, in *struct{ Body gapDismissal }) (*struct{}, error) {
			return nil, s.Intake.DismissGaps(ctx, actorOf(ctx), in.Body.Until)
		})
}
