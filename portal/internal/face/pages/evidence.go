package pages

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

func (s *server) evidenceRoutes(router chi.Router) {
	view.Get(router, "/tramites/{id}/constancia", s.private(s.filingReceipt))
	// No HEAD: a package can open a notice.
	router.Get(inboxPath+"/{id}/pruebas", s.private(sendPackage(s.Receipts.NoticePackage)))
	router.Get("/tramites/{id}/pruebas", s.private(sendPackage(s.Receipts.FilingPackage)))

	view.Get(router, evidence.PublicPath, s.pages.Handle(s.askCode))
	view.Get(router, evidence.PublicPath+"/certificado.pem", s.pages.Handle(s.certificates))
	view.Get(router, evidence.PublicPath+"/{code}", s.pages.Handle(s.checkCode))
}

func (s *server) filingReceipt(v *view.Visit, c citizen.Citizen) error {
	receipt, err := s.Receipts.FilingReceipt(v.R.Context(), v.Actor, c, v.Param("id"))
	if err == nil {
		receipt.ServeHTTP(v.W, v.R)
	}
	return err
}

func sendPackage(pack func(context.Context, actor.Actor, citizen.Citizen, string) (*evidence.Package, error)) handler {
	return func(v *view.Visit, c citizen.Citizen) error {
		if speculative(v.R) {
			// Browsers discard a failed prefetch, so the click that counts still arrives.
			return fault.Unavailable("a package is not prefetched", 0)
		}
		p, err := pack(v.R.Context(), v.Actor, c, v.Param("id"))
		if errors.Is(err, evidence.ErrNoEvents) {
			return v.Say(http.StatusConflict, view.Message{
				Title: "Este trámite todavía no tiene paquete de prueba", Back: view.Link{Path: "/tramites", Text: "Volver a los trámites"},
				Text: "Vas a poder descargarlo cuando quede firmado o rechazado. Mientras tanto, su constancia muestra cuándo lo recibimos.",
			})
		} else if err == nil {
			p.ServeHTTP(v.W, v.R)
		}
		return err
	}
}

const codeField = "codigo"

// askCode shows the form for a receipt's code, and leads to that of a code that was typed.
func (s *server) askCode(v *view.Visit) error {
	if !v.R.URL.Query().Has(codeField) {
		return s.showCodeForm(v, view.Form{})
	}
	code, ok := evidence.ParseCode(v.Query(codeField))
	if !ok {
		return s.refuseCode(v, v.Query(codeField), http.StatusUnprocessableEntity)
	}
	s.Site.Redirect(v.W, evidence.PublicPath+"/"+code)
	return nil
}

func (s *server) checkCode(v *view.Visit) error {
	facts, err := s.Receipts.Check(v.R.Context(), v.Param("code"))
	if errors.Is(err, fault.ErrNotFound) {
		return s.refuseCode(v, v.Param("code"), http.StatusNotFound)
	} else if err != nil {
		return err
	}
	facts.Code = evidence.Grouped(facts.Code)
	return v.Show(view.Page{Template: "verified", Title: "Datos de la constancia", Data: facts})
}

func (s *server) refuseCode(v *view.Visit, typed string, status int) error {
	advice := "El código tiene 26 letras y números, y está al pie de cada página de la constancia."
	if _, ok := evidence.ParseCode(typed); ok {
		advice = "Este portal no tiene ninguna constancia con ese código. Fijate que esté bien copiado y que la constancia sea de este municipio."
	}
	form := view.Form{Values: url.Values{codeField: {typed}}}
	form.Refused(fault.InvalidField(codeField, ""), view.Advice{codeField: advice})
	form.Status = status
	return s.showCodeForm(v, form)
}

func (s *server) showCodeForm(v *view.Visit, form view.Form) error {
	return v.Show(view.Page{Template: "verify", Title: "Verificar una constancia", Status: form.Status, Data: struct {
		Form        view.Form
		Fingerprint string
	}{form, seal.Fingerprint(s.Seals.Key().Certificate())}})
}

func (s *server) certificates(v *view.Visit) error {
	certificates, err := s.Seals.Certificates(v.R.Context())
	if err == nil {
		v.W.Header().Set("Content-Type", "application/x-pem-file")
		_, _ = v.W.Write(seal.EncodeCertificates(certificates...)) // fails only if the caller has left
	}
	return err
}
