package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Settle returns when no work is due by the runner's clock, and reports whether
// there was any. It is for whoever moves that clock, which the runner by itself
// notices only every few real seconds. The runner must be running.
func (r *Runner) Settle(ctx context.Context) (worked bool, err error) {
	for start := time.Now(); ; {
		// Jobs first: what they commit before finishing is seen by the loops below.
		due, err := r.startDue(ctx)
		if err != nil {
			return worked, err
		}
		if due {
			worked = true
			select {
			case <-ctx.Done():
				return worked, ctx.Err()
			case <-time.After(min(time.Millisecond+time.Since(start)/4, 50*time.Millisecond)):
			}
			continue
		}
		busy, err := r.passAll(ctx)
		if err != nil {
			return worked, err
		}
		if due, err = r.startDue(ctx); err != nil || !busy && !due {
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

// startDue has the jobs whose time has come started, and reports whether any is
// due or running.
func (r *Runner) startDue(ctx context.Context) (busy bool, err error) {
	// A job that was replaced is in no row, and may still be running.
	for _, q := range r.queues {
		busy = busy || q.running() > 0
	}
	due, err := r.selectDue(ctx)
	for _, d := range due {
		r.queues[d.Queue].taker.Nudge()
	}
	return busy || len(due) > 0, err
}
