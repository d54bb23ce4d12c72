// Package jobs runs the portal's background work, in two shapes.
//
// A [Queue] moves single rows along, such as filings, each with a job that says
// when it is next due. A [Loop] takes rows in batches, where a job for each
// would cost more than the work itself.
//
// Both sleep until a commit of this process, or a time that they know of, gives
// them work. What other processes leave is found by looking every few seconds,
// which writes nothing.
package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// A step must outlast GDI's slowest answer, a minute.
	stepTimeout = 100 * time.Second
	// stopGrace lets a request to GDI that is under way get its answer.
	stopGrace = 10 * time.Second
)

// Runner owns every queue and loop. Declare them all before using any.
type Runner struct {
	db     *store.DB
	log    *slog.Logger
	queues map[string]*Queue
	loops  []*Loop

	silences map[jobState]time.Time // since when the watchdog has seen each running job unchanged
}

// New returns a Runner that goes by db's clock.
func New(db *store.DB, log *slog.Logger) *Runner {
	r := &Runner{db: db, log: log, queues: map[string]*Queue{}}
	r.Loop("watchdog", watchEvery, r.watch)
	r.Loop("find work without a job", findLostEvery, r.findLost)
	return r
}

// Run works until ctx ends, and returns when the work in hand has stopped. It
// waits out a database that is down, so its error is always nil.
func (r *Runner) Run(ctx context.Context) error {
	// Steps go on for a while after ctx ends, so the beats must too.
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorking()
	var loops, workers, beating sync.WaitGroup
	for _, l := range r.loops {
		loops.Go(func() { l.run(ctx) })
	}
	for _, q := range r.queues {
		q.start = func(j *job) { workers.Go(func() { q.work(working, ctx.Done(), j) }) }
		loops.Go(func() { q.taker.run(ctx) })
	}
	if r.db.Postgres() {
		beating.Go(func() { r.newLoop("beat", beatEvery, r.beat).run(working) })
	}
	<-ctx.Done()
	defer time.AfterFunc(stopGrace, stopWorking).Stop()
	loops.Wait()
	workers.Wait()
	stopWorking()
	beating.Wait()
	return nil
}

// Backoff is how long to wait after the given number of failures in a row:
// 2 s after the first, doubling up to limit.
func Backoff(failures int, limit time.Duration) time.Duration {
	return min(time.Second<<min(max(failures, 1), 20), limit)
}
