package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// A Pass does one bounded batch of work and says whether to be called again at
// once. Every replica runs it, so it locks or claims what it takes. An error
// or a panic is logged, and the pass is tried again within 5 s.
type Pass func(ctx context.Context) (more bool, err error)

// Loop runs a Pass over and over.
type Loop struct {
	name   string
	every  time.Duration
	pass   Pass
	nudged chan struct{}
	mu     sync.Mutex // one pass at a time
}

// Loop declares a pass that runs at the start, every so much real time, and
// when nudged.
func (r *Runner) Loop(name string, every time.Duration, pass Pass) *Loop {
	l := &Loop{name: name, every: every, pass: pass, nudged: make(chan struct{}, 1)}
	r.loops = append(r.loops, l)
	return l
}

// Nudge says that there is work, sooner than the loop would look. It never blocks.
func (l *Loop) Nudge() {
	select {
	case l.nudged <- struct{}{}:
	default:
	}
}

func (l *Loop) once(ctx context.Context) (more bool, err error) {
	defer fault.Recover(&err)
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return l.pass(ctx)
}

func (l *Loop) run(ctx context.Context, log *slog.Logger) {
	for failures := 0; ctx.Err() == nil; {
		more, err := l.once(ctx)
		wait, nudged := l.every, l.nudged
		switch {
		case err != nil && ctx.Err() == nil:
			log.ErrorContext(ctx, "background work failed and will be tried again", "loop", l.name, "error", err)
			failures++
			wait, nudged = Backoff(failures, 5*time.Second), nil
		case more:
			failures = 0
			continue
		default:
			failures = 0
		}
		select {
		case <-ctx.Done():
		case <-nudged:
		case <-time.After(wait):
		}
	}
}
