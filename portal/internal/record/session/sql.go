package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// issue returns a new token. citizenID is empty for the operator's.
func issue(ctx context.Context, tx *store.Tx, k kind, citizenID string) (token string, err error) {
	token = rand.Text()
	_, err = tx.Exec(ctx, `INSERT INTO tokens (hash, citizen_id, expires_at) VALUES ($1, $2, $3)`, k.hash(token), citizenID, tx.Now().Add(k.life))
	return token, err
}

func (s *Service) insertSession(ctx context.Context, tx *store.Tx, token, citizenID, via string) error {
	return tx.Insert(ctx, "tokens (hash, citizen_id, via, expires_at)", []store.Row{{s.session.hash(token), citizenID, via, tx.Now().Add(s.session.life)}})
}

type storedSession struct {
	CitizenID string `db:"citizen_id"`
	Via       string `db:"via"`
	ActingFor string `db:"acting_for"`
}

// findSession returns store.ErrNotFound unless the citizen's session is live, and
// so is the named token that vouched for them, if one did.
func (s *Service) findSession(ctx context.Context, token string) (found storedSession, err error) {
	if token == "" {
		return found, store.ErrNotFound
	}
	err = s.db.Get(ctx, &found, `SELECT citizen_id, via, acting_for FROM tokens WHERE hash = $1 AND expires_at > $2`, s.session.hash(token), s.db.Now())
	if err != nil {
		return found, err
	}
	if ended, err := s.cfg.Tokens.Ended(ctx, found.Via); err != nil || ended {
		return storedSession{}, cmp.Or(err, store.ErrNotFound)
	}
	return found, nil
}

// checkLive returns store.ErrNotFound unless the token is live.
func (s *Service) checkLive(ctx context.Context, k kind, token string) error {
	if token == "" {
		return store.ErrNotFound
	}
	return s.db.Get(ctx, new(int), `SELECT 1 FROM tokens WHERE hash = $1 AND expires_at > $2`, k.hash(token), s.db.Now())
}

func (s *Service) revoke(ctx context.Context, hashes ...string) error {
	_, err := s.db.Exec(ctx, `DELETE FROM tokens WHERE hash IN ($1)`, hashes)
	return err
}

type storedLink struct {
	CitizenID string     `db:"citizen_id"`
	Via       string     `db:"via"`
	Next      string     `db:"next"`
	ExpiresAt time.Time  `db:"expires_at"`
	SpentAt   *time.Time `db:"spent_at"`
	// disowned is set once the token that asked for it has ended.
	disowned bool
}

func (l storedLink) works(now time.Time) bool {
	return l.SpentAt == nil && l.ExpiresAt.After(now) && !l.disowned
}

func (s *Service) insertLink(ctx context.Context, tx *store.Tx, token string, l storedLink) error {
	_, err := tx.Exec(ctx, `INSERT INTO sign_in_links (hash, citizen_id, via, next, expires_at) VALUES ($1, $2, $3, $4, $5)`,
		s.link.hash(token), l.CitizenID, l.Via, l.Next, l.ExpiresAt)
	return err
}

func (s *Service) findLink(ctx context.Context, token string) (l storedLink, err error) {
	err = s.db.Get(ctx, &l, `SELECT citizen_id, via, next, expires_at, spent_at FROM sign_in_links WHERE hash = $1`, s.link.hash(token))
	if err == nil {
		l.disowned, err = s.cfg.Tokens.Ended(ctx, l.Via)
	}
	return l, err
}

// spendLink returns store.ErrNotFound if the link is spent already.
func (s *Service) spendLink(ctx context.Context, tx *store.Tx, token string) error {
	spent, err := tx.Exec(ctx, `UPDATE sign_in_links SET spent_at = $1 WHERE hash = $2 AND spent_at IS NULL`, tx.Now(), s.link.hash(token))
	if err == nil && spent == 0 {
		return store.ErrNotFound
	}
	return err
}

func (s *Service) spendLinksOf(ctx context.Context, citizenIDs []string) error {
	_, err := s.db.Exec(ctx, `UPDATE sign_in_links SET spent_at = $1 WHERE citizen_id IN ($2) AND spent_at IS NULL`, s.db.Now(), citizenIDs)
	return err
}

// sweep erases a batch of what has expired.
func (s *Service) sweep(ctx context.Context) (more bool, err error) {
	const batch = 1000
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.Exec(ctx, `DELETE FROM sign_in_failures WHERE expires_at <= $1`, tx.Now()); err != nil {
			return err
		}
		for table, until := range map[string]time.Time{"tokens": tx.Now().Add(-lapsedMemory), "sign_in_links": tx.Now().Add(-linkMemory)} {
			erased, err := tx.Exec(ctx, `DELETE FROM `+table+` WHERE hash IN (SELECT hash FROM `+table+` WHERE expires_at <= $1 LIMIT $2)`, until, batch)
			if err != nil {
				return err
			}
			more = more || erased == batch
		}
		return nil
	})
	return more, err
}
