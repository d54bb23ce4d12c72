package api

import (
	"context"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/store"
)

type mandateRecord struct {
	ID             string        `json:"id"`
	Subject        mandateParty  `json:"subject"`
	Representative mandateParty  `json:"representative"`
	Scopes         []actor.Power `json:"scopes" nullable:"false"`
	Basis          *string       `json:"basis"`
	CreatedAt      time.Time     `json:"created_at"`
	ExpiresAt      *time.Time    `json:"expires_at"`
	FirstUsedAt    *time.Time    `json:"first_used_at" doc:"Null until the representative has acted on it. Until then, do not show their name to a citizen who typed only a CUIL."`
}

type mandateParty struct {
	CitizenID string  `json:"citizen_id" doc:"The portal's own ID, as in events."`
	ID        *string `json:"id" doc:"GDI's UUID; null until known."`
	CountryID *string `json:"country_id"`
	FullName  *string `json:"full_name"`
}

func mandateOf(m mandate.Mandate) mandateRecord {
	party := func(p mandate.Party) mandateParty {
		return mandateParty{CitizenID: p.ID, ID: store.Null(p.GDIID), CountryID: store.Null(p.CountryID), FullName: store.Null(p.FullName)}
	}
	return mandateRecord{
		ID: m.ID, Subject: party(m.Subject), Representative: party(m.Representative), Scopes: m.Powers,
		Basis: store.Null(m.Basis), CreatedAt: m.CreatedAt, ExpiresAt: m.ExpiresAt, FirstUsedAt: m.FirstUsedAt,
	}
}

type newMandate struct {
	Representative string     `json:"representative" doc:"Named as c is."`
	Scopes         []string   `json:"scopes" doc:"Any of read, acknowledge and file. Each implies read."`
	ExpiresAt      *time.Time `json:"expires_at,omitempty" nullable:"true" doc:"Left out, it lasts until it is revoked."`
	Basis          string     `json:"basis,omitempty" nullable:"true" doc:"The paper that it rests on, in at most 500 characters. Required under /admin."`
}

func (m newMandate) request() mandate.Request {
	return mandate.Request{Representative: m.Representative, Powers: m.Scopes, ExpiresAt: m.ExpiresAt, Basis: m.Basis}
}

type mandateGrant struct {
	CitizenPath
	Body newMandate
}

type mandateLister func(context.Context, actor.Actor, citizen.Citizen, page.Request) (page.List[mandate.Mandate], error)

func (s *Server) listMandates(list mandateLister) func(context.Context, *citizenPage) (page.List[mandateRecord], error) {
	return func(ctx context.Context, in *citizenPage) (page.List[mandateRecord], error) {
		c, err := s.Citizens.Find(ctx, in.C)
		if err != nil {
			return page.List[mandateRecord]{}, err
		}
		mandates, err := list(ctx, actorOf(ctx), c, in.Request)
		return listOf(mandates, mandateOf), err
	}
}

// mandateRoutes serves the backend and, under /admin, the desk. prefix keeps their operations' IDs apart.
func (s *Server) mandateRoutes(api group, prefix string) {
	route(api, prefix+"grant-mandate", "POST /citizens/{c}/mandates", "Let someone act for a citizen; repeating it gives the same mandate",
		func(ctx context.Context, in *mandateGrant) (mandateRecord, error) {
			m, err := s.Mandates.Grant(ctx, actorOf(ctx), in.C, in.Body.request())
			return mandateOf(m), err
		}, withStatus(http.StatusCreated))
	route(api, prefix+"list-mandates", "GET /citizens/{c}/mandates", "List the mandates in force that a citizen has granted", s.listMandates(s.Mandates.GrantedBy))
	route(api, prefix+"list-represented", "GET /citizens/{c}/represents", "List the mandates in force that a citizen holds", s.listMandates(s.Mandates.HeldBy))
	rawRoute(api, prefix+"revoke-mandate", "DELETE /citizens/{c}/mandates/{id}", "Revoke a mandate at once",
		func(ctx context.Context, in *citizenItem) (*struct{}, error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return nil, err
			}
			return nil, s.Mandates.Revoke(ctx, actorOf(ctx), c, in.ID)
		})
}
