package auth

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// grant is what a token stands for.
type grant struct {
	CitizenID string `db:"citizen_id"`
	Next      string `db:"next"`
}

func issue(ctx context.Context, tx *store.Tx, k kind, g grant) (token string, err error) {
	token = rand.Text()
	_, err = tx.Exec(ctx, `INSERT INTO tokens (hash, citizen_id, next, expires_at) VALUES ($1, $2, $3, $4)`,
		k.hash(token), g.CitizenID, g.Next, tx.Now().Add(k.life))
	return token, err
}

// find returns store.ErrNotFound unless the token is live.
func (s *Service) find(ctx context.Context, k kind, token string) (g grant, err error) {
	if token == "" {
		return g, store.ErrNotFound
	}
	err = s.db.Get(ctx, &g, `SELECT citizen_id, next FROM tokens WHERE hash = $1 AND expires_at > $2`, k.hash(token), s.db.Now())
	return g, err
}

// take is find that also spends the token.
func take(ctx context.Context, tx *store.Tx, k kind, token string) (g grant, err error) {
	err = tx.Get(ctx, &g, `DELETE FROM tokens WHERE hash = $1 AND expires_at > $2 RETURNING citizen_id, next`, k.hash(token), tx.Now())
	return g, err
}

func (s *Service) revoke(ctx context.Context, hashes ...string) error {
	_, err := s.db.Exec(ctx, `DELETE FROM tokens WHERE hash IN ($1)`, hashes)
	return err
}

func countFailures(ctx context.Context, q store.Querier, source string, now time.Time) (n int, err error) {
	err = q.Get(ctx, &n, `SELECT coalesce(max(failures), 0) FROM sign_in_failures WHERE source = $1 AND expires_at > $2`, source, now)
	return n, err
}

func addFailure(ctx context.Context, tx *store.Tx, source string) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO sign_in_failures AS f (source, failures, expires_at) VALUES ($1, 1, $2)
		ON CONFLICT (source) DO UPDATE SET
			failures   = CASE WHEN f.expires_at > $3 THEN f.failures + 1 ELSE 1 END,
			expires_at = CASE WHEN f.expires_at > $3 THEN f.expires_at ELSE excluded.expires_at END`,
		source, tx.Now().Add(failureWindow), tx.Now())
	return err
}

// sweep erases a batch of what has expired.
func (s *Service) sweep(ctx context.Context) (more bool, err error) {
	const batch = 1000
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.Exec(ctx, `DELETE FROM sign_in_failures WHERE expires_at <= $1`, tx.Now()); err != nil {
			return err
		}
		erased, err := tx.Exec(ctx, `DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens WHERE expires_at <= $1 LIMIT $2)`, tx.Now(), batch)
		more = erased == batch
		return err
	})
	return more, err
}
