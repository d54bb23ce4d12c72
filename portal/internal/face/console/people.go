package console

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/desk"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
)

const peoplePath = homePath + "/personas"

func (s *server) peopleRoutes() {
	s.get(peoplePath, s.people)
	s.get(peoplePath+"/nueva", s.newPerson)
	s.post(peoplePath+"/nueva", s.register)
	s.get(peoplePath+"/{id}", s.person)
	s.post(peoplePath+"/{id}/correo", s.correctEmail)
	s.post(peoplePath+"/{id}/validar", s.validate)
	s.post(peoplePath+"/{id}/mandatos", s.recordMandate)
	s.post(peoplePath+"/{id}/mandatos/{mandate}/revocar", s.revokeMandate)
}

var deskAdvice = view.Advice{
	"q":          "Escribí un nombre o un número, en 200 caracteres o menos.",
	"country_id": "Revisá el CUIL o CUIT: son 11 números, y el último tiene que corresponder a los demás.",
	"full_name":  "Escribí el nombre o la razón social, en 100 caracteres o menos.",
	"email":      "Escribí un correo como nombre@ejemplo.com, o dejalo vacío.",

	"representative": "Revisá el CUIL de quien representa: son 11 números, y el último tiene que corresponder a los demás.",
	"scopes":         "Marcá al menos una de las opciones.",
	"expires_at":     "Poné una fecha de hoy en adelante, como 31/12/2030, o dejala vacía.",
	"basis":          "Escribí qué papel viste, en 500 caracteres o menos.",

	"representative." + mandate.CodeSelf: "Ese CUIL es el de esta misma persona. Escribí el de quien la representa.",
}

type peoplePage struct {
	view.List[desk.Match]
	Form view.Form
	// Cut and Indexing are as in [desk.Found].
	Cut, Indexing bool
	// Register is the path of the form for someone new, if the visitor may use it.
	Register string
}

func (s *server) people(v *view.Visit) error {
	if !v.Actor.Can(actor.SearchCitizens) {
		return actor.ErrForbidden
	}
	data, query := peoplePage{Form: v.Typed()}, v.Query("q")
	if v.Actor.Can(actor.RegisterCitizen) {
		data.Register = peoplePath + "/nueva"
		if cuil, valid := citizen.CUIL(query); valid {
			data.Register += "?cuil=" + cuil
		}
	}
	if query != "" {
		found, err := s.Desk.Search(v.R.Context(), v.Actor, query, v.PageRequest())
		if err != nil && (!data.Form.Refused(err, deskAdvice) || data.Form.Error("q") == "") {
			return err
		}
		data.List, data.Cut, data.Indexing = view.Paged(v, found.List, "q"), found.Cut, found.Indexing
	}
	return v.Show(view.Page{Template: "people", Title: "Personas", Data: data, Status: data.Form.Status})
}

type registerPage struct {
	Form view.Form
	// Exists is true if the portal knows them already, and Unavailable if GDI could not be asked.
	Exists, Unavailable bool
}

func showRegister(v *view.Visit, status int, data registerPage) error {
	return v.Show(view.Page{Template: "person-new", Title: "Registrar a una persona o empresa", Data: data, Status: status})
}

func (s *server) newPerson(v *view.Visit) error {
	if !v.Actor.Can(actor.RegisterCitizen) {
		return actor.ErrForbidden
	}
	typed := url.Values{"country_id": {citizen.FormatCUIL(v.Query("cuil"))}}
	return showRegister(v, http.StatusOK, registerPage{Form: view.Form{Values: typed}})
}

func (s *server) register(v *view.Visit) error {
	form := v.Typed()
	r := citizen.Registration{CountryID: form.Value("country_id"), FullName: form.Value("full_name"), Email: form.Value("email")}
	c, err := s.Citizens.Register(v.R.Context(), v.Actor, r)
	switch {
	case form.Refused(err, deskAdvice):
		return showRegister(v, form.Status, registerPage{Form: form})
	case errors.Is(err, citizen.ErrRegistered):
		return showRegister(v, http.StatusConflict, registerPage{Form: form, Exists: true})
	case v.Unavailable(err):
		return showRegister(v, http.StatusServiceUnavailable, registerPage{Form: form, Unavailable: true})
	case c.GDIID != "":
		return s.done(v, peoplePath+"/"+c.ID, "conocida", err)
	}
	return s.done(v, peoplePath+"/"+c.ID, "registrada", err)
}
