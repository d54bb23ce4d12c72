package form

import (
	"errors"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/attachment"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/typed"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// advice says how to mend an answer. It names the question, since it is also read on top of the page.
func advice(v procedure.Version, bad fault.Field) string {
	if i := v.AttachmentIndex(bad.Name); i >= 0 {
		return fmt.Sprintf("Subí un archivo para «%s».", v.Attachments[i].Label)
	}
	field, _ := v.Field(bad.Name)
	label := "«" + field.Label + "»"
	switch {
	case bad.Message != "":
		return fmt.Sprintf("Revisá %s. %s", label, bad.Message)
	case field.Choices() != nil:
		return fmt.Sprintf("Elegí una opción en %s.", label)
	}
	switch bad.Code {
	case filing.FieldRequired:
		return fmt.Sprintf("Completá %s.", label)
	case filing.FieldTooLong:
		return fmt.Sprintf("Acortá %s: puede tener hasta %s caracteres.", label, typed.FormatNumber(bad.Args[0]))
	case filing.FieldNotEmail:
		return fmt.Sprintf("En %s escribí un correo completo, como nombre@example.com.", label)
	case filing.FieldTooLow:
		return fmt.Sprintf("En %s escribí %s o más.", label, typed.FormatNumber(bad.Args[0]))
	case filing.FieldTooHigh:
		return fmt.Sprintf("En %s escribí %s o menos.", label, typed.FormatNumber(bad.Args[0]))
	case filing.FieldNotDate:
		return fmt.Sprintf("En %s escribí una fecha entre los años 1900 y 2200.", label)
	}
	return fmt.Sprintf("Revisá %s.", label)
}

// fileAdvice says why a file was refused. It is empty for any other error.
func fileAdvice(err error) string {
	if refusal, ok := errors.AsType[attachment.Refusal](err); ok {
		return refusal.Advice()
	}
	switch {
	case errors.Is(err, submission.ErrNotJoinable):
		return "Acá va un solo PDF, o varias fotos. Para cambiar lo que ya subiste, quitalo primero."
	case errors.Is(err, submission.ErrPartTooLarge):
		return fmt.Sprintf("Estas fotos no pueden pesar más de %d MB en total. Quitá alguna, o sacalas con menos calidad.", attachment.MaxPDFSize>>20)
	case errors.Is(err, submission.ErrTooManyEmbedded):
		return fmt.Sprintf("Este trámite puede llevar hasta %d archivos adjuntos. Quitá alguno, o juntá varios en un PDF.", attachment.MaxEmbedded)
	case errors.Is(err, submission.ErrTooManyFiles):
		return fmt.Sprintf("Un trámite puede llevar hasta %d archivos. Quitá alguno, o juntá varios en un PDF.", draft.MaxFiles)
	case errors.Is(err, submission.ErrTooManyBytes):
		return fmt.Sprintf("Los archivos de un trámite no pueden pesar más de %d MB en total, ni más de %d MB cada uno. Quitá alguno, o subí copias más livianas.",
			draft.MaxBytes>>20, attachment.MaxPDFSize>>20)
	}
	return ""
}

// ineligibleMessage tells whoever is asking why GDI would refuse the filing, and what to do.
func ineligibleMessage(why citizen.Eligibility, asking actor.Kind) view.Message {
	const notAllowed = "Esta persona no puede presentar trámites"
	switch barred := why == citizen.Barred; {
	case barred && asking == actor.KindCitizen:
		return view.Message{
			Title: "Tu cuenta está bloqueada",
			Text:  "Mientras siga así, el municipio no acepta trámites a tu nombre. Acercate a la mesa de entradas con tu DNI para saber por qué y cómo resolverlo.",
		}
	case barred:
		return view.Message{Title: notAllowed, Text: "Está bloqueada en el sistema del municipio. El bloqueo no se levanta desde este portal: hay que consultarlo en el municipio."}
	case asking == actor.KindCitizen:
		return view.Message{
			Title: "Antes tenés que validar tu identidad",
			Text:  "Los trámites se firman a tu nombre, y el municipio todavía no comprobó quién sos. Acercate a la mesa de entradas con tu DNI: se hace una sola vez, y ahí mismo podés presentar el trámite.",
		}
	case asking == actor.KindStaff:
		return view.Message{Title: notAllowed, Text: "Falta validar su identidad. Hacelo desde su página, con su documento a la vista, y volvé a empezar."}
	}
	return view.Message{Title: notAllowed, Text: "El municipio todavía no validó su identidad. Tiene que acercarse a la mesa de entradas con su documento: se hace una sola vez."}
}
