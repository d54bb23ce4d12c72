package jobs

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestAJobWaitsWithoutWriting(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.step = func(context.Context, string) (time.Time, error) { return f.db.Now().Add(time.Hour), nil }
		f.commit(f.queue.Wake, "a")
		f.start()
		f.after(0, "a")
		committed := f.db.NextCommit()
		f.after(59*time.Minute, "a")
		select {
		case <-committed:
			t.Error("something was written")
		default:
		}
	})
}

func TestAFollowerSleepsUntilACommitOrItsTime(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var passes atomic.Int32
		commits := make(chan struct{}, 1)
		loop := new(Runner).Follow("follow", time.Second, func(context.Context) (bool, error) {
			passes.Add(1)
			return false, nil
		})
		loop.now, loop.nextCommit = time.Now, func() <-chan struct{} { return commits }
		go loop.run(t.Context())
		after := func(d time.Duration, want int32) {
			t.Helper()
			time.Sleep(d) // of the bubble's clock
			if synctest.Wait(); passes.Load() != want {
				t.Fatalf("%d passes, want %d", passes.Load(), want)
			}
		}
		after(5*time.Second, 1)
		commits <- struct{}{}
		after(0, 2)
		commits <- struct{}{}
		after(time.Second-1, 2)
		after(1, 3)
		for _, wait := range []time.Duration{4 * time.Second, 2 * time.Second, 3 * time.Second} {
			loop.NudgeAt(time.Now().Add(wait))
		}
		after(2*time.Second-1, 3)
		after(1, 4)
		after(followEvery-1, 4)
		after(1, 5)
	})
}
