package filing

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// Conclusion names a filing, made by a procedure's form, that has been signed or
// refused and has no part still on its way to a signature.
type Conclusion struct {
	ID          string     `db:"id"`
	CitizenID   string     `db:"citizen_id"`
	FiledByKind actor.Kind `db:"filed_by_kind"`
	FiledByID   string     `db:"filed_by_id"`
}

// Concluded returns the filings that the events conclude. It takes no actor: it
// is for whoever follows the ledger, in their own transaction.
func Concluded(ctx context.Context, q store.Querier, events []ledger.Event) (concluded []Conclusion, err error) {
	var ended, stopped []string
	for _, e := range events {
		switch e.Type {
		case ledger.FilingSigned, ledger.FilingRefused:
			ended = append(ended, e.Data.FilingID)
		case ledger.FilingNeedsAttention, ledger.FilingResolved:
			stopped = append(stopped, e.Data.FilingID) // a part that stops must not hold back the news of the rest
		}
	}
	if ended == nil && stopped == nil {
		return nil, nil
	}
	// The sender is that of the event's own filing, since a replacement may have another.
	err = q.Select(ctx, &concluded, `
		SELECT DISTINCT whole.id, whole.citizen_id, moved.filed_by_kind, moved.filed_by_id
		FROM filings AS moved JOIN filings AS whole ON whole.id = coalesce(nullif(moved.parent_id, ''), moved.id)
		WHERE (moved.id IN ($1) OR moved.id IN ($2) AND moved.parent_id <> '' AND moved.status IN ('needs_attention', 'abandoned'))
		  AND whole.procedure_slug <> '' AND whole.status IN ('signed', 'refused')
		  AND NOT EXISTS (SELECT 1 FROM filings WHERE parent_id <> '' AND parent_id = whole.id AND status IN ('pending', 'signing'))`,
		ended, stopped)
	return concluded, err
}
