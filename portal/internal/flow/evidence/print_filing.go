package evidence

import (
	"cmp"
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

func (s *Service) printFiling(ctx context.Context, f filingFacts) ([]byte, error) {
	return s.print(ctx, "Constancia de presentación electrónica", f.row.ID, func(r receiptSheet) {
		r.heading("Persona que presenta")
		name := cmp.Or(f.row.CitizenName, f.citizen.FullName)
		r.text("Nombre", name)
		if name != f.row.CitizenName {
			r.remark("Es el que el portal tiene hoy. No quedó registrado al recibir la presentación.")
		}
		r.identification(orEmpty(f.citizen.CountryID), orEmpty(f.citizen.ID))

		r.heading("Presentación")
		r.finding("Recibida el", r.local(f.receivedAt()))
		if received := f.received(); received.Type != "" {
			r.author(received, cmp.Or(printable(name), "la persona que presenta"), f.row.Representative)
		} else {
			r.remark("Según los datos del portal. Es anterior a que cada recepción tuviera su asiento: no constan quién la envió ni la huella de su contenido.")
		}
		r.text("Asunto", f.row.Reference)
		r.text("Tipo de documento", f.row.DocumentTypeAcronym)
		if f.row.ParentID != "" {
			r.text("Es un adjunto", f.row.PartLabel)
			r.remark("Forma parte de la presentación " + f.row.ParentID + ".")
		}

		r.heading("Estado")
		f.printStanding(r)
		f.printReply(r)
		f.printParts(r)
		r.recoveries("presentación", f.own, f.recoveries)

		r.worth("Acredita que el portal recibió esta presentación en la fecha y hora indicadas, aunque la firma y el número oficial lleguen " +
			"después. No significa que el municipio la haya admitido ni resuelto. Muestra lo que el portal tenía registrado al emitirla.")
		if f.keptUntil.IsZero() {
			r.paragraph("El portal ya no conserva el contenido de la presentación, así que el paquete de prueba no lo incluye.")
		} else {
			r.paragraph("Descargá y guardá el paquete de prueba. Incluye el contenido de la presentación al menos hasta el " +
				f.keptUntil.In(r.zone).Format("02/01/2006") + ", salvo que antes se supriman tus datos personales. Después, el portal lo borra.")
		}
		r.proofs(f.row.ID, f.hashes(), merge(f.own, f.archived, f.recoveries))
	})
}

var statusNames = map[filing.Status]string{
	filing.Pending:        "Recibida; falta que el sistema de expedientes la firme y le dé número",
	filing.Signing:        "Recibida; el sistema de expedientes la está firmando",
	filing.Signed:         "Firmada",
	filing.Refused:        "Rechazada por el sistema de expedientes",
	filing.NeedsAttention: "Recibida; el municipio tiene que revisar su firma",
	filing.Abandoned:      "Cerrada por el municipio, sin que conste su firma",
}

var caseStatusNames = map[filing.CaseStatus]string{
	filing.CaseOpening:        "El expediente se abre una vez firmada la presentación.",
	filing.CaseWaiting:        "Todavía no se la envió al expediente.",
	filing.CaseProposed:       "Se la envió al expediente. Incorporarla es decisión del municipio.",
	filing.CaseNeedsAttention: "El municipio tiene que revisar su envío al expediente.",
	filing.CaseAbandoned:      "No consta que haya llegado al expediente, y el portal dejó de intentarlo.",
}

func (f filingFacts) printStanding(r receiptSheet) {
	r.field("Situación", statusNames[f.row.Status])
	if f.row.ReplacedBy != "" {
		r.remark("En su lugar se envió la presentación " + f.row.ReplacedBy + ", que tiene su propia fecha de recepción.")
	}
	r.text("Número oficial", orEmpty(f.row.OfficialNumber))
	if at := f.own.when(ledger.FilingSigned); at != nil {
		r.field("Firma registrada el", r.local(*at))
	}
	if c := f.row.Case; c != nil {
		r.text("Expediente", f.caseNumber())
		if f.row.Status != filing.Refused && f.row.Status != filing.Abandoned {
			r.remark(caseStatusNames[c.Status])
		}
	}
}

func (f filingFacts) printReply(r receiptSheet) {
	if f.row.InReplyTo == "" {
		return
	}
	r.heading("Notificación a la que responde")
	r.text("Documento", cmp.Or(f.answers.officialNumber, f.answers.documentName))
	due := f.answers.dates.Due
	if due == nil {
		r.field("Vencimiento del plazo", "No consta en el portal")
		return
	}
	r.field("Vencimiento del plazo", dueText(f.answers.dates))
	finding := "Recibida después del vencimiento"
	if calendar.DateOf(f.receivedAt(), r.zone) <= due.Date {
		finding = "Recibida en término"
	}
	switch f.row.Status {
	case filing.Refused:
		finding += ", y rechazada"
	case filing.Abandoned:
		finding += ", y cerrada sin que conste su firma"
	}
	r.finding("Respuesta", finding)
	r.remark("Se compara el día de la recepción con el del vencimiento. La constancia de la notificación explica cómo se calcula.")
}

func (f filingFacts) printParts(r receiptSheet) {
	if len(f.row.Parts) == 0 {
		return
	}
	r.heading("Adjuntos con número propio")
	r.note("Cada uno tiene su propia constancia y su propio paquete de prueba.")
	for _, part := range f.row.Parts {
		standing := statusNames[part.Status]
		if part.ReplacedBy != "" {
			standing = "Se lo reemplazó por otro"
		} else if part.OfficialNumber != nil {
			standing += ": " + *part.OfficialNumber
		}
		r.text("Adjunto", part.PartLabel)
		r.remark("Recibido el " + r.local(part.CreatedAt) + ". " + standing + ".")
		r.hash("Contenido recibido", part.ContentSHA256)
	}
}

func (f filingFacts) hashes() []Hash {
	return known(
		Hash{"Contenido recibido", f.received().Data.ContentSHA256},
		Hash{"PDF archivado", f.archived.last(ledger.DocumentArchived).Data.PDFSHA256})
}
