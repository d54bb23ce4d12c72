package filing

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
)

// Undecided tallies the filings that need attention.
func (s *Service) Undecided(ctx context.Context) (tally.Tally, error) {
	return tally.Of(ctx, s.db, `SELECT id, problem_since AS since FROM filings WHERE standing = 'attention'`)
}

// HeldSince tallies the filings that one problem has held since before a time.
func (s *Service) HeldSince(ctx context.Context, before time.Time) (tally.Tally, error) {
	return tally.Of(ctx, s.db, `SELECT id, problem_since AS since FROM filings WHERE standing = 'held' AND problem_since < $1`, before)
}
