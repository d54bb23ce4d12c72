package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/store"
)

func (g *Gateway) load(ctx context.Context, q store.Querier, now time.Time) (budget, error) {
	b := budget{readAt: now, limit: g.limit}
	// Slots from the future, which a clock that was set back leaves, would block for that long.
	err := q.Select(ctx, &b.slots, `
		SELECT id, at, lane, citizen, citizens_window FROM gdi_slots WHERE at > $1 AND at < $2 ORDER BY at`,
		now.Add(-window), now.Add(window))
	if err != nil {
		return b, err
	}
	var waits []struct {
		Name  string    `db:"name"`
		Until time.Time `db:"until"`
	}
	err = q.Select(ctx, &waits, `SELECT name, until FROM gdi_waits`)
	for _, w := range waits {
		switch w.Name {
		case waitAll:
			b.closedUntil = w.Until
		case waitCitizens:
			b.citizensClosedUntil = w.Until
		case waitPeople:
			b.peopleWaitingUntil = w.Until
		case waitLine:
			b.savingUntil = w.Until
		}
	}
	return b, err
}

func insertSlots(ctx context.Context, tx *store.Tx, slots []slot, holder string) error {
	// A slot outlives its window here because a slow request moves it forward.
	if _, err := tx.Exec(ctx, `DELETE FROM gdi_slots WHERE at <= $1`, slots[0].At.Add(-window-RequestTimeout)); err != nil {
		return err
	}
	rows := make([]store.Row, len(slots))
	for i, s := range slots {
		rows[i] = store.Row{s.ID, s.At, s.Lane, s.Citizen, s.CitizensWindow, holder}
	}
	return tx.Insert(ctx, "gdi_slots (id, at, lane, citizen, citizens_window, holder)", rows)
}

// claimHeld returns the slots that were taken for a row in line, which count from now.
func (g *Gateway) claimHeld(ctx context.Context, holder string) (slots []slot, err error) {
	const held = `holder = $1 AND at > $2`
	var found bool
	err = g.db.Get(ctx, &found, `SELECT EXISTS (SELECT 1 FROM gdi_slots WHERE `+held+`)`, holder, g.db.Now().Add(-heldFor))
	if err != nil || !found {
		return nil, err
	}
	err = g.db.Write(ctx, func(tx *store.Tx) error {
		slots = nil
		return tx.Select(ctx, &slots, `UPDATE gdi_slots SET holder = '', at = $3 WHERE `+held+` RETURNING id, at, lane, citizen, citizens_window`,
			holder, tx.Now().Add(-heldFor), tx.Now())
	})
	return slots, err
}

func (g *Gateway) moveSlot(ctx context.Context, s slot, to time.Time) error {
	_, err := g.db.Exec(ctx, `UPDATE gdi_slots SET at = $1 WHERE id = $2`, to, s.ID)
	return err
}

func (g *Gateway) deleteSlot(ctx context.Context, s slot) error {
	_, err := g.db.Exec(ctx, `DELETE FROM gdi_slots WHERE id = $1`, s.ID)
	return err
}

func (g *Gateway) waitUntil(ctx context.Context, name string, until time.Time) error {
	_, err := g.db.Exec(ctx, `
		INSERT INTO gdi_waits (name, until) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET until = excluded.until WHERE excluded.until > gdi_waits.until`, name, until)
	return err
}

func (g *Gateway) recordFailure(ctx context.Context, at time.Time, e *gdiclient.Error) error {
	_, err := g.db.Exec(ctx, `
		INSERT INTO gdi_failure (id, at, since, ongoing, kind, status, message, correlation_id) VALUES (1, $1, $1, true, $2, $3, $4, $5)
		ON CONFLICT (id) DO UPDATE SET at = $1, ongoing = true, kind = $2, status = $3, message = $4, correlation_id = $5,
		       since = CASE WHEN gdi_failure.ongoing THEN gdi_failure.since ELSE $1 END`,
		at, e.Kind, e.Status, Describe(e), e.CorrelationID)
	return err
}

func (g *Gateway) recordSuccess(ctx context.Context) error {
	outage, err := g.Outage(ctx)
	if err != nil || outage == nil {
		return err
	}
	g.log.InfoContext(ctx, "GDI answers again")
	_, err = g.db.Exec(ctx, `UPDATE gdi_failure SET ongoing = false`)
	return err
}

func (g *Gateway) lastFailure(ctx context.Context) (*Failure, error) {
	var f Failure
	err := g.db.Get(ctx, &f, `SELECT at, since, ongoing, kind, status, message, correlation_id FROM gdi_failure`)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return &f, err
}
