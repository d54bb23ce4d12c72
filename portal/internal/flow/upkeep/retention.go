package upkeep

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
)

// Retention erases what is older than Keep.
type Retention struct {
	Keep time.Duration
	Now  func() time.Time
	// Prunes each erase one batch of one kind of row, and say whether there are more.
	Prunes []func(ctx context.Context, before time.Time) (more bool, err error)
	// Sweeps each remove the files that a crash or a failed commit left with no row.
	Sweeps []func(ctx context.Context, before time.Time) error
}

// Declare has runner do the erasing.
func (r Retention) Declare(runner *jobs.Runner) {
	every := min(max(r.Keep, time.Second), 10*time.Minute)
	runner.Loop("retention", every, r.prune)
	runner.Loop("sweep", every, r.sweep)
}

func (r Retention) prune(ctx context.Context) (more bool, err error) {
	before := r.Now().Add(-r.Keep)
	if before.Unix() <= 0 {
		return false, nil // nothing is that old, and IDs cannot express such a time
	}
	for _, prune := range r.Prunes {
		again, failure := prune(ctx, before)
		more, err = more || again, errors.Join(err, failure)
	}
	return more, err
}

func (r Retention) sweep(ctx context.Context) (more bool, err error) {
	// However short retention is, a file gets an hour: writing one and committing its row takes minutes at most.
	before := r.Now().Add(-max(r.Keep, time.Hour))
	for _, sweep := range r.Sweeps {
		err = errors.Join(err, sweep(ctx, before))
	}
	return false, err
}
