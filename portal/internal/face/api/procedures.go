package api

import (
	"context"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// A procedure is sent as a [procedure.Document], the format that the console's files have too.

type procedurePath struct {
	Slug string `path:"slug"`
}

type procedureToPut struct {
	Slug    string `path:"slug"`
	IfMatch string `header:"If-Match" doc:"The ETag that was read. If the procedure has changed since, the answer is 412."`
	Body    procedure.Document
}

type procedureToDelete struct {
	Slug    string `path:"slug"`
	IfMatch string `header:"If-Match" doc:"The ETag that was read. If the procedure has changed since, the answer is 412."`
}

type taggedProcedure struct {
	ETag string `header:"ETag"`
	Body procedure.Document
}

func taggedProcedureOf(p procedure.Procedure, err error) (*taggedProcedure, error) {
	return &taggedProcedure{strconv.Quote(p.Revision), p.Document()}, err
}

// revisionOf also takes an ETag that a proxy has made weak.
func revisionOf(ifMatch string) string { return strings.Trim(strings.TrimPrefix(ifMatch, "W/"), `"`) }

type offeredProcedure struct {
	Slug string `json:"slug"`
	procedure.Definition
	Published bool   `json:"published" doc:"Always true."`
	URL       string `json:"url" doc:"Its page, which needs no session."`
}

func (s *Server) procedureRoutes(api, admin group) {
	route(api, "list-published-procedures", "GET /procedures", "List the published procedures, by category and title",
		func(ctx context.Context, in *page.Request) (page.List[offeredProcedure], error) {
			all, err := s.Procedures.Offered(ctx, actorOf(ctx))
			if err != nil {
				return page.List[offeredProcedure]{}, err
			}
			list, err := page.Cut(*in, all, func(v procedure.Version) string { return v.Slug })
			return listOf(list, func(v procedure.Version) offeredProcedure {
				return offeredProcedure{v.Slug, v.Definition, true, s.PortalURL + "/tramites/iniciar/" + v.Slug}
			}), err
		})
	route(admin, "list-procedures", "GET /procedures", "List every procedure, by category and title",
		func(ctx context.Context, in *page.Request) (page.List[procedure.Document], error) {
			all, err := s.Procedures.List(ctx, actorOf(ctx))
			if err != nil {
				return page.List[procedure.Document]{}, err
			}
			list, err := page.Cut(*in, all, func(p procedure.Procedure) string { return p.Slug })
			return listOf(list, procedure.Procedure.Document), err
		})
	rawRoute(admin, "get-procedure", "GET /procedures/{slug}", "Get a procedure, in a form that can be put back here or in another town",
		func(ctx context.Context, in *procedurePath) (*taggedProcedure, error) {
			return taggedProcedureOf(s.Procedures.Get(ctx, actorOf(ctx), in.Slug))
		})
	rawRoute(admin, "put-procedure", "PUT /procedures/{slug}", "Create, replace, publish or withdraw a procedure",
		func(ctx context.Context, in *procedureToPut) (*taggedProcedure, error) {
			return taggedProcedureOf(s.Procedures.Put(ctx, actorOf(ctx), in.Slug, revisionOf(in.IfMatch), in.Body))
		})
	rawRoute(admin, "delete-procedure", "DELETE /procedures/{slug}", "Delete a procedure; its drafts and filings go on",
		func(ctx context.Context, in *procedureToDelete) (*struct{}, error) {
			return nil, s.Procedures.Delete(ctx, actorOf(ctx), in.Slug, revisionOf(in.IfMatch))
		})
}
