package pages

import (
	"errors"
	"net/http"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

type linkForm struct{ Name, CountryID, Key string }

func (s *server) showLink(v *view.Visit, c citizen.Citizen) error {
	link, err := s.Sessions.OpenLink(v.R.Context(), v.Param("token"))
	switch {
	case err == nil:
		form := linkForm{Name: link.Citizen.FullName, CountryID: citizen.Labelled(link.Citizen.CountryID), Key: link.Key}
		return v.Show(view.Page{Template: "link", Title: "Ingresar", Data: form})
	case !errors.Is(err, session.ErrLinkSpent):
		return err
	case slices.Contains(c.IDs, link.Citizen.ID): // its owner, who is in already
		return v.Continue(landing(link.Next))
	}
	return v.Say(http.StatusGone, view.Message{
		Title:  "Este enlace ya no sirve",
		Text:   "Por tu seguridad, cada enlace de ingreso se usa una sola vez y dura 10 minutos. Ingresá de nuevo para seguir.",
		Action: view.Link{Path: withNext(signInPath, s.Site.Href(landing(link.Next))), Text: "Ingresar de nuevo"},
	})
}

func (s *server) useLink(v *view.Visit, c citizen.Citizen) error {
	in, err := s.Sessions.UseLink(v.R.Context(), v.Param("token"), v.R.PostFormValue("pagina"))
	if errors.Is(err, session.ErrLinkSpent) {
		return s.showLink(v, c)
	} else if err != nil {
		return err
	}
	s.town.hasAsked(v)
	return s.enter(v, in)
}
