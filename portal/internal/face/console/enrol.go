package console

import (
	"errors"
	"html/template"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
)

var enrolmentAdvice = view.Advice{
	"password.length":    "La contraseña tiene que tener entre 12 y 200 caracteres.",
	"password.guessable": "Esa contraseña es muy fácil de adivinar. Probá con una frase de varias palabras.",
	"code":               "Escribí el código de 6 números que la aplicación muestra ahora. Si vuelve a fallar, revisá que el teléfono esté en hora.",
}

type enrolmentPage struct {
	staff.Enrolment
	// AppLink is trusted, since templates otherwise refuse its scheme.
	AppLink template.URL
	QR      view.QR
	Form    view.Form
}

func (s *server) showEnrolment(v *view.Visit, form view.Form) error {
	e, err := s.Staff.Enrolment(v.R.Context(), v.Param("secret"))
	if errors.Is(err, staff.ErrNoInvitation) {
		return v.Say(staff.ErrNoInvitation.Status, view.Message{
			Title: "Esta invitación ya no sirve", Action: view.Link{Path: homePath, Text: "Ir a la consola"},
			Text: "Ya se usó, venció o la reemplazó otra. Si ya activaste tu cuenta, ingresá con tu correo. Si no, pedile una nueva a quien te invitó.",
		})
	} else if err != nil {
		return err
	}
	link, err := e.Link(s.Site.Name(v.R.Context()))
	if err != nil {
		return err
	}
	code, err := view.NewQR(link)
	if err != nil {
		return err
	}
	s.markBrowser(v)
	return v.Show(view.Page{Template: "enrol", Title: "Activá tu cuenta", Status: form.Status, Data: enrolmentPage{e, template.URL(link), code, form}})
}

func (s *server) enrol(v *view.Visit) error {
	form := v.Typed()
	started, err := s.Staff.Enrol(v.R.Context(), staff.Acceptance{
		Invitation: v.Param("secret"), Password: v.R.PostFormValue("password"), Code: v.R.PostFormValue("code"), Browser: s.markBrowser(v),
	})
	if form.Refused(err, enrolmentAdvice) || errors.Is(err, staff.ErrNoInvitation) {
		return s.showEnrolment(v, form)
	} else if err != nil {
		return err
	}
	s.session.Set(v.W, started)
	return s.enter(v)
}
