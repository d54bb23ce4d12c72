package api

import (
	"context"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// ViewerQuery is for the routes that show one citizen's data, where a backend
// says who will see the answer. It is exported as CitizenPath is.
type ViewerQuery struct {
	Viewer string `query:"viewer" doc:"staff, when it is not the citizen who will see it: the look is then in the audit log, and opened_at is left alone."`
}

// asker returns the request's actor, as an onlooker if the query says so.
func (q ViewerQuery) asker(ctx context.Context) (actor.Actor, error) {
	switch strings.ToLower(strings.TrimSpace(q.Viewer)) {
	case "staff":
		return actorOf(ctx).AsOnlooker(), nil
	case "", "citizen":
		return actorOf(ctx), nil
	}
	// A typo must not record that the citizen opened a notice.
	return actor.Actor{}, fault.InvalidField("viewer", "must be staff or citizen")
}

// ViewedCitizen is the {c} of a route that takes a viewer.
type ViewedCitizen struct {
	CitizenPath
	ViewerQuery
}

// parties returns who is asking, and about whom.
func (in ViewedCitizen) parties(ctx context.Context, s *Server) (by actor.Actor, c citizen.Citizen, err error) {
	if by, err = in.asker(ctx); err == nil {
		c, err = s.Citizens.Find(ctx, in.C)
	}
	return by, c, err
}

type viewedItem struct {
	ViewedCitizen
	ID string `path:"id"`
}
