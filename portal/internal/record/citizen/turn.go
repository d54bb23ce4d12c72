package citizen

import (
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// GDI registers five people a minute, so a bulk load takes hours. Whoever has a
// filing waiting goes first: their job heads the queue, and the others are put
// off until it is done, since they would take each slot as it came free.

const (
	// awaitedFor outlasts the longest wait between two tries of a filing.
	awaitedFor = 5 * time.Minute
	// giveWayFor is how long a job is put off for somebody who is awaited.
	giveWayFor = 10 * time.Second
)

// Prioritize puts c's registration ahead of those that nothing is waiting for.
// That lapses within minutes, so whoever still waits must call it again.
func (s *Service) Prioritize(ctx context.Context, c Citizen) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		var queued []string
		err := tx.Select(ctx, &queued, `
			SELECT id FROM citizens WHERE id IN ($1) AND job_id IS NOT NULL AND (awaited_until IS NULL OR awaited_until <= $2)`, c.IDs, tx.Now())
		if err != nil {
			return err
		}
		for _, id := range queued {
			if err := s.queue.WakeFirst(ctx, tx, id); err != nil {
				return err
			}
		}
		_, err = tx.Exec(ctx, `UPDATE citizens SET awaited_until = $1 WHERE id IN ($2)`, tx.Now().Add(awaitedFor), c.IDs)
		return err
	})
}

// syncInTurn is sync, unless somebody else goes first. A registration that is
// failing holds nobody up.
func (s *Service) syncInTurn(ctx context.Context, id string) (next time.Time, err error) {
	var awaited []string
	now := s.db.Now()
	err = s.db.Select(ctx, &awaited, `SELECT id FROM citizens WHERE awaited_until > $1 AND job_id IS NOT NULL AND failures = 0`, now)
	if err != nil {
		return next, err
	}
	if len(awaited) > 0 && !slices.Contains(awaited, id) {
		r, err := selectOne(ctx, s.db, id)
		// A change of estado alone, such as a block, takes no slot from a registration.
		if estadoOnly := r.wants() && r.WantName == "" && r.WantEstado != validatedUnlessBlocked; err != nil || !estadoOnly {
			return now.Add(giveWayFor), err
		}
	}
	return s.sync(ctx, id)
}
