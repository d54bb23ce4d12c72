package relay

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

type endpoint struct {
	ID                string     `db:"id"`
	URL               string     `db:"url"`
	EventTypes        string     `db:"event_types"`
	Secret            string     `db:"secret"`
	PreviousSecret    string     `db:"previous_secret"`
	PreviousExpiresAt *time.Time `db:"previous_expires_at"`
	Seq               int64      `db:"seq"`
	Failures          int        `db:"failures"`
	FailingSince      *time.Time `db:"failing_since"`
	LastSuccessAt     *time.Time `db:"last_success_at"`
	DueAt             *time.Time `db:"due_at"`
	CreatedAt         time.Time  `db:"created_at"`
	PausedAt          *time.Time `db:"paused_at"`
	DeletedAt         *time.Time `db:"-"`
}

const selectEndpoints = `
	SELECT id, url, event_types, secret, previous_secret, previous_expires_at, seq,
	       failures, failing_since, last_success_at, due_at, created_at, paused_at
	FROM endpoints WHERE deleted_at IS NULL`

// asStored spells an ID as the portal does, however it was typed.
func asStored(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

func getEndpoint(ctx context.Context, q store.Querier, id string) (e endpoint, err error) {
	err = q.Get(ctx, &e, selectEndpoints+` AND id = $1`, asStored(id))
	return e, fault.OrNotFound(err)
}

func lockEndpoint(ctx context.Context, tx *store.Tx, id string) (e endpoint, err error) {
	err = tx.GetLocked(ctx, &e, selectEndpoints+` AND id = $1`, asStored(id))
	return e, fault.OrNotFound(err)
}

func listEndpoints(ctx context.Context, q store.Querier, before string, limit int) (list []endpoint, err error) {
	err = q.Select(ctx, &list, selectEndpoints+` AND id < $1 ORDER BY id DESC LIMIT $2`, before, limit)
	return list, err
}

func countEndpoints(ctx context.Context, q store.Querier) (n int, err error) {
	err = q.Get(ctx, &n, `SELECT count(*) FROM endpoints WHERE deleted_at IS NULL`)
	return n, err
}

func endpointsBehind(ctx context.Context, q store.Querier, head int64) (ids []string, err error) {
	err = q.Select(ctx, &ids, `SELECT id FROM endpoints WHERE deleted_at IS NULL AND seq < $1`, head)
	return ids, err
}

func insertEndpoint(ctx context.Context, tx *store.Tx, e endpoint) error {
	return tx.Insert(ctx, "endpoints (id, url, event_types, secret, seq, created_at)",
		[]store.Row{{e.ID, e.URL, e.EventTypes, e.Secret, e.Seq, e.CreatedAt}})
}

func saveEndpoint(ctx context.Context, tx *store.Tx, e endpoint) error {
	_, err := tx.Exec(ctx, `
		UPDATE endpoints SET url = $2, event_types = $3, secret = $4, previous_secret = $5, previous_expires_at = $6, seq = $7,
			failures = $8, failing_since = $9, last_success_at = $10, due_at = $11, paused_at = $12, deleted_at = $13
		WHERE id = $1`,
		e.ID, e.URL, e.EventTypes, e.Secret, e.PreviousSecret, e.PreviousExpiresAt, e.Seq,
		e.Failures, e.FailingSince, e.LastSuccessAt, e.DueAt, e.PausedAt, e.DeletedAt)
	return err
}

func eraseEndpoint(ctx context.Context, db *store.DB, id string) (more bool, err error) {
	n, err := db.Exec(ctx, `DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE endpoint_id = $1 LIMIT $2)`, id, rowBatch)
	if err != nil || n > 0 {
		return n > 0, err
	}
	_, err = db.Exec(ctx, `DELETE FROM endpoints WHERE id = $1`, id)
	return false, err
}

func insertDeliveries(ctx context.Context, tx *store.Tx, endpointID string, events []ledger.Event) error {
	rows := make([]store.Row, len(events))
	for i, e := range events {
		rows[i] = store.Row{store.NewID(tx.Now()), endpointID, e.Evidence.Seq, e.ID, e.Type, Pending, tx.Now()}
	}
	return tx.Insert(ctx, "deliveries (id, endpoint_id, seq, event_id, event_type, status, next_attempt_at)", rows)
}

// due is what it takes to attempt a delivery.
type due struct {
	ID        string `db:"id"`
	Seq       int64  `db:"seq"`
	EventID   string `db:"event_id"`
	EventType string `db:"event_type"`
	Tries     int    `db:"tries"`
}

func dueDeliveries(ctx context.Context, q store.Querier, endpointID string, now time.Time) (batch []due, err error) {
	err = q.Select(ctx, &batch, `
		SELECT id, seq, event_id, event_type, tries FROM deliveries
		WHERE endpoint_id = $1 AND status = 'pending' AND next_attempt_at <= $2
		ORDER BY next_attempt_at, id LIMIT $3`, endpointID, now, sendBatch)
	return batch, err
}

// firstPending is the time of the endpoint's next attempt, or nil.
func firstPending(ctx context.Context, q store.Querier, endpointID string) (at *time.Time, err error) {
	err = q.Get(ctx, &at, `
		SELECT next_attempt_at FROM deliveries WHERE endpoint_id = $1 AND status = 'pending'
		ORDER BY next_attempt_at LIMIT 1`, endpointID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return at, err
}

func insertAttempts(ctx context.Context, tx *store.Tx, outcomes []outcome) error {
	rows := make([]store.Row, len(outcomes))
	for i, o := range outcomes {
		rows[i] = store.Row{o.ID, store.NewID(o.At), o.At, o.StatusCode, o.Error, o.Detail}
	}
	return tx.Insert(ctx, "delivery_attempts (delivery_id, id, at, status_code, error, detail)", rows)
}

func markDelivered(ctx context.Context, tx *store.Tx, ids []string) error {
	_, err := tx.Exec(ctx, `
		UPDATE deliveries SET status = 'delivered', next_attempt_at = NULL, finished_at = $1 WHERE id IN ($2)`, tx.Now(), ids)
	return err
}

// markTried passes over a delivery that was moved on or restarted meanwhile.
func markTried(ctx context.Context, tx *store.Tx, ids []string, tries int, status DeliveryStatus, next, finished *time.Time) error {
	_, err := tx.Exec(ctx, `
		UPDATE deliveries SET tries = tries + 1, status = $1, next_attempt_at = $2, finished_at = $3
		WHERE id IN ($4) AND tries = $5 AND finished_at IS NULL`, status, next, finished, ids, tries)
	return err
}

const restart = `UPDATE deliveries SET status = 'pending', tries = 0, next_attempt_at = $1, finished_at = NULL WHERE endpoint_id = $2`

// owed holds for the failed deliveries that a resume sends again.
const owed = `deliveries.status = 'failed' AND EXISTS (
	SELECT 1 FROM endpoints AS e
	WHERE e.id = deliveries.endpoint_id AND (e.last_success_at IS NULL OR e.last_success_at <= deliveries.finished_at))`

func restartDeliveries(ctx context.Context, tx *store.Tx, endpointID string) (restarted int64, err error) {
	pending, err := tx.Exec(ctx, restart+` AND status = 'pending' AND tries > 0`, tx.Now(), endpointID)
	if err != nil {
		return 0, err
	}
	failed, err := tx.Exec(ctx, restart+` AND `+owed, tx.Now(), endpointID)
	return pending + failed, err
}

func restartFailed(ctx context.Context, tx *store.Tx, endpointID string) (restarted int64, err error) {
	return tx.Exec(ctx, restart+` AND status = 'failed'`, tx.Now(), endpointID)
}

func restartDelivery(ctx context.Context, tx *store.Tx, endpointID, id string) (Delivery, error) {
	list, err := readDeliveries(ctx, tx, restart+` AND id = $3 RETURNING `+deliveryColumns, tx.Now(), endpointID, asStored(id))
	if err != nil {
		return Delivery{}, err
	} else if len(list) == 0 {
		return Delivery{}, fault.ErrNotFound
	}
	return list[0], nil
}

const deliveryColumns = `id, event_id, event_type, seq, status, next_attempt_at`

// listDeliveries takes one of the three states, or "" for any. It goes into the
// query's text because SQLite picks a partial index by that alone.
func listDeliveries(ctx context.Context, q store.Querier, endpointID string, status DeliveryStatus, before string, limit int) ([]Delivery, error) {
	filter := map[DeliveryStatus]string{
		Pending: `AND status = 'pending'`, Delivered: `AND status = 'delivered'`, Failed: `AND status = 'failed'`,
	}[status]
	return readDeliveries(ctx, q, `
		SELECT `+deliveryColumns+` FROM deliveries WHERE endpoint_id = $1 AND id < $2 `+filter+`
		ORDER BY id DESC LIMIT $3`, endpointID, before, limit)
}

func readDeliveries(ctx context.Context, q store.Querier, query string, args ...any) (list []Delivery, err error) {
	if err := q.Select(ctx, &list, query, args...); err != nil {
		return nil, err
	}
	ids, byID := make([]string, len(list)), map[string]*Delivery{}
	for i := range list {
		list[i].Attempts = []DeliveryAttempt{}
		ids[i], byID[list[i].ID] = list[i].ID, &list[i]
	}
	var attempts []struct {
		DeliveryID string `db:"delivery_id"`
		DeliveryAttempt
	}
	err = q.Select(ctx, &attempts, `
		SELECT delivery_id, at, status_code, error, detail FROM delivery_attempts WHERE delivery_id IN ($1) ORDER BY id`, ids)
	for _, a := range attempts {
		byID[a.DeliveryID].Attempts = append(byID[a.DeliveryID].Attempts, a.DeliveryAttempt)
	}
	return list, err
}

func countBacklog(ctx context.Context, q store.Querier) (b Backlog, err error) {
	const live = `endpoint_id IN (SELECT id FROM endpoints WHERE deleted_at IS NULL)`
	err = q.Get(ctx, &b, `SELECT
		(SELECT count(*) FROM deliveries WHERE status = 'pending' AND `+live+`) AS pending,
		(SELECT count(*) FROM deliveries WHERE status = 'failed' AND `+live+`) AS failed,
		(SELECT count(*) FROM endpoints WHERE paused_at IS NOT NULL AND deleted_at IS NULL) AS paused`)
	return b, err
}

func countFailed(ctx context.Context, q store.Querier) (map[string]int, error) {
	var rows []struct {
		EndpointID string `db:"endpoint_id"`
		Failed     int    `db:"failed"`
	}
	err := q.Select(ctx, &rows, `SELECT endpoint_id, count(*) AS failed FROM deliveries WHERE status = 'failed' GROUP BY endpoint_id`)
	counts := make(map[string]int, len(rows))
	for _, r := range rows {
		counts[r.EndpointID] = r.Failed
	}
	return counts, err
}

// deleteFinished asks for finished_at twice: PostgreSQL checks the outer
// condition again on a row that a retry has just restarted.
func deleteFinished(ctx context.Context, db *store.DB, before time.Time) (int64, error) {
	return db.Exec(ctx, `
		DELETE FROM deliveries WHERE coalesce(finished_at, $1) < $1 AND id IN (
			SELECT id FROM deliveries WHERE finished_at < $1 AND NOT (`+owed+`) LIMIT $2)`, before, rowBatch)
}
