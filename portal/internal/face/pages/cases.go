package pages

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

func blockedText(v *view.Visit) string {
	if represented(v) {
		return "El municipio suspendió el acceso de la persona a la que representás. Para recuperarlo, tiene que acercarse o comunicarse con el municipio."
	}
	return "El municipio suspendió el acceso de tu cuenta. Para recuperarlo, acercate o comunicate con el municipio y tené a mano tu DNI."
}

type casePage struct {
	gdiclient.Case
	// Notices is the path of the citizen's notices in the case, if they have any.
	Notices string
	// ifOpened are the dates that opening a notified document today would bring forward, by its ID.
	ifOpened map[string]string
}

// IfOpened words the dates that opening a document would give, if it would bring any forward.
func (p casePage) IfOpened(documentID string) string { return p.ifOpened[gdiid.Clean(documentID)] }

func (s *server) cases(v *view.Visit, c citizen.Citizen) error {
	all, err := s.Citizens.ListCases(v.R.Context(), v.Actor, c)
	if err != nil {
		return casesFailed(v, err)
	}
	list, err := page.Cut(v.PageRequest(), all, func(c gdiclient.Case) string { return c.CaseID })
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "cases", Title: "Expedientes", Data: view.Paged(v, list)})
}

func (s *server) oneCase(v *view.Visit, c citizen.Citizen) error {
	found, err := s.Citizens.ViewCase(v.R.Context(), v.Actor, c, v.Param("id"))
	if err != nil {
		return casesFailed(v, err)
	}
	notices, err := s.Notices.InCase(v.R.Context(), v.Actor, c, found.CaseID)
	if err != nil {
		return err
	}
	data, reader := casePage{Case: found, ifOpened: map[string]string{}}, s.reader(v)
	for _, n := range notices {
		data.ifOpened[n.Document.ID] = reader.Supposing(n.IfOpened(reader.Today))
	}
	if len(notices) > 0 {
		data.Notices = inboxPath + "?" + url.Values{caseParam: {found.CaseID}}.Encode()
	}
	return v.Show(view.Page{Template: "case", Title: "Expediente", Data: data})
}

func casesFailed(v *view.Visit, err error) error {
	back := view.Link{Path: inboxPath, Text: "Ver mis notificaciones"}
	if v.Unavailable(err) {
		return v.Say(http.StatusServiceUnavailable, view.Message{
			Title: "No podemos mostrar tus expedientes ahora", Action: v.Again(), Back: back,
			Text: "El sistema de expedientes del municipio está demorado. Probá de nuevo en un minuto. Mientras tanto, podés ver tus notificaciones y tus trámites.",
		})
	}
	if errors.Is(err, fault.ErrNotFound) {
		return v.Say(http.StatusNotFound, view.Message{
			Title: "No encontramos este expediente", Action: view.Link{Path: "/expedientes", Text: "Ver mis expedientes"},
			Text: "Puede que la dirección esté incompleta o que el municipio ya no lo comparta con vos. Si lo necesitás, consultá en el municipio.",
		})
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Status == http.StatusForbidden {
		return v.Say(http.StatusForbidden, view.Message{Title: "Tu cuenta no puede consultar expedientes", Text: blockedText(v), Back: back})
	}
	return err
}

func caseBadge(status gdiclient.CaseStatus) view.Badge {
	switch status {
	case gdiclient.CaseActive:
		return view.Badge{Text: "En curso", Tone: view.Busy}
	case gdiclient.CaseArchived:
		return view.Badge{Text: "Archivado"}
	case gdiclient.CaseCreating, gdiclient.CaseInactive:
		return view.Badge{Text: "En preparación"}
	}
	return view.Badge{Text: "Sin estado informado"}
}
