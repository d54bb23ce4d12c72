package pages

import (
	"cmp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// progress is how a filing stands, in a citizen's words. Nothing in it comes
// from a problem's message or from GDI's failure reason.
type progress struct {
	view.Badge
	Advice string
	Signed bool
	// Troubled is set if something was refused or has stopped, and UnderWay if
	// nothing has and the portal is still at work.
	Troubled, UnderWay bool
	// Sender completes "Presentado el …" if the citizen did not send it themselves.
	Sender string
}

// progressOf takes a filing and its parts as one: it is done only when they all are.
func progressOf(f filing.Filing) progress {
	p := ownProgress(f)
	if !p.Signed {
		return p
	}
	var refused, stopped, moving bool
	for _, part := range f.Parts {
		if part.ReplacedBy == "" {
			own := ownProgress(part)
			refused, stopped, moving = refused || part.Replaceable, stopped || own.Troubled, moving || own.UnderWay && !own.Signed
		}
	}
	switch {
	case refused:
		p.Badge, p.Advice = view.Badge{Text: "Falta un adjunto", Tone: view.Bad}, "El trámite está firmado, pero un adjunto fue rechazado. Reemplazá solo ese: no presentes todo de nuevo."
	case p.Troubled:
		return p
	case stopped:
		p.Badge, p.Advice = view.Badge{Text: "Problema con un adjunto", Tone: view.Warn}, "El trámite está firmado, pero hubo un problema con un adjunto. No lo presentes de nuevo."
	case moving:
		p.Badge, p.Advice, p.UnderWay = view.Badge{Text: "Adjuntos en firma", Tone: view.Busy}, "El trámite está firmado, y faltan sus adjuntos. No tenés que hacer nada.", true
		return p
	default:
		return p
	}
	p.Troubled, p.UnderWay = true, false
	return p
}

// partProgress is how a part stands, for its parent's page.
func partProgress(f filing.Filing) progress {
	p := ownProgress(f)
	switch {
	case f.ReplacedBy != "":
		p.Badge, p.Advice = view.Badge{Text: "Reemplazado"}, "Fue rechazado, y se envió otro en su lugar."
	case f.Unsent && p.Troubled:
		p.Badge, p.Advice = view.Badge{Text: "No se envió"}, "No se envió a la firma."
	case f.Unsent:
		p.Badge, p.Advice = view.Badge{Text: "En espera", Tone: view.Busy}, "Lo enviamos a la firma cuando el trámite esté firmado."
	case f.Replaceable && f.Problem.Code == filing.ContentRefused:
		p.Advice = "El sistema del municipio no aceptó este archivo. Puede estar dañado, tener clave o demasiadas páginas: reemplazalo por otro."
	case p.Signed && !p.Troubled:
		p.Advice = ""
	}
	return p
}

func ownProgress(f filing.Filing) progress {
	say := func(text, tone, advice string) progress {
		p := progress{Badge: view.Badge{Text: text, Tone: tone}, Advice: advice, Signed: f.Status == filing.Signed, Sender: senderOf(f)}
		switch {
		case f.Status == filing.Pending, f.Status == filing.Signing:
			p.UnderWay = true
		case !p.Signed:
			p.Troubled = true
		case f.Case != nil:
			p.UnderWay = f.Case.Status == filing.CaseOpening || f.Case.Status == filing.CaseWaiting
			p.Troubled = f.Case.Status == filing.CaseNeedsAttention || f.Case.Status == filing.CaseAbandoned
		}
		if p.Signed && p.Troubled {
			p.Badge = view.Badge{Text: "Firmado, sin expediente", Tone: view.Warn}
		}
		return p
	}
	var problem filing.ProblemCode
	if f.Problem != nil {
		problem = f.Problem.Code
	}
	switch f.Status {
	case filing.Signed:
		return say("Firmado", view.Good, caseAdvice(f.Case))
	case filing.Refused:
		if f.ReplacedBy != "" {
			return say("Rechazado", view.Bad, "Ya se envió una corrección. No lo presentes de nuevo.")
		}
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
	switch f.FiledBy.Kind {
	case actor.KindStaff:
		return "en la mesa de entradas"
	case actor.KindRepresentative:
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
