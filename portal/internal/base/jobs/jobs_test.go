package jobs

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

// fixture is a runner with one worker for a table of rows a, b and c.
type fixture struct {
	*Runner
	t       *testing.T
	queue   *Queue
	elapsed atomic.Int64
	// step, if set, decides what each step returns.
	step Step

	mu      sync.Mutex
	stepped []string
}

func onBoth(t *testing.T, test func(t *testing.T, f *fixture)) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) { test(t, newFixture(t, cfg)) })
}

func newFixture(t *testing.T, cfg store.Config) *fixture {
	f, start := &fixture{t: t}, time.Now().Truncate(time.Millisecond)
	cfg.Now = func() time.Time { return start.Add(time.Duration(f.elapsed.Load())) }
	f.Runner = New(dbtest.Open(t, cfg), slog.New(slog.DiscardHandler))
	f.exec(`CREATE TABLE chores (id text PRIMARY KEY, job_id bigint)`)
	f.exec(`INSERT INTO chores (id) VALUES ('a'), ('b'), ('c')`)
	f.queue = f.Queue("chores", 1, func(ctx context.Context, id string) (time.Time, error) {
		f.mu.Lock()
		f.stepped = append(f.stepped, id)
		f.mu.Unlock()
		if f.step == nil {
			return time.Time{}, nil
		}
		return f.step(ctx, id)
	})
	return f
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) exec(query string, args ...any) {
	f.t.Helper()
	_, err := f.db.Exec(f.t.Context(), query, args...)
	f.must(err)
}

// commit calls Wake or one of its kin in a transaction.
func (f *fixture) commit(wake func(context.Context, *store.Tx, string) error, id string) {
	f.t.Helper()
	f.must(f.db.Write(f.t.Context(), func(tx *store.Tx) error { return wake(f.t.Context(), tx, id) }))
}

func (f *fixture) start() {
	var running sync.WaitGroup
	running.Go(func() {
		if err := f.Run(f.t.Context()); err != nil {
			f.t.Error(err)
		}
	})
	f.t.Cleanup(running.Wait)
}

// after moves the clock, settles, and wants these rows to have been stepped so far.
func (f *fixture) after(d time.Duration, want string) {
	f.t.Helper()
	f.elapsed.Add(int64(d))
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	_, err := f.Settle(ctx)
	f.must(err)
	f.mu.Lock()
	defer f.mu.Unlock()
	if got := strings.Join(f.stepped, ""); got != want {
		f.t.Fatalf("stepped %q, want %q", got, want)
	}
}

func TestOnlyTheLastCommittedWakeCounts(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		undo := errors.New("undo")
		err := f.db.Write(t.Context(), func(tx *store.Tx) error { return errors.Join(f.queue.Wake(t.Context(), tx, "c"), undo) })
		if !errors.Is(err, undo) {
			t.Fatal(err)
		}
		f.commit(f.queue.Wake, "a")
		f.commit(f.queue.Wake, "a")
		f.start()
		f.after(0, "a")
		f.after(time.Hour, "a")
	})
}

func TestJobsGoInTheOrderThatTheyFellDue(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		waits := map[string]time.Duration{"a": time.Minute, "b": 2 * time.Minute, "c": 3 * time.Minute}
		f.step = func(_ context.Context, id string) (time.Time, error) { return f.db.Now().Add(waits[id]), nil }
		for _, id := range []string{"c", "a", "b"} {
			f.commit(f.queue.Wake, id)
		}
		f.start()
		f.after(0, "cab")
		f.after(3*time.Minute, "cababc")
	})
}

func TestWakeCutsAWaitShortAndEnsureDoesNot(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.step = func(context.Context, string) (time.Time, error) { return f.db.Now().Add(time.Hour), nil }
		f.start()
		f.commit(f.queue.Ensure, "a")
		f.after(0, "a")
		f.commit(f.queue.Ensure, "a")
		f.after(59*time.Minute, "a")
		f.after(time.Minute, "aa")
		f.commit(f.queue.Wake, "a")
		f.after(0, "aaa")
	})
}

func TestEnsureIsNotLostOnAStepThatIsEnding(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		var once sync.Once
		f.step = func(ctx context.Context, id string) (next time.Time, err error) {
			once.Do(func() { err = f.db.Write(ctx, func(tx *store.Tx) error { return f.queue.Ensure(ctx, tx, id) }) })
			return next, err
		}
		f.commit(f.queue.Wake, "a")
		f.start()
		f.after(0, "aa")
	})
}

func TestAStepThatPanicsIsTriedAgain(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		var once sync.Once
		f.step = func(ctx context.Context, _ string) (time.Time, error) {
			return time.Time{}, f.db.Write(ctx, func(*store.Tx) error {
				once.Do(func() { panic("a bug") })
				return nil
			})
		}
		f.commit(f.queue.Wake, "a")
		f.start()
		f.after(0, "a")
		f.after(30*time.Second, "aa")
		f.after(time.Hour, "aa")
	})
}

func TestALoopGoesOnWhileThereIsMoreAndOutlivesAPanic(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var (
			log    strings.Builder
			passes atomic.Int32
		)
		runner := &Runner{log: slog.New(slog.NewTextHandler(&log, nil))}
		loop := runner.Loop("sweep", time.Hour, func(context.Context) (bool, error) {
			n := passes.Add(1)
			if n == 4 {
				panic("a bug")
			}
			return n < 3, nil
		})
		go loop.run(t.Context())
		after := func(d time.Duration, want int32) {
			t.Helper()
			time.Sleep(d) // of the bubble's clock
			if synctest.Wait(); passes.Load() != want {
				t.Fatalf("%d passes, want %d", passes.Load(), want)
			}
		}
		after(0, 3)
		loop.Nudge()
		after(0, 4)
		after(5*time.Second, 5)
		after(time.Hour, 6)
		if !strings.Contains(log.String(), "a bug") || !strings.Contains(log.String(), "jobs_test.go") {
			t.Errorf("the log lacks the panic or its stack: %s", log.String())
		}
	})
}
