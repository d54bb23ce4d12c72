package pages

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

// forField is the field that the layout's "for" template adds to a form.
const forField = "por"

// subject returns the citizen that id names, and who as they act for them. An
// empty id names who. With no mandate in force it returns fault.ErrNotFound.
func (s *server) subject(v *view.Visit, who session.Visitor, id string) (citizen.Citizen, actor.Actor, error) {
	if id == "" || slices.Contains(who.IDs, id) {
		return who.Citizen, who.Actor, nil
	}
	c, err := s.Citizens.Find(v.R.Context(), id)
	if err != nil {
		return c, actor.Actor{}, err
	}
	as, err := s.Mandates.Represent(v.R.Context(), who.Actor, who.Citizen, c)
	return c, as, err
}

// subjectOfRequest returns the ID of the citizen whom a request is about.
//
// That is the session's choice, unless the path names a notice or a filing that
// the visitor may read. It is then its owner, and the session's choice follows. So
// a link in a mail, or a button in an old tab, acts for the person that it showed.
func (s *server) subjectOfRequest(v *view.Visit, who session.Visitor) (id string, byPath bool, err error) {
	ctx := v.R.Context()
	var owner string
	switch route := chi.RouteContext(ctx).RoutePattern(); {
	case strings.HasPrefix(route, inboxPath+"/{id}"):
		owner, err = s.Notices.Owner(ctx, v.Param("id"))
	case strings.HasPrefix(route, filingsPath+"/{id}"):
		owner, err = s.Filings.Owner(ctx, v.Param("id"))
	default:
		return who.ActingFor, false, nil
	}
	if err == nil {
		_, _, err = s.subject(v, who, owner)
	}
	switch {
	case errors.Is(err, fault.ErrNotFound): // the page will find no such thing
		return who.ActingFor, true, nil
	case err != nil:
		return "", true, err
	case speculative(v.R):
		return owner, true, nil
	}
	return owner, true, s.actFor(v, who, owner)
}

// actFor stores the session's choice, if it is a new one.
func (s *server) actFor(v *view.Visit, who session.Visitor, id string) error {
	if slices.Contains(who.IDs, id) {
		id = ""
	}
	if id == who.ActingFor {
		return nil
	}
	return s.Sessions.ActFor(v.R.Context(), s.session.Read(v.R), id)
}

func actingFor(subject citizen.Citizen) *view.Acting {
	return &view.Acting{Name: subject.FullName, CountryID: citizen.Labelled(subject.CountryID), Change: clientsPath}
}

// shownFor reports whether the form that was sent came from a page about c.
func shownFor(v *view.Visit, c citizen.Citizen) bool {
	return slices.Contains(c.IDs, v.R.PostFormValue(forField))
}

// ifShownFor refuses a form that was shown for someone else, such as one in a tab
// that the computer's last user left open.
func ifShownFor(h handler) handler {
	return func(v *view.Visit, c citizen.Citizen) error {
		if !shownFor(v, c) {
			return personChanged(v)
		}
		return h(v, c)
	}
}

func personChanged(v *view.Visit) error {
	return v.Say(http.StatusConflict, view.Message{
		Title:  "Este formulario era de otra persona",
		Text:   "Desde que lo abriste cambió la persona por la que actuás, o la que ingresó. No hicimos ningún cambio.",
		Action: view.Link{Path: "/", Text: "Ir al inicio"},
	})
}

// mandateEnded tells a representative so, and leaves them acting for themselves.
func (s *server) mandateEnded(v *view.Visit) error {
	if err := s.Sessions.ActFor(v.R.Context(), s.session.Read(v.R), ""); err != nil {
		return err
	}
	v.Frame.Acting = nil
	return v.Say(http.StatusForbidden, view.Message{
		Title:  "Ya no podés actuar por esta persona",
		Text:   "La autorización venció o fue revocada, así que no hicimos lo que pediste. Desde ahora ves solo lo tuyo.",
		Action: view.Link{Path: inboxPath, Text: "Ver mis notificaciones"},
		Back:   view.Link{Path: clientsPath, Text: "Ver a quiénes represento"},
	})
}
