package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// followEvery is how soon a loop made by Follow finds what another process committed.
const followEvery = 15 * time.Second

// A Pass does one bounded batch of work and says whether to be called again at
// once. Every replica runs it, so it locks or claims what it takes. An error
// or a panic is logged, and the pass is tried again within 5 s.
type Pass func(ctx context.Context) (more bool, err error)

// Loop runs a Pass over and over.
type Loop struct {
	name  string
	every time.Duration
	pass  Pass
	log   *slog.Logger
	now   func() time.Time
	// nextCommit, if set, brings the pass forward, to gap after the one before.
	nextCommit func() <-chan struct{}
	gap        time.Duration

	nudged  chan struct{}
	passing sync.Mutex // one pass at a time

	mu      sync.Mutex
	alarm   *time.Timer // of NudgeAt
	alarmAt time.Time   // when it rings, in real time
}

func (r *Runner) newLoop(name string, every time.Duration, pass Pass) *Loop {
	return &Loop{name: name, every: every, pass: pass, log: r.log, now: r.db.Now, nudged: make(chan struct{}, 1)}
}

// Loop declares a pass that runs at the start, every so much real time, and
// when nudged.
func (r *Runner) Loop(name string, every time.Duration, pass Pass) *Loop {
	l := r.newLoop(name, every, pass)
	r.loops = append(r.loops, l)
	return l
}

// Follow declares a loop whose work comes from what is committed. Its pass runs
// after any commit of this process, but no sooner than gap after the pass
// before, and otherwise every 15 s. With nothing to do it must only read: its
// own commits wake it too.
func (r *Runner) Follow(name string, gap time.Duration, pass Pass) *Loop {
	l := r.Loop(name, followEvery, pass)
	l.nextCommit, l.gap = r.db.NextCommit, gap
	return l
}

// Nudge says that there is work, sooner than the loop would look. It never blocks.
func (l *Loop) Nudge() {
	select {
	case l.nudged <- struct{}{}:
	default:
	}
}

// NudgeAt says that there will be work at t, by the runner's clock. Only the
// earliest time is remembered, so each pass should give the next. A zero t
// does nothing.
func (l *Loop) NudgeAt(t time.Time) {
	if t.IsZero() {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	wait, now := t.Sub(l.now()), time.Now()
	if l.alarmAt.After(now) {
		if l.alarmAt.Sub(now) <= wait {
			return
		}
		l.alarm.Stop()
	}
	l.alarm, l.alarmAt = time.AfterFunc(wait, l.Nudge), now.Add(wait)
}

func (l *Loop) once(ctx context.Context) (more bool, err error) {
	defer fault.Recover(&err)
	l.passing.Lock()
	defer l.passing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return l.pass(ctx)
}

func (l *Loop) run(ctx context.Context) {
	// Passes that only look for work share a connection, so an idle portal needs no more.
	looking := store.Unhurried(ctx)
	for passCtx, failures := looking, 0; ctx.Err() == nil; {
		var committed <-chan struct{}
		if l.nextCommit != nil {
			committed = l.nextCommit()
		}
		more, err := l.once(passCtx)
		passCtx = looking
		if err != nil && ctx.Err() == nil {
			l.log.ErrorContext(ctx, "background work failed and will be tried again", "loop", l.name, "error", err)
			failures++
			select {
			case <-ctx.Done():
			case <-time.After(Backoff(failures, 5*time.Second)):
			}
			continue
		}
		if failures = 0; more || l.sleep(ctx, committed) {
			passCtx = ctx
		}
	}
}

// sleep waits for the next pass, and reports whether a nudge asked for it.
func (l *Loop) sleep(ctx context.Context, committed <-chan struct{}) (nudged bool) {
	start, timer := time.Now(), time.NewTimer(l.every)
	defer timer.Stop()
	for {
		select {
		case <-committed:
			committed = nil
			timer.Reset(l.gap - time.Since(start))
		case <-l.nudged:
			return true
		case <-timer.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}
