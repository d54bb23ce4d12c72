package mandate

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

type row struct {
	ID               string     `db:"id"`
	SubjectID        string     `db:"subject_id"`
	RepresentativeID string     `db:"representative_id"`
	Powers           string     `db:"powers"`
	Basis            string     `db:"basis"`
	GrantedBy        actor.Kind `db:"granted_by"`
	CreatedAt        time.Time  `db:"created_at"`
	ExpiresAt        *time.Time `db:"expires_at"`
	FirstUsedAt      *time.Time `db:"first_used_at"`
}

func (r row) sameTerms(other row) bool {
	sameEnd := r.ExpiresAt == other.ExpiresAt || r.ExpiresAt != nil && other.ExpiresAt != nil && r.ExpiresAt.Equal(*other.ExpiresAt)
	return sameEnd && r.Powers == other.Powers && r.Basis == other.Basis
}

const (
	selectRows = `SELECT id, subject_id, representative_id, powers, basis, granted_by, created_at, expires_at, first_used_at FROM mandates WHERE `
	// inForce takes the time as $1.
	inForce = `ended_at IS NULL AND (expires_at IS NULL OR expires_at > $1)`
)

// lock is held to grant, so that two presses of a button give one mandate.
func lock(ctx context.Context, tx *store.Tx) error { return tx.Lock(ctx, "mandates") }

func selectOne(ctx context.Context, q store.Querier, id string) (r row, err error) {
	err = q.Get(ctx, &r, selectRows+`id = $1`, id)
	return r, err
}

// selectInForce takes a condition whose arguments start at $2.
func selectInForce(ctx context.Context, q store.Querier, now time.Time, condition string, args ...any) (rows []row, err error) {
	err = q.Select(ctx, &rows, selectRows+inForce+` AND `+condition, append([]any{now}, args...)...)
	return rows, err
}

func selectBetween(ctx context.Context, q store.Querier, now time.Time, representative, subject citizen.Citizen) ([]row, error) {
	return selectInForce(ctx, q, now, `subject_id IN ($2) AND representative_id IN ($3)`, subject.IDs, representative.IDs)
}

func insert(ctx context.Context, tx *store.Tx, r row) error {
	return tx.Insert(ctx, "mandates (id, subject_id, representative_id, powers, basis, granted_by, created_at, expires_at)",
		[]store.Row{{r.ID, r.SubjectID, r.RepresentativeID, r.Powers, r.Basis, string(r.GrantedBy), r.CreatedAt, r.ExpiresAt}})
}

// end ends the mandates in force that meet a condition, whose arguments start at $2.
func end(ctx context.Context, tx *store.Tx, condition string, args ...any) (ended int64, err error) {
	return tx.Exec(ctx, `UPDATE mandates SET ended_at = $1 WHERE `+inForce+` AND `+condition, append([]any{tx.Now()}, args...)...)
}

func (s *Service) markUsed(ctx context.Context, rows []row) error {
	ids := make([]string, len(rows))
	for i, r := range rows {
		ids[i] = r.ID
	}
	_, err := s.db.Exec(ctx, `UPDATE mandates SET first_used_at = $1 WHERE id IN ($2) AND first_used_at IS NULL`, s.db.Now(), ids)
	return err
}

func (s *Service) countGrantedToday(ctx context.Context, subject citizen.Citizen) (n int, err error) {
	err = s.db.Get(ctx, &n, `SELECT count(*) FROM mandates WHERE subject_id IN ($1) AND granted_by = $2 AND created_at > $3`,
		subject.IDs, string(actor.KindCitizen), s.db.Now().Add(-24*time.Hour))
	return n, err
}
