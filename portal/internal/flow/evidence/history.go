package evidence

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// history is events about one subject, oldest first.
type history []ledger.Event

// checked refuses an event that does not have its own hash, which the portal must
// not sign for. Events from another fork were recorded late, so with any it goes by the clock.
func checked(events []ledger.Event, err error) (history, error) {
	for _, e := range events {
		if _, err := ledger.CheckLine(e.Line); err != nil {
			return nil, fmt.Errorf("the ledger is damaged at seq %d, run \"gdi-portal ledger verify\": %w", e.Evidence.Seq, err)
		}
	}
	if slices.ContainsFunc(events, func(e ledger.Event) bool { return e.Data.Origin != "" }) {
		slices.SortStableFunc(events, func(a, b ledger.Event) int { return a.OccurredAt.Compare(b.OccurredAt) })
	}
	return events, err
}

// copyOf returns the event that holds the hash of a document's present copy, if it has one.
func (s *Service) copyOf(ctx context.Context, documentID string) (history, error) {
	events, err := checked(s.cfg.Ledger.OfCopy(ctx, documentID))
	return events[max(0, len(events)-1):], err
}

// first returns the earliest event of a type, or the zero event.
func (h history) first(eventType string) (first ledger.Event) {
	for _, e := range h {
		if e.Type == eventType && (first.Type == "" || e.OccurredAt.Before(first.OccurredAt)) {
			first = e
		}
	}
	return first
}

// last returns the last event recorded of any of the types, or the zero event.
func (h history) last(types ...string) ledger.Event {
	for _, e := range slices.Backward(h) {
		if slices.Contains(types, e.Type) {
			return e
		}
	}
	return ledger.Event{}
}

// when returns the time of the earliest event of a type, or nil.
func (h history) when(eventType string) *time.Time {
	if e := h.first(eventType); e.Type != "" {
		return &e.OccurredAt
	}
	return nil
}

func merge(histories ...history) history {
	all := slices.Concat(histories...)
	slices.SortFunc(all, func(a, b ledger.Event) int { return cmp.Compare(a.Evidence.Seq, b.Evidence.Seq) })
	return slices.CompactFunc(all, func(a, b ledger.Event) bool { return a.Evidence.Seq == b.Evidence.Seq })
}

var eventNames = map[string]string{
	ledger.NoticeAvailable:         "Puesta a disposición",
	ledger.NoticeOpened:            "Primera apertura",
	ledger.NoticeAcknowledged:      "Acuse de recibo",
	ledger.NoticeHandedOver:        "Entrega en persona",
	ledger.NoticeWithheld:          "Acceso interrumpido",
	ledger.NoticeRestored:          "Acceso restablecido",
	ledger.NoticeTermSet:           "Fijación del plazo",
	ledger.DocumentArchived:        "Archivo del PDF",
	ledger.DocumentSigned:          "Aviso de firma",
	ledger.DocumentNumbered:        "Aviso de numeración",
	ledger.DocumentSignatureFailed: "Intento de firma fallido",
	ledger.FilingReceived:          "Recepción",
	ledger.FilingSigned:            "Firma y numeración",
	ledger.FilingSignedTwice:       "Segunda numeración",
	ledger.FilingResubmitted:       "Nuevo envío a la firma",
	ledger.FilingRefused:           "Rechazo",
	ledger.FilingNeedsAttention:    "Pase a revisión",
	ledger.FilingResolved:          "Decisión del municipio",
	ledger.FilingProposed:          "Envío al expediente",
	ledger.Recovered:               "Recuperación de datos",
}
