package alert

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/warning"
	"github.com/gdi-portal/gdi-portal/store"
)

type alert struct {
	ID         string     `db:"id"`
	Recipient  string     `db:"recipient"`
	Status     string     `db:"status"`
	DueAt      *time.Time `db:"due_at"`
	SealedAt   *time.Time `db:"sealed_at"`
	Failures   int        `db:"failures"`
	FinishedAt *time.Time `db:"finished_at"`
	// IsWarning is set if it mails the warning that has its ID.
	IsWarning bool `db:"is_warning"`
}

const selectAlerts = `SELECT id, recipient, status, due_at, sealed_at, failures, finished_at, is_warning FROM alerts `

// lock is held to add to an alert, seal it or finish it.
func lock(ctx context.Context, tx *store.Tx) error { return tx.Lock(ctx, "alerts") }

// markOn returns since when mail has been on: since this process started, if it was off.
func (s *service) markOn(ctx context.Context) (time.Time, error) {
	var since time.Time
	if _, err := s.db.Exec(ctx, `UPDATE alert_state SET on_since = $1 WHERE on_since IS NULL`, s.started); err != nil {
		return since, err
	}
	err := s.db.Get(ctx, &since, `SELECT on_since FROM alert_state`)
	return since, err
}

func markOff(ctx context.Context, tx *store.Tx) error {
	_, err := tx.Exec(ctx, `UPDATE alert_state SET on_since = NULL WHERE on_since IS NOT NULL`)
	return err
}

// selectLatest returns each recipient's alert that is gathering, else the one
// being sent, else the last sent if that is recent enough to matter.
func selectLatest(ctx context.Context, tx *store.Tx, recipients []string) (map[string]alert, error) {
	var alerts []alert
	err := tx.Select(ctx, &alerts, selectAlerts+`
		WHERE recipient IN ($1) AND NOT is_warning AND (status IN ('gathering', 'sending') OR status = 'sent' AND finished_at > $2)
		ORDER BY status = 'gathering', status = 'sending', finished_at`, recipients, tx.Now().Add(-max(citizenQuiet, operatorQuiet)))
	latest := make(map[string]alert, len(alerts))
	for _, a := range alerts {
		latest[a.Recipient] = a
	}
	return latest, err
}

func insert(ctx context.Context, tx *store.Tx, alerts []alert, items []store.Row) error {
	rows := make([]store.Row, len(alerts))
	for i, a := range alerts {
		rows[i] = store.Row{a.ID, a.Recipient, gathering, a.DueAt, a.IsWarning}
	}
	if err := tx.Insert(ctx, "alerts (id, recipient, status, due_at, is_warning)", rows); err != nil {
		return err
	}
	return tx.Insert(ctx, "alert_items (alert_id, type, subject, citizen_id)", items)
}

func selectItems(ctx context.Context, q store.Querier, id string) (items []item, err error) {
	err = q.Select(ctx, &items, `SELECT DISTINCT type, subject, citizen_id FROM alert_items WHERE alert_id = $1`, id)
	return items, err
}

// selectNewWarnings returns an alert for each of a batch of the warnings that
// were added since a time and have none.
func selectNewWarnings(ctx context.Context, q store.Querier, since time.Time) (alerts []alert, err error) {
	err = q.Select(ctx, &alerts, `
		SELECT id, citizen_id AS recipient FROM warnings AS w
		WHERE created_at >= $1 AND NOT EXISTS (SELECT 1 FROM alerts WHERE id = w.id) ORDER BY id LIMIT $2`, since, batch)
	return alerts, err
}

func selectDue(ctx context.Context, q store.Querier, now time.Time) (ids []string, err error) {
	err = q.Select(ctx, &ids, `SELECT id FROM alerts WHERE status = 'gathering' AND due_at <= $1 ORDER BY due_at LIMIT $2`, now, batch)
	return ids, err
}

// selectNextDue returns the time at which the first gathering ends, if any does.
func selectNextDue(ctx context.Context, q store.Querier) (first []time.Time, err error) {
	err = q.Select(ctx, &first, `SELECT due_at FROM alerts WHERE status = 'gathering' AND due_at IS NOT NULL ORDER BY due_at LIMIT 1`)
	return first, err
}

func selectUnfinished(ctx context.Context, tx *store.Tx) (alerts []alert, err error) {
	err = tx.Select(ctx, &alerts, selectAlerts+`WHERE finished_at IS NULL LIMIT $1`, batch)
	return alerts, err
}

func markSending(ctx context.Context, tx *store.Tx, ids []string) error {
	_, err := tx.Exec(ctx, `UPDATE alerts SET status = 'sending', sealed_at = $1 WHERE id IN ($2)`, tx.Now(), ids)
	return err
}

// claim takes the lease of an alert that is due, and returns the alert either
// way: the zero alert if it is gone.
func (s *service) claim(ctx context.Context, id string) (a alert, mine bool, err error) {
	now := s.db.Now()
	claimed, err := s.db.Exec(ctx, `UPDATE alerts SET due_at = $3 WHERE id = $1 AND status = 'sending' AND due_at <= $2`, id, now, now.Add(lease))
	if err != nil {
		return a, false, err
	}
	if err = s.db.Get(ctx, &a, selectAlerts+`WHERE id = $1`, id); errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return a, claimed > 0, err
}

func (s *service) postpone(ctx context.Context, id string, until time.Time) error {
	_, err := s.db.Exec(ctx, `UPDATE alerts SET due_at = $2, failures = failures + 1 WHERE id = $1`, id, until)
	return err
}

// markFinished stores the end of a, and when the alert waiting for it is due.
func markFinished(ctx context.Context, tx *store.Tx, a alert, nextDue *time.Time) error {
	if _, err := tx.Exec(ctx, `UPDATE alerts SET status = $2, finished_at = $3 WHERE id = $1`, a.ID, a.Status, a.FinishedAt); err != nil || a.IsWarning {
		return err
	}
	_, err := tx.Exec(ctx, `UPDATE alerts SET due_at = $2 WHERE recipient = $1 AND finished_at IS NULL AND due_at IS NULL`, a.Recipient, nextDue)
	return err
}

// prune deletes a batch of the alerts that finished long ago, and the warnings
// that were left because mail is off.
func (s *service) prune(ctx context.Context) (more bool, err error) {
	if err := warning.RemoveBefore(ctx, s.db, s.db.Now().Add(-keepFor)); err != nil {
		return false, err
	}
	var ids []string
	err = s.db.Select(ctx, &ids, `SELECT id FROM alerts WHERE finished_at < $1 LIMIT 500`, s.db.Now().Add(-keepFor))
	if err != nil || len(ids) == 0 {
		return false, err
	}
	_, err = s.db.Exec(ctx, `DELETE FROM alerts WHERE id IN ($1)`, ids)
	return true, err
}
