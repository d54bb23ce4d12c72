package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

// recoveriesOf returns the ledger.recovered of each recovery that brought any of the events.
func (s *Service) recoveriesOf(ctx context.Context, events history) (history, error) {
	recoveries, err := checked(s.cfg.Ledger.Recoveries(ctx))
	return slices.DeleteFunc(recoveries, func(r ledger.Event) bool { return !slices.ContainsFunc(events, r.Brought) }), err
}

// recoveries says which facts of a subject, named by a feminine noun, were lost for a while.
func (r receiptSheet) recoveries(subject string, events, recoveries history) {
	if len(recoveries) == 0 {
		return
	}
	r.heading("Datos recuperados")
	for _, recovery := range recoveries {
		var kept, rebuilt []string
		for _, e := range events {
			switch name := strings.ToLower(cmp.Or(eventNames[e.Type], e.Type)); {
			case !recovery.Brought(e):
			case e.Data.Origin == ledger.FromRow:
				rebuilt = append(rebuilt, name)
			default:
				kept = append(kept, name)
			}
		}
		r.finding("Recuperados el", r.local(recovery.OccurredAt))
		r.remark("El portal había vuelto a una copia de seguridad a la que le faltaban datos de esta " + subject +
			". Desde entonces y hasta esta fecha, pudieron no estar a la vista.")
		if len(kept) > 0 {
			r.remark("Se recuperaron con su fecha y hora originales: " + strings.Join(kept, ", ") + ".")
		}
		if len(rebuilt) > 0 {
			r.remark("Se reconstruyeron con otros datos del portal, porque faltaba su asiento: " + strings.Join(rebuilt, ", ") + ".")
		}
	}
}

// printRepeats tells of the times that a restored portal took the notice for new.
func (f noticeFacts) printRepeats(r receiptSheet) {
	first := f.own.first(ledger.NoticeAvailable)
	for _, e := range f.own {
		if e.Type == ledger.NoticeAvailable && e.OccurredAt.After(first.OccurredAt) {
			r.field("Mensaje repetido", r.local(e.OccurredAt))
			r.remark("El portal volvió a recibirlo cuando le faltaba el primero. Las fechas se cuentan desde el primero.")
		}
	}
}
