package evidence

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// facts are what a receipt states. Its times are taken from events, not from
// the notice's row, so that they are the ones that the printed hashes cover.
type facts struct {
	municipality string
	citizen      citizen.Citizen
	notice       notice.Notice
	events       []ledger.Event
	pdfSHA256    string
	issuedAt     time.Time
	zone         *time.Location
}

const (
	title   = "Constancia de notificación electrónica"
	unknown = "No consta"
)

var eventNames = map[string]string{
	ledger.NoticeAvailable:    "Puesta a disposición",
	ledger.NoticeOpened:       "Primera apertura",
	ledger.NoticeAcknowledged: "Acuse de recibo",
	ledger.NoticeHandedOver:   "Entrega en persona",
}

func (f facts) render() ([]byte, error) {
	n := f.notice
	s := newSheet(title, f.issuedAt)
	s.masthead(f.municipality, title, "Emitida el "+f.local(f.issuedAt))

	s.heading("Persona destinataria")
	s.field("Nombre", cmp.Or(printable(f.citizen.FullName), unknown))
	if _, ok := citizen.CUIL(f.citizen.CountryID); ok {
		s.field(citizen.Label(f.citizen.CountryID), citizen.FormatCUIL(f.citizen.CountryID))
	} else {
		s.field("Identificación", cmp.Or(f.citizen.CountryID, f.citizen.GDIID, unknown))
	}

	s.heading("Documento notificado")
	s.field("Documento", cmp.Or(printable(n.Document.Name), unknown))
	s.field("Número oficial", *cmp.Or(n.Document.OfficialNumber, new(unknown)))
	s.field("Expediente", cmp.Or(n.Case.Number, unknown))
	s.field("Asunto", cmp.Or(printable(n.Case.Reference), unknown))

	s.heading("Fechas")
	f.date(s, ledger.NoticeAvailable, "Cuando el portal recibió el mensaje del municipio. No es la fecha legal de notificación.")
	f.date(s, ledger.NoticeOpened, "Es solo un indicio: se pidió el PDF, lo que no prueba que se lo haya leído.")
	f.author(s, n.OpenedBy)
	f.date(s, ledger.NoticeAcknowledged, "Cuando se confirmó la recepción en forma expresa.")
	f.author(s, n.AcknowledgedBy)
	if n.HandedOverAt != nil {
		f.date(s, ledger.NoticeHandedOver, "Cuando el municipio registró que entregó el documento en papel.")
	}

	s.heading("Qué acredita esta constancia")
	s.paragraph("Muestra lo que el portal tenía registrado al emitirla. No reemplaza al documento notificado ni lleva firma digital. " +
		"La fecha legal de notificación y los plazos que corren desde ella los fijan las normas del municipio: " +
		"ante cualquier duda, consultá en la oficina que lleva el expediente.")

	s.heading("Datos para verificarla")
	s.note("Cada huella (SHA-256) identifica un contenido exacto, y la de cada asiento depende de la del anterior. " +
		"El municipio puede cotejarlas con su registro: si un asiento se alterara, dejarían de coincidir.")
	s.hash("Mensaje recibido", cmp.Or(f.event(ledger.NoticeAvailable).Data.CallbackSHA256, unknown))
	if f.pdfSHA256 != "" {
		s.hash("PDF archivado", f.pdfSHA256)
	}
	for _, e := range f.events {
		s.subheading(fmt.Sprintf("Asiento %d: %s", e.Evidence.Seq, cmp.Or(eventNames[e.Type], e.Type)))
		s.hash("Huella", e.Evidence.Hash)
		s.hash("Huella anterior", e.Evidence.PrevHash)
	}
	return s.finish("Notificación " + n.ID)
}

func (f facts) date(s *sheet, eventType, meaning string) {
	e := f.event(eventType)
	if e.OccurredAt.IsZero() {
		s.field(eventNames[eventType], unknown)
		return
	}
	s.field(eventNames[eventType], f.local(e.OccurredAt))
	s.remark(meaning)
}

func (f facts) author(s *sheet, a notice.Author) {
	text := Authorship(f.notice, a)
	if token := TokenOf(a); token != "" {
		text += " Credencial de ese sistema: " + token + "."
	}
	if text != "" {
		s.remark(text)
	}
}

// event returns the notice's event of a type, or the zero event.
func (f facts) event(eventType string) ledger.Event {
	for _, e := range f.events {
		if e.Type == eventType {
			return e
		}
	}
	return ledger.Event{}
}

func (f facts) local(t time.Time) string {
	return t.In(f.zone).Format("02/01/2006 a las 15:04:05 (UTC-07:00)")
}
