package evidence

import (
	"cmp"
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

func (s *Service) printNotice(ctx context.Context, f noticeFacts) ([]byte, error) {
	return s.print(ctx, "Constancia de notificación electrónica", f.row.ID, func(r receiptSheet) {
		r.heading("Persona destinataria")
		r.text("Nombre", f.name)
		r.identification(f.countryID, f.gdiID)

		r.heading("Documento notificado")
		r.text("Documento", f.documentName)
		r.text("Número oficial", f.officialNumber)
		r.text("Expediente", f.caseNumber)
		r.text("Asunto", f.caseReference)

		r.heading("Fechas")
		r.field(eventNames[ledger.NoticeAvailable], r.local(f.own.first(ledger.NoticeAvailable).OccurredAt))
		r.remark("Cuando el portal recibió el mensaje del municipio. No es la fecha legal de notificación.")
		f.printRepeats(r)
		f.printAct(r, ledger.NoticeOpened, f.row.OpenedBy, "Es solo un indicio: se entregó el PDF o su enlace, lo que no prueba que se lo haya leído.")
		f.printAct(r, ledger.NoticeAcknowledged, f.row.AcknowledgedBy, "Cuando se confirmó la recepción en forma expresa.")
		if f.own.when(ledger.NoticeHandedOver) != nil {
			f.printAct(r, ledger.NoticeHandedOver, notice.Author{}, "Cuando el municipio registró que entregó el documento en papel.")
		}
		f.printWithholding(r)

		r.heading("Fecha legal y plazo")
		f.printDates(r)
		r.recoveries("notificación", f.own, f.recoveries)

		r.worth("Muestra lo que el portal tenía registrado al emitirla. La persona y el documento son los que indicó el municipio en su " +
			"mensaje de notificación, cotejado con su huella. No reemplaza al documento notificado. Si la fecha legal o el plazo " +
			"difieren de lo que disponen las normas o el propio documento, consultá en la oficina que lleva el expediente.")
		r.proofs(f.row.ID, f.hashes(), merge(f.own, f.archived, f.recoveries))
	})
}

func (f noticeFacts) printAct(r receiptSheet, eventType string, named notice.Author, meaning string) {
	e := f.own.first(eventType)
	if e.Type == "" {
		r.field(eventNames[eventType], unknown)
		return
	}
	r.field(eventNames[eventType], r.local(e.OccurredAt))
	r.remark(meaning)
	if named.ID != e.Data.ActorID {
		named.Name = ""
	}
	r.author(e, cmp.Or(printable(f.name), "la persona destinataria"), named.Name)
}

func (f noticeFacts) printWithholding(r receiptSheet) {
	for _, e := range f.own {
		switch e.Type {
		case ledger.NoticeWithheld:
			r.finding(eventNames[e.Type], r.local(e.OccurredAt))
			r.remark("Cuando el portal supo que el municipio no le entregaba el documento a la persona destinataria: no se lo podía leer. " +
				"La interrupción pudo haber empezado antes.")
		case ledger.NoticeRestored:
			r.field(eventNames[e.Type], r.local(e.OccurredAt))
			r.remark("Cuando el portal supo que se lo podía leer de nuevo.")
		}
	}
	if f.own.last(ledger.NoticeWithheld, ledger.NoticeRestored).Type == ledger.NoticeWithheld {
		r.finding("Situación actual", "El documento no está disponible para la persona destinataria.")
	}
}

func (f noticeFacts) hashes() []Hash {
	return known(
		Hash{"Mensaje recibido", f.own.first(ledger.NoticeAvailable).Data.CallbackSHA256},
		Hash{"PDF archivado", f.archived.last(ledger.DocumentArchived).Data.PDFSHA256})
}
