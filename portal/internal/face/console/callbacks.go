package console

import (
	"errors"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
)

var callbackFilters = []filter{
	{"", "Todos"}, {string(intake.Invalid), "Inválidos"}, {string(intake.Pending), "Pendientes"},
	{string(intake.Applied), "Aplicados"}, {string(intake.Duplicate), "Duplicados"}, {string(intake.Ignored), "Ignorados"}, {string(intake.Dismissed), "Descartados"},
}

type callbackList struct {
	view.List[intake.Callback]
	Filters filters
	Outcome outcome
}

func (s *server) callbacks(v *view.Visit) error {
	status := v.Query("estado")
	list, err := s.Intake.List(v.R.Context(), v.Actor, status, v.PageRequest())
	if err != nil {
		return err
	}
	data := callbackList{view.Paged(v, list, "estado"), filters{callbackFilters, status}, outcomeOf(v)}
	return v.Show(view.Page{Template: "callbacks", Title: "Callbacks", Data: data})
}

func (s *server) replay(v *view.Visit) error {
	_, err := s.Intake.Replay(v.R.Context(), v.Actor, v.Param("id"))
	return s.done(v, callbacksPath, "reprocesado", err)
}

type callbackPage struct {
	intake.Detail
	Outcome outcome
}

func (s *server) callback(v *view.Visit) error { return s.showCallback(v, outcomeOf(v)) }

func (s *server) showCallback(v *view.Visit, o outcome) error {
	detail, err := s.Intake.Get(v.R.Context(), v.Actor, v.Param("id"))
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "callback", Title: "Callback", Status: o.status, Data: callbackPage{detail, o}})
}

func (s *server) dismissCallback(v *view.Visit) error {
	c, err := s.Intake.Dismiss(v.R.Context(), v.Actor, v.Param("id"))
	if errors.Is(err, intake.ErrNotInvalid) {
		return s.showCallback(v, outcome{
			Problems: []string{"Este callback no figura como inválido, así que no hay nada que descartar."},
			Detail:   err.Error(), status: http.StatusConflict,
		})
	}
	return s.done(v, callbacksPath+"/"+c.ID, "descartado", err)
}

// dismissRefusals takes in "hasta" the last refusal that the page showed, so
// that an old page dismisses no newer one.
func (s *server) dismissRefusals(v *view.Visit) error {
	var until time.Time
	if shown := v.R.PostFormValue("hasta"); shown != "" && until.UnmarshalText([]byte(shown)) != nil {
		return fault.InvalidField("hasta", "is not a time")
	}
	return s.done(v, homePath, "firmas", s.Intake.DismissRefusals(v.R.Context(), v.Actor, until))
}
