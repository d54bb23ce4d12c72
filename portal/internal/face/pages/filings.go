package pages

import (
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/form"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

const filingsPath = "/tramites"

func (s *server) filingRoutes(router chi.Router) {
	view.Get(router, filingsPath, s.private(s.filings))
	view.Get(router, filingsPath+"/{id}", s.private(s.filing))
}

type filingList struct {
	view.List[filing.Filing]
	// Drafts are listed on the first page only.
	Drafts form.DraftList
	// MayStart is whether the visitor may file, and there is a procedure to start.
	MayStart bool
}

func (s *server) filings(v *view.Visit, c citizen.Citizen) error {
	list, err := s.Filings.OfCitizen(v.R.Context(), v.Actor, c, filing.Only{Parents: true}, v.PageRequest())
	if err != nil {
		return err
	}
	data := filingList{List: view.Paged(v, list)}
	if v.Actor.Can(actor.CreateFiling) && data.First == "" {
		if data.Drafts, err = s.draftList(v, c); err != nil {
			return err
		}
		published, err := s.Procedures.Search(v.R.Context(), "")
		if err != nil {
			return err
		}
		data.MayStart = slices.ContainsFunc(published, procedure.Version.Standalone)
	}
	return v.Show(view.Page{Template: "filings", Title: "Trámites", Data: data})
}
