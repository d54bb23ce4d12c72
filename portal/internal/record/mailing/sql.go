package mailing

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

type eventRow struct {
	Event
	RecipientID string `db:"recipient_id"`
	Unchained   bool   `db:"unchained"`
}

// unchained holds for an event e whose prev_hash contradicts the event just before it.
const unchained = `EXISTS (
	SELECT 1 FROM mailing_events AS p
	WHERE p.seq = e.seq - 1 AND p.org_id = e.org_id AND p.hash <> '' AND e.prev_hash NOT IN ('', p.hash))`

func insertEvent(ctx context.Context, tx *store.Tx, e webhook.NotificadoEvent) (added bool, err error) {
	var occurredAt *time.Time
	if year := e.OccurredAt.Year(); 1 < year && year <= 9999 { // RFC 3339 can show no other
		occurredAt = &e.OccurredAt
	}
	n, err := tx.Exec(ctx, `
		INSERT INTO mailing_events (id, mailing_id, recipient_id, type, occurred_at, indicio, org_id, seq, hash, prev_hash)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING`,
		e.ID, e.Data.NotificationID, e.Data.RecipientID, e.Type, occurredAt, e.Data.Indicio,
		e.OrgID, e.Evidence.Seq, e.Evidence.Hash, e.Evidence.PrevHash)
	return n > 0, err
}

func breaksChain(ctx context.Context, tx *store.Tx, e webhook.NotificadoEvent) (broken bool, err error) {
	err = tx.Get(ctx, &broken, `
		SELECT EXISTS (SELECT 1 FROM mailing_events AS e WHERE e.seq IN ($1, $2) AND e.org_id = $3 AND `+unchained+`)`,
		e.Evidence.Seq, e.Evidence.Seq+1, e.OrgID)
	return broken, err
}

func eventsOf(ctx context.Context, q store.Querier, mailingID string) (rows []eventRow, err error) {
	err = q.Select(ctx, &rows, `
		SELECT id, recipient_id, type, occurred_at, indicio, seq, hash, prev_hash, `+unchained+` AS unchained
		FROM mailing_events AS e WHERE mailing_id = $1 ORDER BY seq, id`, mailingID)
	return rows, err
}
