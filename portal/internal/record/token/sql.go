package token

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

func insert(ctx context.Context, tx *store.Tx, t Token, hash string) error {
	return tx.Insert(ctx, "api_tokens (id, hash, name, scopes, created_at, expires_at)",
		[]store.Row{{t.ID, hash, t.Name, actor.Join(t.Scopes), t.CreatedAt, t.ExpiresAt}})
}

// selectTokens returns those that are not revoked and meet a condition.
func (s *Service) selectTokens(ctx context.Context, condition string, args ...any) (tokens []Token, err error) {
	var rows []struct {
		ID         string     `db:"id"`
		Name       string     `db:"name"`
		Scopes     string     `db:"scopes"`
		CreatedAt  time.Time  `db:"created_at"`
		ExpiresAt  *time.Time `db:"expires_at"`
		LastUsedAt *time.Time `db:"last_used_at"`
	}
	err = s.db.Select(ctx, &rows, `
		SELECT id, name, scopes, created_at, expires_at, last_used_at FROM api_tokens WHERE revoked_at IS NULL AND `+condition, args...)
	for _, r := range rows {
		tokens = append(tokens, Token{
			ID: r.ID, Name: r.Name, Scopes: actor.Split[actor.Scope](r.Scopes),
			CreatedAt: r.CreatedAt, ExpiresAt: r.ExpiresAt, LastUsedAt: r.LastUsedAt,
		})
	}
	return tokens, err
}

// markRevoked reports whether the token was live until now, or returns store.ErrNotFound.
func markRevoked(ctx context.Context, tx *store.Tx, id string) (first bool, err error) {
	if err := tx.GetLocked(ctx, &first, `SELECT revoked_at IS NULL FROM api_tokens WHERE id = $1`, id); err != nil || !first {
		return false, err
	}
	_, err = tx.Exec(ctx, `UPDATE api_tokens SET revoked_at = $1 WHERE id = $2`, tx.Now(), id)
	return true, err
}

func (s *Service) markUsed(ctx context.Context, id string) error {
	_, err := s.db.Exec(ctx, `UPDATE api_tokens SET last_used_at = $1 WHERE id = $2`, s.db.Now(), id)
	return err
}
