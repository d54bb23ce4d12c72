package pages

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
)

// mandateForm is what was typed to grant a mandate.
type mandateForm struct {
	// For is the ID of the citizen who was shown the form.
	For, CUIL, Until string
	Powers           []actor.Power
	// Errors are by the input's name.
	Errors map[string]string
}

// Optional returns the powers that may be added to reading.
func (mandateForm) Optional() []powerWord { return powerWords[1:] }

// Has reports whether a power was ticked.
func (f mandateForm) Has(p actor.Power) bool { return slices.Contains(f.Powers, p) }

type mandateReview struct {
	mandateForm
	Can     []powerWord
	LastDay *time.Time
}

var mandateFaults = map[string]struct{ input, text string }{
	mandate.CodeNobody: {"cuil", "Revisá el CUIL o CUIT: tiene 11 números, y el último tiene que corresponder a los demás. El DNI solo no alcanza."},
	mandate.CodeSelf:   {"cuil", "Ese es tu propio CUIL. Escribí el de la persona que va a actuar por vos."},
	mandate.CodePast:   {"hasta", "Elegí hoy o un día posterior, o dejalo vacío."},
}

// grantMandate shows a form back for review, and grants it once that is confirmed.
func (s *server) grantMandate(v *view.Visit, c citizen.Citizen) error {
	if !shownFor(v, c) {
		return personChanged(v)
	}
	form, request, err := s.readMandateForm(v, c)
	switch step := v.R.PostFormValue("paso"); {
	case errors.Is(err, mandate.ErrTooMany):
		return v.Say(http.StatusTooManyRequests, view.Message{
			Title: "Ya diste muchas autorizaciones hoy", Action: view.Link{Path: mandatesPath, Text: "Ver mis representantes"},
			Text: "Por seguridad, esta no se registró. Probá de nuevo mañana, o pedila en el municipio.",
		})
	case err != nil:
		return err
	case form.Errors != nil, step == "corregir":
		return s.showMandates(v, c, form)
	case step != "confirmar":
		review := mandateReview{mandateForm: form, Can: wordsFor(form.Powers), LastDay: lastMoment(request.ExpiresAt)}
		return v.Show(view.Page{Template: "mandate-review", Title: "Confirmá la autorización", Data: review})
	}
	m, err := s.Mandates.Grant(v.R.Context(), v.Actor, c.ID, request)
	if err == nil {
		s.Site.Redirect(v.W, mandatesPath+"?"+grantedParam+"="+m.ID)
	}
	return err
}

// readMandateForm puts whatever is wrong with the form's inputs in its Errors.
func (s *server) readMandateForm(v *view.Visit, c citizen.Citizen) (mandateForm, mandate.Request, error) {
	form := mandateForm{For: c.ID, CUIL: strings.TrimSpace(v.R.PostFormValue("cuil")), Until: strings.TrimSpace(v.R.PostFormValue("hasta"))}
	request := mandate.Request{Representative: form.CUIL, Powers: []string{string(actor.PowerRead)}}
	for _, w := range form.Optional() {
		if slices.Contains(v.R.PostForm["puede"], string(w.Power)) {
			form.Powers, request.Powers = append(form.Powers, w.Power), append(request.Powers, string(w.Power))
		}
	}
	wrong := map[string]string{}
	if days, err := period.Parse("", form.Until, s.Site.Zone()); err != nil {
		wrong["hasta"] = "Escribí el día, el mes y el año, como 31/12/2030, o dejalo vacío."
	} else if form.Until != "" {
		request.ExpiresAt = &days.Until
	}
	err := s.Mandates.Check(v.R.Context(), v.Actor, c.ID, request)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		for _, field := range refusal.Fields {
			if words, known := mandateFaults[field.Code]; known {
				wrong[words.input], err = words.text, nil
			}
		}
	}
	if len(wrong) > 0 {
		form.Errors = wrong
	}
	return form, request, err
}
