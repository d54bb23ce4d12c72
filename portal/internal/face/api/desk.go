package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/desk"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

type citizenSearch struct {
	page.Request
	Text string `query:"q" doc:"Beginnings of words of a name, in any order, case or accents; a DNI; a CUIL; or at least four characters of one of those numbers, a case's or a document's."`
}

type foundCitizens struct {
	page.List[citizenRecord]
	Incomplete bool `json:"incomplete" doc:"True if people may be missing: q is in the numbers of more than 50 notices or filings, and only the newest were taken; or q is a name, and many names have yet to be indexed."`
}

type newCitizen struct {
	CountryID string `json:"country_id" doc:"A CUIL or a CUIT, however it is typed."`
	FullName  string `json:"full_name" doc:"At most 100 characters. If GDI knows them already, its name stands."`
	Email     string `json:"email,omitempty"`
}

type emailCorrection struct {
	Email string `json:"email" doc:"Empty removes it. The old address is told."`
}

type correctEmail struct {
	CitizenPath
	Body emailCorrection
}

type personQuery struct {
	CitizenPath
	Limit               int    `query:"limit" minimum:"1" maximum:"500" default:"50" doc:"Items in each of the two paged lists."`
	NotificationsCursor string `query:"notifications_cursor"`
	FilingsCursor       string `query:"filings_cursor"`
}

type citizenOverview struct {
	Citizen       citizenRecord           `json:"citizen"`
	Unread        int                     `json:"unread"`
	Notifications page.List[notification] `json:"notifications"`
	Filings       page.List[Filing]       `json:"filings"`
	Mandates      []mandateRecord         `json:"mandates" nullable:"false" doc:"Those in force that let others act for them."`
	Represents    []mandateRecord         `json:"represents" nullable:"false" doc:"Those in force that let them act for others."`
}

func (s *Server) deskRoutes(admin group) {
	route(admin, "search-citizens", "GET /citizens", "Find citizens by name or by number",
		func(ctx context.Context, in *citizenSearch) (foundCitizens, error) {
			found, err := s.Desk.Search(ctx, actorOf(ctx), in.Text, in.Request)
			return foundCitizens{listOf(found.List, func(m desk.Match) citizenRecord { return citizenRecordOf(m.Citizen) }), found.Cut || found.Indexing}, err
		})
	route(admin, "register-citizen", "POST /citizens", "Register a person or a company whom the portal does not know",
		func(ctx context.Context, in *struct{ Body newCitizen }) (citizenRecord, error) {
			c, err := s.Citizens.Register(ctx, actorOf(ctx), citizen.Registration(in.Body))
			if refusal, ok := errors.AsType[*fault.Error](err); ok {
				for i := range refusal.Fields { // on every other route, country_id is in the path
					refusal.Fields[i].Name = "body." + refusal.Fields[i].Name
				}
			}
			return recordOf(c, err)
		}, withStatus(http.StatusCreated))
	route(admin, "get-citizen-overview", "GET /citizens/{c}", "Get a citizen with their notices, filings and mandates, in one look",
		func(ctx context.Context, in *personQuery) (citizenOverview, error) {
			p, err := s.Desk.Person(ctx, actorOf(ctx), in.C,
				page.Request{Limit: in.Limit, Cursor: in.NotificationsCursor}, page.Request{Limit: in.Limit, Cursor: in.FilingsCursor})
			return citizenOverview{
				Citizen: citizenRecordOf(p.Citizen), Unread: p.Unread,
				Notifications: listOf(p.Notices, deskNoticeOf), Filings: listOf(p.Filings, filingOf),
				Mandates: each(p.Granted, mandateOf), Represents: each(p.Held, mandateOf),
			}, err
		})
	route(admin, "correct-citizen-email", "PUT /citizens/{c}/email", "Correct a citizen's e-mail address",
		func(ctx context.Context, in *correctEmail) (citizenRecord, error) {
			return recordOf(s.Citizens.SetEmail(ctx, actorOf(ctx), in.C, in.Body.Email))
		})
	route(admin, "validate-citizen", "POST /citizens/{c}/validate", "Validate a citizen, unless they are blocked; GDI is told in the background",
		func(ctx context.Context, in *CitizenPath) (citizenRecord, error) {
			return recordOf(s.Citizens.Validate(ctx, actorOf(ctx), in.C))
		})
}
