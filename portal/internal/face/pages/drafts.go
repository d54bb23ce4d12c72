package pages

import (
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/form"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

const draftsPath = "/tramites/borradores"

func (s *server) draftRoutes(router chi.Router) error {
	forms, err := form.New(form.Config{
		Site: s.Site, Submissions: s.Submissions, Path: draftsPath,
		List:  func(citizen.Citizen) view.Link { return view.Link{Path: "/tramites", Text: "Volver a Trámites"} },
		Filed: func(_ citizen.Citizen, id string) string { return "/tramites/" + id + "?enviado" },
	})
	if err != nil {
		return err
	}
	forms.Routes(router, s.ofDraft, func(h func(*view.Visit) error) http.HandlerFunc { return s.ofStep(forms, h) })
	router.Post("/tramites/iniciar/{slug}", s.visit(func(v *view.Visit, who session.Visitor) error { return s.startDraft(forms, v, who) }))
	router.Post("/tramites/{id}/corregir", s.private(func(v *view.Visit, c citizen.Citizen) error { return forms.Correct(v, c, v.Param("id")) }))
	view.Get(router, inboxPath+"/{id}/responder", s.private(func(v *view.Visit, c citizen.Citizen) error {
		return forms.Choose(v, c, v.Param("id"), view.Link{Path: inboxPath + "/" + v.Param("id"), Text: "Volver a la notificación"})
	}))
	router.Post(inboxPath+"/{id}/responder", s.private(func(v *view.Visit, c citizen.Citizen) error { return forms.StartChosen(v, c, v.Param("id")) }))
	return nil
}

// startDraft takes the button of a procedure's page. That page is public, so its
// form may name nobody, which will do only for someone who acts for themselves.
func (s *server) startDraft(forms *form.Pages, v *view.Visit, who session.Visitor) error {
	if who.ID == "" {
		signIn := withNext(signInPath, s.Site.Href(v.R.URL.EscapedPath()))
		v.GoOnTo(s.Site.Href(signIn))
		return v.Say(http.StatusUnauthorized, view.Message{
			Title: "Ingresá para empezar", Text: "Después volvés a este trámite.", Action: view.Link{Path: signIn, Text: "Ingresar"},
		})
	}
	subject, err := s.actAs(v, who, who.ActingFor)
	switch {
	case errors.Is(err, fault.ErrNotFound):
		return s.mandateEnded(v)
	case err != nil:
		return err
	case !shownFor(v, subject) && (v.R.PostFormValue(forField) != "" || subject.ID != who.ID):
		return personChanged(v)
	}
	return forms.Start(v, subject, v.Param("slug"), "")
}

// actAs makes v's actor who, acting for the citizen that id names.
func (s *server) actAs(v *view.Visit, who session.Visitor, id string) (citizen.Citizen, error) {
	subject, as, err := s.subject(v, who, id)
	if v.Actor = as; err == nil && subject.ID != who.ID {
		v.Frame.Acting = actingFor(subject)
	}
	return subject, err
}

// actOnDraft makes v's actor who, acting for the subject of the path's draft.
func (s *server) actOnDraft(v *view.Visit, who session.Visitor) (citizen.Citizen, error) {
	id, err := s.Submissions.Subject(v.R.Context(), v.Param("draft"))
	if err != nil {
		return citizen.Citizen{}, err
	}
	return s.actAs(v, who, id)
}

// ofDraft serves a draft's pages. As with a notice, the path says for whom the
// visitor acts and the session follows, so an old tab acts for the person it showed.
func (s *server) ofDraft(h func(*view.Visit) error) http.HandlerFunc {
	return s.signedIn(func(v *view.Visit, who session.Visitor) error { return s.onDraft(v, who, h) })
}

func (s *server) onDraft(v *view.Visit, who session.Visitor, h func(*view.Visit) error) error {
	subject, err := s.actOnDraft(v, who)
	if errors.Is(err, fault.ErrNotFound) {
		return form.Gone(v)
	}
	if err == nil && !speculative(v.R) {
		err = s.actFor(v, who, subject.ID)
	}
	if err != nil {
		return err
	}
	return h(v)
}

// ofStep is ofDraft for a step's form, which is kept even if the session ran out while it was open.
func (s *server) ofStep(forms *form.Pages, h func(*view.Visit) error) http.HandlerFunc {
	return s.visit(func(v *view.Visit, who session.Visitor) error {
		if who.ID != "" {
			return s.onDraft(v, who, h)
		}
		text := "Guardamos lo que completaste. Ingresá de nuevo para seguir donde estabas."
		if kept, err := s.keepLapsed(forms, v); err != nil && !errors.As(err, new(*fault.Error)) {
			return err
		} else if !kept {
			text = "No pudimos guardar todo este paso, pero los anteriores siguen en tu borrador. Ingresá de nuevo para seguir."
		}
		v.Frame.Acting = nil
		return v.Say(http.StatusUnauthorized, view.Message{
			Title: "Tu sesión terminó", Text: text,
			Action: view.Link{Path: withNext(signInPath, s.Site.Href(v.R.URL.RequestURI())), Text: "Ingresar de nuevo"},
		})
	})
}

func (s *server) keepLapsed(forms *form.Pages, v *view.Visit) (kept bool, err error) {
	who, err := s.Sessions.Lapsed(v.R.Context(), s.session.Read(v.R))
	if err == nil {
		_, err = s.actOnDraft(v, who)
	}
	if err != nil {
		return false, err
	}
	return forms.Keep(v)
}

func (s *server) draftList(v *view.Visit, c citizen.Citizen) (form.DraftList, error) {
	items, err := s.Submissions.Unsent(v.R.Context(), v.Actor, c)
	return form.DraftList{Path: draftsPath, Items: items}, err
}
