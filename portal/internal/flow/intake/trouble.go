package intake

import (
	"cmp"
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// longGap is half the time for which GDI repeats a callback. After a shorter
	// gap, whatever was missed comes again.
	longGap = time.Hour
	// shortestRetry is GDI's least wait between tries. A portal that is up for
	// less between two gaps may get none of them.
	shortestRetry = 5 * time.Minute
)

// Long reports whether notices may have been lost in the gap.
func (g Gap) Long() bool { return g.To.Sub(g.From) >= longGap }

// LongGaps tallies the long gaps that nobody has dismissed, however old. Gaps in
// quick succession, as in a crash loop, add up to one.
func (s *Service) LongGaps(ctx context.Context) (t tally.Tally, err error) {
	var gaps []Gap
	err = s.db.Select(ctx, &gaps, `SELECT began_at, ended_at FROM intake_gaps WHERE dismissed_at IS NULL ORDER BY began_at`)
	for len(gaps) > 0 {
		n, down := 0, time.Duration(0)
		for ; n < len(gaps) && (n == 0 || gaps[n].From.Sub(gaps[n-1].To) < shortestRetry); n++ {
			down += gaps[n].To.Sub(gaps[n].From)
		}
		if down >= longGap {
			t.Count, t.Since = t.Count+1, cmp.Or(t.Since, gaps[0].From)
		}
		gaps = gaps[n:]
	}
	return t, err
}

// DismissGaps records that a person has seen to the gaps that had ended by a time.
func (s *Service) DismissGaps(ctx context.Context, by actor.Actor, until time.Time) error {
	if err := by.May(actor.DismissConcern); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return updateAs(ctx, tx, by, audit.Act{Action: actor.DismissConcern, Target: "long_gap"},
			`UPDATE intake_gaps SET dismissed_at = $1 WHERE dismissed_at IS NULL AND ended_at <= $2`, tx.Now(), until)
	})
}
