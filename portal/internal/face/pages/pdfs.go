package pages

import (
	"errors"
	"net/http"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
)

func (s *server) noticePDF(v *view.Visit, c citizen.Citizen) error {
	back := view.Link{Path: inboxPath + placeOf(v), Text: "Volver a las notificaciones"}
	return s.pdf(v, v.Actor, download.Target{Citizen: c.ID, NoticeID: v.Param("id")}, back)
}

func (s *server) casePDF(v *view.Visit, c citizen.Citizen) error {
	back := view.Link{Path: "/expedientes", Text: "Volver a los expedientes"}
	return s.pdf(v, v.Actor, download.Target{Citizen: c.ID, CaseID: v.Param("id"), DocumentID: v.Param("document")}, back)
}

func (s *server) signedPDF(v *view.Visit, c citizen.Citizen) error {
	back := view.Link{Path: "/tramites", Text: "Volver a los trámites"}
	return s.pdf(v, v.Actor, download.Target{Citizen: c.ID, DocumentID: v.Param("document")}, back)
}

// linkedPDF serves the API's pdf-link, to a browser that came from the
// municipality's own portal and has no session here.
func (s *server) linkedPDF(v *view.Visit) error {
	by, target, err := s.Downloads.Redeem(v.R.Context(), v.Param("token"))
	switch {
	case errors.Is(err, download.ErrLinkExpired):
		return v.Say(http.StatusGone, view.Message{
			Title: "Este enlace venció",
			Text:  "Por tu seguridad, el enlace a un documento dura tres minutos. Volvé a la página donde estabas, actualizala y abrí el documento de nuevo.",
		})
	case err != nil:
		return pdfFailed(v, err, view.Link{})
	}
	return s.pdf(v, by, target, view.Link{})
}

func (s *server) pdf(v *view.Visit, by actor.Actor, target download.Target, back view.Link) error {
	if speculative(v.R) {
		// Browsers discard a failed prefetch, so the click that counts still arrives.
		return fault.Unavailable("a PDF is not prefetched", 0)
	}
	p, err := s.Downloads.Fetch(v.R.Context(), by, target, v.R.Method)
	if err != nil {
		return pdfFailed(v, err, back)
	}
	p.ServeHTTP(v.W, v.R)
	return nil
}

// speculative reports whether a browser is fetching ahead of any click.
func speculative(r *http.Request) bool {
	for _, name := range []string{"Sec-Purpose", "Purpose", "X-Purpose", "X-Moz"} {
		if purpose := strings.ToLower(r.Header.Get(name)); strings.Contains(purpose, "prefetch") || strings.Contains(purpose, "preview") {
			return true
		}
	}
	return false
}

func pdfFailed(v *view.Visit, err error, back view.Link) error {
	switch {
	case errors.Is(err, pdf.ErrBlocked):
		return v.Say(http.StatusForbidden, view.Message{Title: "Tu cuenta no puede abrir documentos", Text: blockedText(v), Back: back})
	case errors.Is(err, fault.ErrNotFound):
		return v.Say(http.StatusNotFound, view.Message{
			Title: "No encontramos este documento", Back: back,
			Text: "Puede que la dirección esté incompleta o que el municipio ya no lo comparta con vos. Si lo necesitás, pedilo en el municipio con el número de expediente.",
		})
	case v.Unavailable(err):
		v.W.Header().Set("Refresh", v.W.Header().Get("Retry-After"))
		return v.Say(http.StatusServiceUnavailable, view.Message{
			Title: "Estamos buscando tu documento", Action: v.Again(), Back: back,
			Text: "El sistema de documentos del municipio está demorado. Dejá esta página abierta: vuelve a probar sola y abre el PDF apenas esté listo.",
		})
	}
	return err
}
