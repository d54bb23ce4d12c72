package pages

import (
	"errors"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
)

// mandateForm is the form that grants a mandate.
type mandateForm struct {
	view.Form
	// For is the ID of the citizen who is shown it.
	For string
}

// Optional returns the powers that may be added to reading.
func (mandateForm) Optional() []powerWord { return powerWords[1:] }

type mandateReview struct {
	mandateForm
	Can     []powerWord
	LastDay *time.Time
}

var mandateAdvice = view.Advice{
	"representative":                     "Revisá el CUIL o CUIT: le falta un número o tiene alguno equivocado. El DNI solo no alcanza.",
	"representative." + mandate.CodeSelf: "Ese es tu propio CUIL. Escribí el de la persona que va a actuar por vos.",
	"expires_at":                         "Escribí el día, el mes y el año, como 31/12/2030, o dejalo vacío.",
	"expires_at." + mandate.CodePast:     "Esa fecha ya pasó. Escribí la de hoy o una posterior, o dejalo vacío.",
}

// grantMandate shows a form back for review, and grants it once that is confirmed.
func (s *server) grantMandate(v *view.Visit, c citizen.Citizen) error {
	if !shownFor(v, c) {
		return personChanged(v)
	}
	form := mandateForm{Form: v.Typed(), For: c.ID}
	request := mandate.Request{Representative: form.Value("representative")}
	review := mandateReview{mandateForm: form}
	for _, w := range powerWords {
		if w.Power == actor.PowerRead || form.Has("scopes", string(w.Power)) {
			request.Powers, review.Can = append(request.Powers, string(w.Power)), append(review.Can, w)
		}
	}
	days, dateErr := period.Parse("", form.Value("expires_at"), s.Site.Zone())
	if !days.Until.IsZero() {
		request.ExpiresAt = &days.Until
	}
	err := s.Mandates.Check(v.R.Context(), v.Actor, c.ID, request)
	switch {
	case errors.Is(err, mandate.ErrTooMany):
		return v.Say(http.StatusTooManyRequests, view.Message{
			Title: "Ya diste muchas autorizaciones hoy", Action: view.Link{Path: mandatesPath, Text: "Ver mis representantes"},
			Text: "Por seguridad, no podés dar más por ahora. Fijate cuáles quedaron registradas. Si falta alguna, probá mañana o pedila en el municipio.",
		})
	case err != nil && !form.Refused(err, mandateAdvice):
		return err
	case dateErr != nil:
		form.Refused(fault.InvalidField("expires_at", "is not a date"), mandateAdvice)
	}
	switch step := form.Value("paso"); {
	case form.Status != 0, step == "corregir":
		return s.showMandates(v, c, form)
	case step != "confirmar":
		review.LastDay = lastMoment(request.ExpiresAt)
		return v.Show(view.Page{Template: "mandate-review", Title: "Confirmá la autorización", Data: review})
	}
	m, err := s.Mandates.Grant(v.R.Context(), v.Actor, c.ID, request)
	if err == nil {
		s.Site.Redirect(v.W, mandatesPath+"?"+grantedParam+"="+m.ID)
	}
	return err
}
