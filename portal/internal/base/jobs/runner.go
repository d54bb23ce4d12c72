// Package jobs runs the portal's background work, in two shapes.
//
// A [Queue] moves single rows along, such as filings, with River doing the
// scheduling, waiting and retrying. A [Loop] takes rows in batches, where a
// job for each would cost more than the work itself.
package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivertype"

	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// A step must outlast GDI's slowest answer, a minute. River hands a stuck
	// job to another worker within 30 s of rescueAfter, which keeps the worst
	// case after a crash under three minutes.
	stepTimeout = 100 * time.Second
	rescueAfter = 110 * time.Second
	// stopGrace lets a request to GDI that is under way get its answer.
	stopGrace    = 10 * time.Second
	pollInterval = 100 * time.Millisecond
)

// Runner owns every queue and loop. Declare them all before using any.
type Runner struct {
	db     *store.DB
	log    *slog.Logger
	queues map[string]*Queue
	loops  []*Loop
	client func() (*river.Client[*sql.Tx], error)
}

// New returns a Runner that goes by db's clock.
func New(db *store.DB, log *slog.Logger) *Runner {
	r := &Runner{db: db, log: log, queues: map[string]*Queue{}}
	r.client = sync.OnceValues(r.newClient)
	r.Loop("watchdog", 5*time.Second, r.watch)
	return r
}

func (r *Runner) newClient() (*river.Client[*sql.Tx], error) {
	driver := riverdriver.Driver[*sql.Tx](riversqlite.New(r.db.SQL()))
	if r.db.Postgres() {
		driver = riverdatabasesql.New(r.db.SQL())
	}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[stepArgs]) error {
		return r.queues[job.Queue].work(ctx, job.ID, job.Args.ID)
	}))
	queues := map[string]river.QueueConfig{}
	for name, q := range r.queues {
		queues[name] = river.QueueConfig{MaxWorkers: q.workers}
	}
	return river.NewClient(driver, &river.Config{
		ID:                          r.db.Name(),
		Queues:                      queues,
		Workers:                     workers,
		Logger:                      slog.New(warningsOnly{r.log.Handler()}),
		PollOnly:                    true,
		FetchPollInterval:           pollInterval,
		FetchCooldown:               10 * time.Millisecond,
		JobTimeout:                  stepTimeout,
		RescueStuckJobsAfter:        rescueAfter,
		SoftStopTimeout:             stopGrace,
		CompletedJobRetentionPeriod: time.Hour,
		RetryPolicy:                 clock{r.db},
		Test:                        river.TestConfig{Time: clock{r.db}},
	})
}

// Run works until ctx ends, and returns when the work in hand has stopped.
func (r *Runner) Run(ctx context.Context) error {
	client, err := r.client()
	if err != nil {
		return fmt.Errorf("set up jobs: %w", err)
	}
	// The portal is already serving, so a database lost now is waited for like any other time.
	for failures := 1; ; failures++ {
		if _, err = r.report(ctx); err == nil {
			err = client.Start(ctx)
		}
		if err == nil {
			break
		} else if ctx.Err() == nil {
			r.log.ErrorContext(ctx, "jobs could not start and will be tried again", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(Backoff(failures, 5*time.Second)):
		}
	}
	var loops sync.WaitGroup
	for _, l := range r.loops {
		loops.Go(func() { l.run(ctx, r.log) })
	}
	// Jobs go on for a while after ctx ends, so the reports must too.
	reporting, stopReporting := context.WithCancel(context.WithoutCancel(ctx))
	presence := &Loop{name: "presence", every: reportEvery, pass: r.report}
	loops.Go(func() { presence.run(reporting, r.log) })
	<-client.Stopped()
	stopReporting()
	loops.Wait()
	return nil
}

// Backoff is how long to wait after the given number of failures in a row:
// 2 s after the first, doubling up to limit.
func Backoff(failures int, limit time.Duration) time.Duration {
	return min(time.Second<<min(max(failures, 1), 20), limit)
}

// clock gives River the portal's time.
type clock struct{ db *store.DB }

func (c clock) Now() time.Time       { return c.db.Now() }
func (c clock) NowOrNil() *time.Time { return new(c.db.Now()) }

func (c clock) NextRetry(job *rivertype.JobRow) time.Time {
	return c.db.Now().Add(Backoff(job.Attempt, 30*time.Second))
}

// warningsOnly silences River's routine reports.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
