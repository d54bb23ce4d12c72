package contact

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

type request struct {
	Email       string     `db:"email"`
	RequestedAt time.Time  `db:"requested_at"`
	ClosedAt    *time.Time `db:"closed_at"`
}

const selectRecent = `SELECT email, requested_at, closed_at FROM email_requests WHERE citizen_id IN ($1) AND requested_at > $2 `

func lock(ctx context.Context, tx *store.Tx) error { return tx.Lock(ctx, "email requests") }

func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// selectOpen returns the request whose link works, or the zero one.
func selectOpen(ctx context.Context, q store.Querier, citizenIDs []string, now time.Time) (r request, err error) {
	if err = q.Get(ctx, &r, selectRecent+`AND closed_at IS NULL`, citizenIDs, now.Add(-linkLife)); errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return r, err
}

// selectLink returns ErrLinkGone unless the link is the citizen's and has not expired.
func selectLink(ctx context.Context, q store.Querier, citizenIDs []string, token string, now time.Time) (r request, err error) {
	if err = q.Get(ctx, &r, selectRecent+`AND hash = $3`, citizenIDs, now.Add(-linkLife), hash(token)); errors.Is(err, store.ErrNotFound) {
		err = ErrLinkGone
	}
	return r, err
}

func checkLimits(ctx context.Context, tx *store.Tx, citizenIDs []string, mailbox string) error {
	var reached bool
	err := tx.Get(ctx, &reached, `
		SELECT (SELECT count(*) FROM email_requests WHERE citizen_id IN ($1) AND requested_at > $3) >= $4
		    OR (SELECT count(*) FROM email_requests WHERE mailbox = $2 AND requested_at > $3) >= $5`,
		citizenIDs, mailbox, tx.Now().Add(-linkLife), maxPerCitizen, maxPerMailbox)
	if err == nil && reached {
		return refuse(TooMany, "has to wait: too many links were asked for within a day")
	}
	return err
}

func insert(ctx context.Context, tx *store.Tx, token, citizenID, email string) error {
	return tx.Insert(ctx, "email_requests (hash, citizen_id, email, mailbox, requested_at)",
		[]store.Row{{hash(token), citizenID, email, mailbox(email), tx.Now()}})
}

func closeAll(ctx context.Context, tx *store.Tx, citizenIDs []string) error {
	_, err := tx.Exec(ctx, `UPDATE email_requests SET closed_at = $2 WHERE citizen_id IN ($1) AND closed_at IS NULL`, citizenIDs, tx.Now())
	return err
}

func (s *Service) prune(ctx context.Context) (more bool, err error) {
	_, err = s.db.Exec(ctx, `DELETE FROM email_requests WHERE requested_at <= $1`, s.db.Now().Add(-linkLife))
	return false, err
}
