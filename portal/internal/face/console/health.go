package console

import (
	"net/http"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
)

type health struct {
	status.Report
	Shown   []shownConcern
	Outcome outcome
}

// Concern returns the report's concern of one kind, or nil.
func (h health) Concern(code status.Code) *status.Concern {
	if i := slices.IndexFunc(h.Concerns, func(c status.Concern) bool { return c.Code == code }); i >= 0 {
		return &h.Concerns[i]
	}
	return nil
}

func (s *server) health(v *view.Visit) error {
	report, err := s.Status.Read(v.R.Context(), v.Actor)
	if err != nil {
		return err
	}
	data := health{Report: report, Outcome: outcomeOf(v)}
	for _, c := range report.Concerns {
		data.Shown = append(data.Shown, show(c, s.Now()))
	}
	return v.Show(view.Page{Template: "health", Title: "Estado", Data: data})
}

func (s *server) dismissGaps(v *view.Visit) error {
	until, err := time.Parse(time.RFC3339, v.R.PostFormValue("until"))
	if err != nil {
		return fault.InvalidField("until", "must be a time")
	}
	return s.done(v, homePath, "cortes", s.Intake.DismissGaps(v.R.Context(), v.Actor, until))
}

func (s *server) sandbox(v *view.Visit) error {
	result, err := s.Intake.Sandbox(v.R.Context(), v.Actor)
	if v.Unavailable(err) {
		return v.Say(http.StatusServiceUnavailable, view.Message{
			Title: "No se pudo hacer la prueba", Action: view.Link{Path: homePath, Text: "Volver al estado"},
			Text: "GDI tardó demasiado o se agotó el cupo de pedidos. Probá de nuevo en un minuto.",
		})
	} else if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "sandbox", Title: "Prueba de conexión", Data: result})
}
