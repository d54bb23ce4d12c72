package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Settle returns when no work is due by the runner's clock, and reports whether
// there was any. It is for whoever moves that clock, which River by itself
// notices only every five real seconds. The runner must be running.
func (r *Runner) Settle(ctx context.Context) (worked bool, err error) {
	for {
		// Jobs first: what they commit before finishing is seen by the loops below.
		due, err := r.releaseDue(ctx)
		if err != nil {
			return worked, err
		}
		if due {
			worked = true
			select {
			case <-ctx.Done():
				return worked, ctx.Err()
			case <-time.After(pollInterval / 5):
			}
			continue
		}
		busy, err := r.passAll(ctx)
		if err != nil {
			return worked, err
		}
		if due, err = r.releaseDue(ctx); err != nil || !busy && !due {
			return worked, err
		}
		worked = true
	}
}

// passAll runs every loop until it has no more to do, and then all once again,
// since one may feed another that came before it.
func (r *Runner) passAll(ctx context.Context) (worked bool, err error) {
	for _, l := range slices.Repeat(r.loops, 2) {
		for more := true; more; worked = worked || more {
			if more, err = l.once(ctx); err != nil {
				return false, fmt.Errorf("%s: %w", l.name, err)
			}
		}
	}
	return worked, nil
}

// releaseDue makes the jobs whose time has come available, and reports whether
// any job is due or running.
func (r *Runner) releaseDue(ctx context.Context) (due bool, err error) {
	// SQLite compares River's milliseconds with this as text, hence the extra digit.
	now := r.db.Now().Add(time.Microsecond)
	var waiting []bool
	err = r.db.Select(ctx, &waiting, `
		SELECT DISTINCT state IN ('scheduled', 'retryable') FROM river_job
		WHERE state = 'running' OR state IN ('available', 'scheduled', 'retryable') AND scheduled_at <= $1`, now)
	for _, release := range waiting {
		if release {
			_, err = r.db.Exec(ctx, `
				UPDATE river_job SET state = 'available' WHERE state IN ('scheduled', 'retryable') AND scheduled_at <= $1`, now)
		}
	}
	return len(waiting) > 0, err
}
