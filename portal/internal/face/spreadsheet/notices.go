package spreadsheet

import (
	"iter"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// SendNotices is [Send] for notices, which the API and the console both export.
func SendNotices(cfg Config, w http.ResponseWriter, r *http.Request, notices iter.Seq2[notice.Notice, error]) error {
	return Send(cfg, w, r, "notificaciones", noticeColumns, notices)
}

var noticeColumns = []Column[notice.Notice]{
	Text("Nombre", func(n notice.Notice) string { return n.Citizen.FullName }),
	Text("CUIL o CUIT", func(n notice.Notice) string { return citizen.FormatCUIL(orEmpty(n.Citizen.CountryID)) }),
	Text("Expediente", func(n notice.Notice) string { return n.Case.Number }),
	Text("Asunto", func(n notice.Notice) string { return n.Case.Reference }),
	Text("Número de documento", func(n notice.Notice) string { return orEmpty(n.Document.OfficialNumber) }),
	Text("Documento", func(n notice.Notice) string { return n.Document.Name }),
	Time("Disponible", func(n notice.Notice) *time.Time { return &n.AvailableAt }),
	Time("Primera apertura", func(n notice.Notice) *time.Time { return n.OpenedAt }),
	Text("Abierta por", func(n notice.Notice) string { return n.OpenedBy.Name }),
	Time("Acuse de recibo", func(n notice.Notice) *time.Time { return n.AcknowledgedAt }),
	Text("Acuse por", func(n notice.Notice) string { return n.AcknowledgedBy.Name }),
	Time("Entrega en persona", func(n notice.Notice) *time.Time { return n.HandedOverAt }),
	Time("No disponible desde", func(n notice.Notice) *time.Time { return n.WithheldAt }),
	Text("Fecha de notificación", func(n notice.Notice) string {
		if n.Dates.Legal == nil {
			return ""
		}
		return datetext.Short(n.Dates.Legal.Date)
	}),
	Text("Vencimiento del plazo", func(n notice.Notice) string {
		if n.Dates.Due == nil {
			return ""
		}
		return datetext.Short(n.Dates.Due.Date)
	}),
	Text("Fechas provisorias", func(n notice.Notice) string {
		switch d := n.Dates; {
		case d.Legal == nil:
			return ""
		case d.Legal.Provisional:
			return "Sí"
		case d.Due != nil && d.Due.Provisional:
			return "Solo el vencimiento"
		}
		return "No"
	}),
	Text("Identificador", func(n notice.Notice) string { return n.ID }),
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
