package pages

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

// handler is given the citizen whom its page is about. Who is asking is the visit's Actor.
type handler func(*view.Visit, citizen.Citizen) error

// visit finds who is signed in, if anyone, and puts them in the page's frame.
func (s *server) visit(h func(*view.Visit, session.Visitor) error) http.HandlerFunc {
	return s.pages.Handle(func(v *view.Visit) error {
		who, err := s.Sessions.Visitor(v.R.Context(), s.session.Read(v.R))
		if errors.Is(err, session.ErrNoSession) {
			return h(v, who)
		} else if err != nil {
			return err
		}
		v.Actor = who.Actor
		v.Frame.Nav, v.Frame.SignOut, v.Frame.Account = sections, "/salir", "/cuenta"
		v.Frame.Who = cmp.Or(who.FullName, citizen.FormatCUIL(who.CountryID))
		if represents, err := s.Mandates.HoldsAny(v.R.Context(), who.Citizen); err != nil {
			return err
		} else if represents {
			v.Frame.Nav = append(slices.Clip(sections), view.Link{Path: clientsPath, Text: "Representados"})
		}
		return h(v, who)
	})
}

// signedIn is visit that has anyone with no session sign in first.
func (s *server) signedIn(h func(*view.Visit, session.Visitor) error) http.HandlerFunc {
	return s.visit(func(v *view.Visit, who session.Visitor) error {
		switch {
		case who.ID != "":
			return h(v, who)
		case v.R.Method == http.MethodPost:
			return s.sessionEnded(v)
		}
		return s.sendToSignIn(v, s.Site.Href(v.R.URL.RequestURI()))
	})
}

// public serves anyone. With no session, h gets a citizen with no ID.
func (s *server) public(h handler) http.HandlerFunc { return s.visit(s.asSelf(h)) }

// own serves the signed-in person's own account, whomever they are acting for.
func (s *server) own(h handler) http.HandlerFunc { return s.signedIn(s.asSelf(h)) }

func (s *server) asSelf(h handler) func(*view.Visit, session.Visitor) error {
	return func(v *view.Visit, who session.Visitor) error {
		if who.ActingFor != "" {
			switch subject, _, err := s.subject(v, who, who.ActingFor); {
			case err == nil:
				v.Frame.Acting = actingFor(subject)
				v.Frame.Acting.Elsewhere = true
			case !errors.Is(err, fault.ErrNotFound):
				return err
			}
		}
		return h(v, who.Citizen)
	}
}

// private serves the citizen for whom the signed-in person is acting: themselves,
// unless they have chosen a client. Its forms need the layout's "for" template,
// but for those of one notice or filing.
func (s *server) private(h handler) http.HandlerFunc {
	return s.signedIn(func(v *view.Visit, who session.Visitor) error {
		subjectID, byPath, err := s.subjectOfRequest(v, who)
		if err != nil {
			return err
		}
		subject, as, err := s.subject(v, who, subjectID)
		if errors.Is(err, fault.ErrNotFound) {
			return s.mandateEnded(v)
		} else if err != nil {
			return err
		}
		if v.Actor = as; subject.ID != who.ID {
			v.Frame.Acting = actingFor(subject)
		}
		if v.R.Method == http.MethodPost && !byPath && !shownFor(v, subject) {
			return personChanged(v)
		}
		return h(v, subject)
	})
}
