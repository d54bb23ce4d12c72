package pages

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

type handler func(*view.Visit, citizen.Citizen) error

// public serves anyone. With no session, h gets a citizen with no ID.
func (s *server) public(h handler) http.HandlerFunc {
	return s.pages.Handle(func(v *view.Visit) error {
		who, err := s.Sessions.Visitor(v.R.Context(), s.session.Read(v.R))
		c := who.Citizen
		if err == nil {
			v.Actor = who.Actor
			v.Frame.Nav, v.Frame.SignOut, v.Frame.Who = sections, "/salir", cmp.Or(c.FullName, citizen.FormatCUIL(c.CountryID))
		} else if !errors.Is(err, session.ErrNoSession) {
			return err
		}
		return h(v, c)
	})
}

// private serves a citizen, and has anyone else sign in first.
func (s *server) private(h handler) http.HandlerFunc {
	return s.public(func(v *view.Visit, c citizen.Citizen) error {
		switch {
		case c.ID != "":
			return h(v, c)
		case v.R.Method == http.MethodPost:
			return s.sessionEnded(v)
		}
		return s.sendToSignIn(v, s.Site.Href(v.R.URL.RequestURI()))
	})
}

// own is private for the pages of the signed-in person's own account, whomever they are acting for.
func (s *server) own(h handler) http.HandlerFunc { return s.private(h) }
