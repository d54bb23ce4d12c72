package citizen

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/store"
)

// GDI registers five people a minute, so a bulk load takes hours. They wait in
// the gateway's line, in these ranks.
const (
	rankEstado   = iota // a change of estado alone, such as a block, takes no slot from a registration
	rankAwaited         // has a filing waiting
	rankNameless        // begins with a GET, of which GDI allows more
	rankUsual
	rankCheck // nothing depends on it
)

const (
	// awaitedFor outlasts the longest wait between two tries of a filing.
	awaitedFor = time.Hour
	// sleepInLine is how long a job sleeps unless the line wakes it.
	sleepInLine = 24 * time.Hour
)

// Prioritize puts c's registration ahead of those that nothing is waiting for.
// That lapses in an hour, so whoever still waits must call it again.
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
			if err := s.queue.Wake(ctx, tx, id); err != nil { // to take their new place
				return err
			}
		}
		_, err = tx.Exec(ctx, `UPDATE citizens SET awaited_until = $1 WHERE id IN ($2)`, tx.Now().Add(awaitedFor), c.IDs)
		return err
	})
}

// AfterSync has tell called with a citizen's ID each time that GDI has been told
// or asked about them, whatever it answered. Call it before the service is in use.
func (s *Service) AfterSync(tell func(ctx context.Context, id string) error) { s.afterSync = tell }

// syncInTurn is sync, once those who go first have had their turn.
func (s *Service) syncInTurn(ctx context.Context, id string) (next time.Time, err error) {
	place, err := s.placeOf(ctx, id)
	if err != nil {
		return next, err
	}
	waiting, err := s.line.Do(ctx, place, func(ctx context.Context) (err error) {
		next, err = s.sync(ctx, id)
		return err
	})
	switch {
	case waiting:
		next = s.db.Now().Add(sleepInLine)
	case err == nil && s.afterSync != nil:
		err = s.afterSync(ctx, id)
	}
	return next, err
}

// placeOf ranks a citizen. A registration that is failing holds nobody up.
func (s *Service) placeOf(ctx context.Context, id string) (gateway.Place, error) {
	place := gateway.Place{ID: id, Rank: rankUsual, Since: s.db.Now()}
	r, err := selectOne(ctx, s.db, id)
	if err != nil {
		return place, err
	}
	var awaited bool
	err = s.db.Get(ctx, &awaited, `SELECT EXISTS (SELECT 1 FROM citizens WHERE id = $1 AND awaited_until > $2)`, id, place.Since)
	switch {
	case r.wants() && r.WantName == "" && r.WantEstado != validatedUnlessBlocked:
		place.Rank = rankEstado
	case !r.wants() && r.lookupLane() == gateway.Check:
		place.Rank = rankCheck
	case awaited && r.Failures == 0:
		place.Rank = rankAwaited
	case r.WantName == "":
		place.Rank = rankNameless
	}
	return place, err
}

// lookupLane is the lane in which to ask GDI about r, with nothing to tell it.
func (r row) lookupLane() gateway.Lane {
	if r.GDIID == "" && !elevenDigits(r.CountryID) {
		return gateway.Filing // nothing can be done for them without the UUID
	}
	return gateway.Check
}
