package pages

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

const catalogPath = "/tramites/iniciar"

func (s *server) catalogRoutes(router chi.Router) {
	view.Get(router, catalogPath, s.browsing(s.catalog))
	view.Get(router, catalogPath+"/{slug}", s.browsing(s.aboutProcedure))
}

// browsing serves anyone. With a session, h gets the citizen who is being acted for.
func (s *server) browsing(h handler) http.HandlerFunc {
	return s.visit(func(v *view.Visit, who session.Visitor) error {
		if who.ID == "" || who.ActingFor == "" {
			return h(v, who.Citizen)
		}
		subject, _, err := s.subject(v, who, who.ActingFor)
		if errors.Is(err, fault.ErrNotFound) {
			return s.mandateEnded(v)
		} else if err != nil {
			return err
		}
		v.Frame.Acting = actingFor(subject)
		return h(v, subject)
	})
}

type catalogPage struct {
	Query      string
	Categories []catalogCategory
}

type catalogCategory struct {
	Name    string
	Entries []catalogEntry
}

type catalogEntry struct{ Slug, Title, Opening string }

func (s *server) catalog(v *view.Visit, _ citizen.Citizen) error {
	data := catalogPage{Query: v.Query("q")}
	found, err := s.Procedures.Search(v.R.Context(), data.Query)
	if err != nil {
		return err
	}
	for _, p := range found {
		if !p.Standalone() {
			continue
		}
		name := cmp.Or(p.Category, "Otros trámites")
		if n := len(data.Categories); n == 0 || fold.Text(data.Categories[n-1].Name) != fold.Text(name) {
			data.Categories = append(data.Categories, catalogCategory{Name: name})
		}
		last := &data.Categories[len(data.Categories)-1]
		last.Entries = append(last.Entries, catalogEntry{p.Slug, p.Title, view.Opening(p.Summary)})
	}
	return v.Show(view.Page{Template: "catalog", Title: "Iniciar un trámite", Data: data})
}

type aboutProcedurePage struct {
	procedure.Version
	About view.About
	// For is the citizen's ID. With no session it is empty, and SignIn leads back here.
	For, SignIn string
}

func (s *server) aboutProcedure(v *view.Visit, c citizen.Citizen) error {
	p, err := s.Procedures.Published(v.R.Context(), v.Param("slug"))
	if errors.Is(err, fault.ErrNotFound) {
		return v.Say(http.StatusNotFound, view.Message{
			Title: "Este trámite no está disponible", Action: view.Link{Path: catalogPath, Text: "Ver los trámites disponibles"},
			Text: "Puede que el municipio lo haya retirado, o que la dirección esté incompleta. Si ya lo habías empezado, lo encontrás en Trámites.",
		})
	} else if err != nil {
		return err
	}
	signIn := withNext(signInPath, s.Site.Href(catalogPath+"/"+p.Slug))
	return v.Show(view.Page{Template: "catalog-entry", Title: p.Title, Data: aboutProcedurePage{p, view.AboutOf(p), c.ID, signIn}})
}
