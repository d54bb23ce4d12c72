package api

import (
	"net/http"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// A backend speaks for the citizen in a route's path, unless it says that it
// speaks for their representative or will show the answer to staff.
const (
	actorHeader = "Portal-Actor"
	viewerParam = "viewer"
)

// The header is refused where it means nothing, since its sender counts on it to narrow the request.
var errActorHeader = &fault.Error{Status: http.StatusBadRequest, Message: actorHeader + " is taken once, and only by the routes under /citizens/{c}"}

func aboutOneCitizen(op *huma.Operation) bool { return strings.HasPrefix(op.Path, "/citizens/{c}") }

// takesViewer is true of the routes that show one citizen's data.
func takesViewer(op *huma.Operation) bool {
	return aboutOneCitizen(op) && (op.Method == http.MethodGet || op.Method == http.MethodHead || strings.HasSuffix(op.Path, "/pdf-link"))
}

// speakingFor returns the actor on whose behalf a token makes a request.
func (s *Server) speakingFor(ctx huma.Context, by actor.Actor) (actor.Actor, error) {
	if takesViewer(ctx.Operation()) {
		switch strings.ToLower(strings.TrimSpace(ctx.Query(viewerParam))) {
		case "staff":
			by = by.AsOnlooker()
		case "", "citizen":
		default: // a typo must not record that the citizen opened a notice
			return actor.Actor{}, fault.InvalidField(viewerParam, "must be staff or citizen")
		}
	}
	r, _ := humachi.Unwrap(ctx)
	named := r.Header.Values(actorHeader)
	switch {
	case len(named) == 0:
		return by, nil
	case len(named) > 1 || !aboutOneCitizen(ctx.Operation()):
		return actor.Actor{}, errActorHeader
	}
	representative, err := s.Citizens.Find(r.Context(), named[0])
	if err != nil {
		return actor.Actor{}, err
	}
	subject, err := s.Citizens.Find(r.Context(), ctx.Param("c"))
	if err != nil {
		return actor.Actor{}, err
	}
	return s.Mandates.Represent(r.Context(), by, representative, subject)
}

// documentSpeaker adds to an operation's document the parameters that speakingFor reads.
func documentSpeaker(op *huma.Operation) {
	add := func(in, name, description string) {
		if !slices.ContainsFunc(op.Parameters, func(p *huma.Param) bool { return p.Name == name }) {
			op.Parameters = append(slices.Clip(op.Parameters), &huma.Param{In: in, Name: name, Description: description, Schema: &huma.Schema{Type: huma.TypeString}})
		}
	}
	if aboutOneCitizen(op) {
		add("header", actorHeader, "The representative who is asking, named as c is. With no mandate in force the answer is 404; beyond its scopes, 403.")
	}
	if takesViewer(op) {
		add("query", viewerParam, "staff, when it is not the citizen who will see it: the look is then in the audit log, and opened_at is left alone.")
	}
}
