package seal

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// askAgainAfter is how long a seal is left to the replica that last asked for its stamp.
const askAgainAfter = time.Minute

// stampNewest is the background pass. Newer seals go first, since a stamp is
// worth more the closer it is to its events. A failure ends the pass, so an
// authority that is down is asked once in lookEvery, whatever the backlog.
func (s *Service) stampNewest(ctx context.Context) (more bool, err error) {
	const free = `stamp IS NULL AND (stamp_asked_at IS NULL OR stamp_asked_at <= $1)`
	now := s.db.Now()
	var r row
	err = s.db.Get(ctx, &r, `SELECT number, statement FROM seals WHERE `+free+` ORDER BY number DESC LIMIT 1`, now.Add(-askAgainAfter))
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	claimed, err := s.db.Exec(ctx, `UPDATE seals SET stamp_asked_at = $2 WHERE number = $3 AND `+free, now.Add(-askAgainAfter), now, r.Number)
	if err != nil || claimed == 0 {
		return err == nil, err
	}
	stamp, err := s.stamp(ctx, ctx, r.Number, r.Text)
	return stamp != nil, err
}

// stamp asks the authority for as long as asking lasts, and returns the stamp
// that the seal then has, or nil. The authority's failure is recorded, not returned.
func (s *Service) stamp(ctx, asking context.Context, number int64, text []byte) (reply []byte, err error) {
	stamp, failure := requestStamp(asking, s.cfg.AuthorityURL, text)
	switch {
	case failure != nil && asking.Err() != nil:
		return nil, ctx.Err()
	case failure != nil:
		s.log.WarnContext(ctx, "a seal could not be stamped, and will be tried again", "seal", number, "error", failure)
		return nil, s.recordFailure(ctx, workStamping, failure)
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		return tx.Get(ctx, &reply, `UPDATE seals SET stamp = coalesce(stamp, $1) WHERE number = $2 RETURNING stamp`, stamp.reply, number)
	})
	if err != nil {
		return nil, err
	}
	return reply, s.clearFailure(ctx, workStamping)
}
