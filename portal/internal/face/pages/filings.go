package pages

import (
	"cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

func (s *server) filings(v *view.Visit, c citizen.Citizen) error {
	list, err := s.Filings.OfCitizen(v.R.Context(), v.Actor, c, filing.Only{Parents: true}, v.PageRequest())
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "filings", Title: "Trámites", Data: view.Paged(v, list)})
}

// progress is how a filing stands, in a citizen's words. Nothing in it comes
// from a problem's message or from GDI's failure reason.
type progress struct {
	view.Badge
	Advice string
	Signed bool
	// Sender completes "Presentado el …" if the citizen did not send it themselves.
	Sender string
}

func progressOf(f filing.Filing) progress {
	say := func(text, tone, advice string) progress {
		return progress{view.Badge{Text: text, Tone: tone}, advice, f.Status == filing.Signed, senderOf(f)}
	}
	var problem filing.ProblemCode
	if f.Problem != nil {
		problem = f.Problem.Code
	}
	switch f.Status {
	case filing.Signed:
		return say("Firmado", view.Good, caseAdvice(f.Case))
	case filing.Refused:
		return say("Rechazado", view.Bad, refusalAdvice(problem))
	case filing.NeedsAttention:
		return say("En revisión", view.Warn, "Hubo un problema con la firma y lo tiene que revisar el municipio. No lo presentes de nuevo.")
	case filing.Abandoned:
		return say("Cerrado", "", "El municipio cerró el seguimiento de esta presentación. Antes de presentarla de nuevo, consultá si ya quedó firmada.")
	}
	switch {
	case problem == filing.AwaitingRegistration:
		return say("En espera", view.Warn, "Estamos terminando de registrarte en el sistema del municipio. Después lo enviamos; no tenés que hacer nada.")
	case problem != "":
		return say("Demorado", view.Warn, "El sistema del municipio está demorado. Ya lo guardamos y vamos a seguir probando: no lo presentes de nuevo.")
	case f.Status == filing.Signing:
		return say("En firma", view.Busy, "El municipio lo recibió y se está firmando. Suele tardar unos minutos.")
	}
	return say("Recibido", view.Busy, "Ya lo guardamos y lo estamos enviando al municipio.")
}

func senderOf(f filing.Filing) string {
	switch {
	case f.FiledBy.Kind == actor.KindStaff:
		return "en la mesa de entradas"
	case f.FiledBy.Kind == actor.KindRepresentative:
		return "por " + cmp.Or(f.Representative, "otra persona") + ", como representante"
	}
	return ""
}

func refusalAdvice(problem filing.ProblemCode) string {
	switch problem {
	case filing.CitizenNotAllowed:
		return "Tu cuenta no está habilitada para presentar documentos. Pedí en el municipio que validen tu identidad y presentalo de nuevo."
	case filing.ContentRefused:
		return "El sistema del municipio no aceptó el contenido. Revisá los datos y los archivos, y presentalo de nuevo."
	}
	return "El sistema del municipio no lo aceptó. Consultá en el municipio antes de presentarlo de nuevo."
}

func caseAdvice(c *filing.Case) string {
	if c == nil {
		return ""
	}
	switch c.Status {
	case filing.CaseOpening:
		return "Estamos abriendo el expediente."
	case filing.CaseProposed:
		return "Pedimos que se sume al expediente, y el municipio decide si lo acepta. Si pasan unos días y no lo ves ahí, consultá con el número de documento."
	case filing.CaseNeedsAttention:
		return "Falta sumarlo a un expediente, y eso lo tiene que revisar el municipio. No lo presentes de nuevo."
	case filing.CaseAbandoned:
		return "No se sumó a un expediente. Si hace falta, consultá en el municipio con el número de documento."
	}
	return "Estamos pidiendo que se sume al expediente."
}
