package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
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
	Status     string `query:"status" doc:"A filing's status, held or signed_twice. needs_attention takes in those whose case needs it."`
	Query      string `query:"q" doc:"A citizen's CUIL or UUID; a filing's or its document's ID; or words of the reference, the official or case number and the citizen's name, in any order, case or accents."`
	ExternalID string `query:"external_id" doc:"Only the filings that were given this external_id."`
}

type filingDecision struct {
	Action              filing.Action `json:"action" doc:"resubmit, adopt_case, open_case, propose, abandon or dismiss."`
	Reason              string        `json:"reason" doc:"Why, for the record. At most 1,000 characters."`
	CaseID              string        `json:"case_id,omitempty" doc:"For adopt_case: the ID or the number of one of the citizen's cases."`
	AcceptDuplicateRisk bool          `json:"accept_duplicate_risk,omitempty" doc:"For resubmit: go ahead though an earlier attempt may yet be signed."`
}

type resolveInput struct {
	ID   string `path:"id"`
	Body filingDecision
}

func (s *Server) adminRoutes(admin group) {
	route(admin, "get-status", "GET /status", "See how the portal stands",
		func(ctx context.Context, _ *struct{}) (StatusReport, error) {
			report, err := s.Status.Read(ctx, actorOf(ctx))
			return statusReportOf(report), err
		})
	route(admin, "test-gdi-webhook", "POST /gdi/webhook-test", "Have GDI send its sandbox callback, and explain the result",
		func(ctx context.Context, _ *struct{}) (IntakeSandbox, error) {
			test, err := s.Intake.Sandbox(ctx, actorOf(ctx))
			return intakeSandboxOf(test), err
		})
	s.gapRoutes(admin)

	route(admin, "list-callbacks", "GET /callbacks", "List the callbacks received",
		func(ctx context.Context, in *statusPage) (page.List[IntakeCallback], error) {
			list, err := s.Intake.List(ctx, actorOf(ctx), in.Status, in.Request)
			return listOf(list, intakeCallbackOf), err
		})
	route(admin, "replay-callback", "POST /callbacks/{id}/replay", "Read and apply a callback again; it never takes effect twice",
		func(ctx context.Context, in *idPath) (IntakeCallback, error) {
			c, err := s.Intake.Replay(ctx, actorOf(ctx), in.ID)
			return intakeCallbackOf(c), err
		})

	route(admin, "list-all-filings", "GET /filings", "List or search everyone's filings",
		func(ctx context.Context, in *filingPage) (page.List[FilingOverview], error) {
			list, err := s.Filings.List(ctx, actorOf(ctx), filing.Filter{Status: in.Status, Query: in.Query, ExternalID: in.ExternalID}, in.Request)
			return listOf(list, filingOverviewOf), err
		})
	route(admin, "get-any-filing", "GET /filings/{id}", "Get a filing, with what was decided and what can be",
		func(ctx context.Context, in *idPath) (FilingDetail, error) {
			detail, err := s.Filings.Detail(ctx, actorOf(ctx), in.ID)
			return filingDetailOf(detail), err
		})
	route(admin, "resolve-filing", "POST /filings/{id}/resolve", "Decide about a filing",
		func(ctx context.Context, in *resolveInput) (FilingDetail, error) {
			detail, err := s.Filings.Resolve(ctx, actorOf(ctx), in.ID, filing.Decision(in.Body))
			return filingDetailOf(detail), err
		})
}
