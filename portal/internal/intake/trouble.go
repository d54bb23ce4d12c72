package intake

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/tally"
)

// longGap is half the time for which GDI repeats a callback. After a shorter
// gap, whatever was missed comes again.
const longGap = time.Hour

// Long reports whether notices may have been lost in the gap.
func (g Gap) Long() bool { return g.To.Sub(g.From) >= longGap }

// LongGaps tallies the long gaps that nobody has dismissed, however old.
func (s *Service) LongGaps(ctx context.Context) (t tally.Tally, err error) {
	var gaps []Gap
	err = s.db.Select(ctx, &gaps, `SELECT began_at, ended_at FROM intake_gaps WHERE dismissed_at IS NULL ORDER BY began_at DESC`)
	for _, g := range gaps {
		if g.Long() {
			t.Count, t.Since = t.Count+1, g.From
		}
	}
	return t, err
}

// DismissGaps records that a person has seen to the gaps that had ended by a time.
func (s *Service) DismissGaps(ctx context.Context, until time.Time) error {
	_, err := s.db.Exec(ctx, `UPDATE intake_gaps SET dismissed_at = $1 WHERE dismissed_at IS NULL AND ended_at <= $2`, s.db.Now(), until)
	return err
}
