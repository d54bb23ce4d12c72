package console

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/form"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

const draftsPath = peoplePath + "/borradores"

// draftRoutes lets the desk file for someone in person.
func (s *server) draftRoutes() error {
	person := func(c citizen.Citizen) view.Link {
		return view.Link{Path: peoplePath + "/" + c.ID, Text: "Volver a la persona"}
	}
	forms, err := form.New(form.Config{
		Site: s.Site, Submissions: s.Submissions, Path: draftsPath, Desk: true, List: person,
		Filed: func(c citizen.Citizen, _ string) string { return person(c).Path + "?hecho=presentado" },
	})
	if err != nil {
		return err
	}
	forms.Routes(s.router, s.private, s.private)

	// With a notice's ID in the query, it is a reply to that notice.
	const startPath, noticeParam = peoplePath + "/{citizen}/presentar", "notificacion"
	s.get(startPath, func(v *view.Visit) error {
		if err := v.Actor.May(actor.EditDraft); err != nil { // before the look at the person is put on record
			return err
		}
		c, err := s.Citizens.View(v.R.Context(), v.Actor, v.Param("citizen"))
		if err != nil {
			return err
		}
		return forms.Choose(v, c, v.Query(noticeParam), person(c))
	})
	s.post(startPath, func(v *view.Visit) error {
		c, err := s.Citizens.Find(v.R.Context(), v.Param("citizen"))
		if err != nil {
			return err
		}
		return forms.StartChosen(v, c, v.Query(noticeParam))
	})
	return nil
}
