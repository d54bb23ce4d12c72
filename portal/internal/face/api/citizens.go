package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// CitizenPath is the {c} of a route. It is exported only because huma skips
// embedded types that are not.
type CitizenPath struct {
	C string `path:"c" doc:"GDI's UUID for the citizen, their CUIL however it is typed, or an event's citizen_id."`
}

type citizenPage struct {
	CitizenPath
	page.Request
}

type citizenItem struct {
	CitizenPath
	ID string `path:"id"`
}

// owned is the handler for one thing of a citizen's.
func owned[T any](s *Server, get func(context.Context, citizen.Citizen, string) (T, error)) func(context.Context, *citizenItem) (T, error) {
	return func(ctx context.Context, in *citizenItem) (item T, err error) {
		c, err := s.Citizens.Find(ctx, in.C)
		if err != nil {
			return item, err
		}
		return get(ctx, c, in.ID)
	}
}

type citizenRecord struct {
	ID         *string            `json:"id" doc:"GDI's UUID; null until known."`
	CountryID  *string            `json:"country_id" doc:"The CUIL, as eleven digits."`
	CitizenID  string             `json:"citizen_id" doc:"The portal's own ID, as in events."`
	FullName   *string            `json:"full_name"`
	Email      *string            `json:"email"`
	Estado     *string            `json:"estado" doc:"As last heard from GDI or, while that is pending, as it will be told."`
	SyncStatus citizen.SyncStatus `json:"sync_status" doc:"pending, synced or failed: whether GDI has the last update."`
	SyncError  *string            `json:"sync_error" doc:"Why it has not."`
}

func citizenRecordOf(c citizen.Citizen) citizenRecord {
	return citizenRecord{
		ID: store.Null(c.GDIID), CountryID: store.Null(c.CountryID), CitizenID: c.ID,
		FullName: store.Null(c.FullName), Email: store.Null(c.Email), Estado: store.Null(c.Estado),
		SyncStatus: c.SyncStatus, SyncError: store.Null(c.SyncError),
	}
}

func recordOf(c citizen.Citizen, err error) (citizenRecord, error) { return citizenRecordOf(c), err }

type citizenUpdate struct {
	FullName *string `json:"full_name,omitempty" nullable:"true" doc:"At most 100 characters. Needed to register someone new to GDI."`
	Email    *string `json:"email,omitempty" nullable:"true" doc:"Where to say that notices are waiting. Never sent to GDI. Empty removes it."`
	Estado   *string `json:"estado,omitempty" nullable:"true" doc:"pendiente (may read), validado (may also file) or bloqueado. Left out, GDI's stands."`
}

type putCitizen struct {
	CitizenPath
	Body citizenUpdate
}

// caseItem is GDI's case, with the id and number that cases have elsewhere in this API.
type caseItem struct {
	ID     string `json:"id" doc:"The same as case_id."`
	Number string `json:"number" doc:"The same as case_number."`
	gdiclient.Case
}

func caseItemOf(c gdiclient.Case) caseItem { return caseItem{c.CaseID, c.CaseNumber, c} }

func (s *Server) citizenRoutes(api group) {
	route(api, "get-citizen", "GET /citizens/{c}", "Get what the portal knows of a citizen",
		func(ctx context.Context, in *CitizenPath) (citizenRecord, error) {
			return recordOf(s.Citizens.View(ctx, actorOf(ctx), in.C))
		})
	route(api, "put-citizen", "PUT /citizens/{c}", "Register or update a citizen; GDI is told in the background",
		func(ctx context.Context, in *putCitizen) (citizenRecord, error) {
			return recordOf(s.Citizens.Update(ctx, actorOf(ctx), in.C, citizen.Update(in.Body)))
		})
	route(api, "list-cases", "GET /citizens/{c}/cases", "List the cases that GDI shares with a citizen",
		func(ctx context.Context, in *citizenPage) (page.List[caseItem], error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return page.List[caseItem]{}, err
			}
			cases, err := s.Citizens.ListCases(ctx, actorOf(ctx), c)
			if err != nil {
				return page.List[caseItem]{}, err
			}
			items := make([]caseItem, len(cases))
			for i, one := range cases {
				items[i] = caseItemOf(one)
			}
			return page.Cut(in.Request, items, func(c caseItem) string { return c.ID })
		})
	route(api, "get-case", "GET /citizens/{c}/cases/{id}", "Get a case with its documents",
		owned(s, func(ctx context.Context, c citizen.Citizen, id string) (caseItem, error) {
			found, err := s.Citizens.ViewCase(ctx, actorOf(ctx), c, id)
			return caseItemOf(found), err
		}))
}
