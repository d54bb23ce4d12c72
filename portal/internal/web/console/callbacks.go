package console

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/web/view"
)

var callbackFilters = []filter{
	{"", "Todos"}, {intake.Invalid, "Inválidos"}, {intake.Pending, "Pendientes"},
	{intake.Applied, "Aplicados"}, {intake.Duplicate, "Duplicados"}, {intake.Ignored, "Ignorados"},
}

type callbackList struct {
	view.List[intake.Callback]
	Filters filters
	Outcome outcome
}

func (s *server) callbacks(v *view.Visit) error {
	status := v.Query("estado")
	list, err := s.Intake.List(v.R.Context(), status, v.PageRequest())
	if err != nil {
		return err
	}
	data := callbackList{view.Paged(v, list, "estado"), filters{callbackFilters, status}, outcomeOf(v)}
	return v.Show(view.Page{Template: "callbacks", Title: "Callbacks", Data: data})
}

func (s *server) replay(v *view.Visit) error {
	_, err := s.Intake.Replay(v.R.Context(), v.Param("id"))
	return s.done(v, callbacksPath, "reprocesado", err)
}
