package console

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/privacy"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

func (s *server) privacyRoutes() {
	const person = peoplePath + "/{citizen}"
	s.get(person+"/exportar", s.exportCitizen)
	s.get(person+"/suprimir", func(v *view.Visit) error { return s.showErasure(v, view.Form{}) })
	s.post(person+"/suprimir", s.eraseCitizen)
}

func (s *server) exportCitizen(v *view.Visit) error {
	export, err := s.Privacy.Export(v.R.Context(), v.Actor, v.Param("citizen"))
	if err == nil {
		export.ServeHTTP(v.W, v.R)
	}
	return err
}

type erasurePage struct {
	citizen.Citizen
	Form view.Form
}

func (s *server) showErasure(v *view.Visit, form view.Form) error {
	c, err := s.Privacy.ToErase(v.R.Context(), v.Actor, v.Param("citizen"))
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "erase", Title: "Suprimir datos personales", Status: form.Status, Data: erasurePage{c, form}})
}

var erasureAdvice = view.Advice{
	"reason":  "Escribí el motivo, en hasta 1000 caracteres.",
	"confirm": "Marcá la casilla para confirmar.",
}

// erasureReport is an erasure with what it kept sorted by why.
type erasureReport struct {
	CitizenID             string
	Erased, Kept, Waiting []privacy.Item
}

func (s *server) eraseCitizen(v *view.Visit) error {
	form := v.Typed()
	form.Refused(privacy.CheckReason(form.Value("reason")), erasureAdvice)
	if !form.Has("confirm", "true") {
		form.Refused(fault.InvalidField("confirm", "is not ticked"), erasureAdvice)
	}
	if form.Status != 0 {
		return s.showErasure(v, form)
	}
	e, err := s.Privacy.Erase(v.R.Context(), v.Actor, v.Param("citizen"), form.Value("reason"))
	if err != nil {
		return err
	}
	report := erasureReport{CitizenID: v.Param("citizen"), Erased: e.Erased}
	for _, item := range e.Kept {
		if item.Why == privacy.UnderWay {
			report.Waiting = append(report.Waiting, item)
		} else {
			report.Kept = append(report.Kept, item)
		}
	}
	return v.Show(view.Page{Template: "erased", Title: "Resultado de la supresión", Data: report})
}
