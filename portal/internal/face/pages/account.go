package pages

import (
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/contact"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

const accountPath = "/cuenta"

func (s *server) accountRoutes(router chi.Router) {
	view.Get(router, accountPath, s.own(s.account))
	view.Get(router, accountPath+"/datos", s.own(s.ownData))
	router.Post(accountPath+"/correo", s.own(ifShownFor(s.requestEmail)))
	router.Post(accountPath+"/quitar-correo", s.own(ifShownFor(s.removeEmail)))
	router.Post(accountPath+"/cancelar-correo", s.own(ifShownFor(s.cancelEmail)))
	view.Get(router, contact.LinkPath+"{token}", s.own(s.showEmailLink))
	router.Post(contact.LinkPath+"{token}", s.own(s.confirmEmail))
	// Where a reload of the refused form leads, and a new sign-in after confirming too late.
	view.Get(router, accountPath+"/correo", s.own(s.account))
}

type accountPage struct {
	citizen.Citizen
	MailOn bool
	// Pending is the address that has yet to be confirmed.
	Pending string
	// Done is the last action's name. The page says so only while its result holds.
	Done string
	Form view.Form
}

func (s *server) account(v *view.Visit, c citizen.Citizen) error {
	return s.showAccount(v, accountPage{Citizen: c, Done: v.Query("hecho")})
}

func (s *server) showAccount(v *view.Visit, page accountPage) (err error) {
	if page.Pending, err = s.Contact.Pending(v.R.Context(), v.Actor, page.Citizen); err != nil {
		return err
	}
	page.MailOn = s.Contact.MailOn()
	return v.Show(view.Page{Template: "account", Title: "Mi cuenta", Status: page.Form.Status, Data: page})
}

func (s *server) ownData(v *view.Visit, c citizen.Citizen) error {
	export, err := s.Privacy.Export(v.R.Context(), v.Actor, c.ID)
	if err == nil {
		export.ServeHTTP(v.W, v.R)
	}
	return err
}

var emailAdvice = view.Advice{
	"email." + contact.NoAddress: "Escribí una dirección completa, como nombre@ejemplo.com.",
	"email." + contact.Unchanged: "Ese ya es tu correo. No hace falta confirmarlo de nuevo.",
	"email." + contact.TooMany:   "Ya enviamos varios enlaces en las últimas 24 horas. Usá el último, probá de nuevo mañana o pedí el cambio en el municipio.",
	"email." + contact.MailOff:   "El portal no está enviando correos, así que no podemos confirmar esa dirección.",
}

func (s *server) requestEmail(v *view.Visit, c citizen.Citizen) error {
	form := v.Typed()
	err := s.Contact.Request(v.R.Context(), v.Actor, c, form.Value("email"))
	if form.Refused(err, emailAdvice) {
		return s.showAccount(v, accountPage{Citizen: c, Form: form})
	}
	return s.backToAccount(v, "pedido", err)
}

func (s *server) removeEmail(v *view.Visit, c citizen.Citizen) error {
	return s.backToAccount(v, "quitado", s.Contact.Remove(v.R.Context(), v.Actor, c))
}

func (s *server) cancelEmail(v *view.Visit, c citizen.Citizen) error {
	return s.backToAccount(v, "cancelado", s.Contact.Cancel(v.R.Context(), v.Actor, c))
}

func (s *server) showEmailLink(v *view.Visit, c citizen.Citizen) error {
	address, done, err := s.Contact.Open(v.R.Context(), v.Actor, c, v.Param("token"))
	switch {
	case errors.Is(err, contact.ErrLinkGone):
		return v.Say(http.StatusGone, view.Message{
			Title:  "Este enlace ya no sirve",
			Text:   "Cada enlace dura 24 horas, vale solo el último que pediste y hay que abrirlo con la cuenta que lo pidió. Podés pedir otro en Mi cuenta.",
			Action: view.Link{Path: accountPath, Text: "Ir a Mi cuenta"},
		})
	case err != nil || done:
		return s.backToAccount(v, "confirmado", err)
	}
	return v.Show(view.Page{Template: "confirm-email", Title: "Confirmá tu correo", Data: accountPage{Citizen: c, Pending: address}})
}

func (s *server) confirmEmail(v *view.Visit, c citizen.Citizen) error {
	err := s.Contact.Confirm(v.R.Context(), v.Actor, c, v.Param("token"))
	if errors.Is(err, contact.ErrLinkGone) { // the link's page tells a second press from a dead link
		s.Site.Redirect(v.W, v.R.URL.EscapedPath())
		return nil
	}
	return s.backToAccount(v, "confirmado", err)
}

func (s *server) backToAccount(v *view.Visit, done string, err error) error {
	if err == nil {
		s.Site.Redirect(v.W, accountPath+"?hecho="+done)
	}
	return err
}
