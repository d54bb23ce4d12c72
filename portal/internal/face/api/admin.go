package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

type idPath struct {
	ID string `path:"id"`
}

type statusPage struct {
	page.Request
	Status string `query:"status" doc:"Only those with this status."`
}

type filingPage struct {
	page.Request
	filing.Filter
}

type filingDecision struct {
	ID   string `path:"id"`
	Body filing.Decision
}

func (s *Server) adminRoutes(admin group) {
	route(admin, "get-status", "GET /status", "See how the portal stands",
		func(ctx context.Context, _ *struct{}) (status.Report, error) { return s.Status.Read(ctx, actorOf(ctx)) })
	route(admin, "test-gdi-webhook", "POST /gdi/webhook-test", "Have GDI send its sandbox callback, and explain the result",
		func(ctx context.Context, _ *struct{}) (intake.Sandbox, error) {
			return s.Intake.Sandbox(ctx, actorOf(ctx))
		})
	s.gapRoutes(admin)

	route(admin, "list-callbacks", "GET /callbacks", "List the callbacks received",
		func(ctx context.Context, in *statusPage) (page.List[intake.Callback], error) {
			return s.Intake.List(ctx, actorOf(ctx), in.Status, in.Request)
		})
	route(admin, "replay-callback", "POST /callbacks/{id}/replay", "Read and apply a callback again; it never takes effect twice",
		func(ctx context.Context, in *idPath) (intake.Callback, error) {
			return s.Intake.Replay(ctx, actorOf(ctx), in.ID)
		})

	route(admin, "list-all-filings", "GET /filings", "List or search everyone's filings",
		func(ctx context.Context, in *filingPage) (page.List[filing.Overview], error) {
			return s.Filings.List(ctx, actorOf(ctx), in.Filter, in.Request)
		})
	route(admin, "get-any-filing", "GET /filings/{id}", "Get a filing, with what was decided and what can be",
		func(ctx context.Context, in *idPath) (filing.Detail, error) {
			return s.Filings.Detail(ctx, actorOf(ctx), in.ID)
		})
	route(admin, "resolve-filing", "POST /filings/{id}/resolve", "Decide about a filing",
		func(ctx context.Context, in *filingDecision) (filing.Detail, error) {
			return s.Filings.Resolve(ctx, actorOf(ctx), in.ID, in.Body)
		})
}
