package api

import (
	"context"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/audittext"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
	"github.com/gdi-portal/gdi-portal/store"
)

type auditEntry struct {
	ID          string       `json:"id"`
	At          time.Time    `json:"at"`
	Actor       auditActor   `json:"actor"`
	Via         *string      `json:"via" doc:"What vouched for a person: oidc, password, or the ID of a token."`
	Action      actor.Action `json:"action"`
	CitizenID   *string      `json:"citizen_id" doc:"The portal's own ID of the citizen whose data it is, which any {c} takes."`
	CitizenName *string      `json:"citizen_name"`
	Target      *string      `json:"target" doc:"The ID of the thing acted on or, for a search, its query."`
	TargetName  *string      `json:"target_name"`
	Reason      *string      `json:"reason"`
	Fields      []string     `json:"fields" nullable:"false" doc:"The names of the fields that changed. Their values are not kept."`
}

type auditActor struct {
	Kind actor.Kind `json:"kind" doc:"citizen, representative, staff, token or system."`
	ID   string     `json:"id"`
	Name string     `json:"name" doc:"As it was then."`
	Role actor.Role `json:"role,omitempty" doc:"The role under which a member of staff acted."`
}

func auditEntryOf(e activity.Entry) auditEntry {
	return auditEntry{
		ID: e.ID, At: e.At, Actor: auditActor{Kind: e.Actor.Kind, ID: e.Actor.ID, Name: e.Actor.Name, Role: e.Role}, Via: store.Null(e.Via),
		Action: e.Action, CitizenID: store.Null(e.CitizenID), CitizenName: store.Null(e.Citizen.FullName),
		Target: store.Null(e.Target), TargetName: store.Null(e.Thing.Name), Reason: store.Null(e.Reason), Fields: append([]string{}, e.Fields...),
	}
}

// AuditFilter is exported because huma reads only such embedded types.
type AuditFilter struct {
	Citizen string `query:"citizen" doc:"Whose data it is: GDI's UUID, the portal's ID or a CUIL."`
	Actor   string `query:"actor" doc:"An actor's ID, a citizen's or a representative's CUIL, or words of the name of a member of staff, a token or a representative."`
	Action  string `query:"action" doc:"Such as notification.view."`
	Since   string `query:"since" doc:"An RFC 3339 time, or a day in the portal's zone."`
	Until   string `query:"until" doc:"Before this time, or up to the end of this day."`
}

func (f AuditFilter) query() activity.Query {
	return activity.Query{Citizen: f.Citizen, Actor: f.Actor, Action: f.Action, Since: f.Since, Until: f.Until}
}

type auditQuery struct {
	page.Request
	AuditFilter
}

func (s *Server) auditRoutes(admin group) {
	route(admin, "list-audit", "GET /audit", "Search the audit log, newest first; the search is itself recorded",
		func(ctx context.Context, in *auditQuery) (page.List[auditEntry], error) {
			found, err := s.Activity.Search(ctx, actorOf(ctx), in.query(), in.Request)
			return listOf(found.List, auditEntryOf), err
		})
	rawRoute(admin, "export-audit", "GET /exports/audit.csv", "Export the audit log as CSV",
		func(ctx context.Context, in *AuditFilter) (*huma.StreamResponse, error) {
			entries, err := s.Activity.Export(ctx, actorOf(ctx), in.query())
			return stream(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if err := spreadsheet.Send(s.Spreadsheets, w, r, "auditoria", audittext.Columns(), entries); err != nil {
					s.writeProblem(w, r, err)
				}
			})), err
		}, func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{"200": {Description: "A row for each entry, in Spanish.", Content: map[string]*huma.MediaType{"text/csv": {}}}}
		})
}
