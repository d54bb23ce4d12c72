package jobs

import (
	"context"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func TestTheWatchdogGivesLostWorkAJob(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.queue.Unfinished = `id = 'b' AND EXISTS (SELECT 1 FROM chores WHERE id = 'c')`
		f.step = func(ctx context.Context, id string) (time.Time, error) {
			_, err := f.db.Exec(ctx, `DELETE FROM chores WHERE id = 'c' AND $1 = 'b'`, id)
			return time.Time{}, err
		}
		f.exec(`UPDATE chores SET job_id = 999 WHERE id = 'a'`)
		_, err := f.findLost(t.Context())
		f.must(err)
		f.start()
		f.after(0, "ab")
	})
}

func TestTheWatchdogFreesAJobThatThisProcessLost(t *testing.T) {
	onBoth(t, func(_ *testing.T, f *fixture) {
		f.commit(f.queue.Wake, "a")
		f.exec(`UPDATE jobs SET runner = $1`, f.db.Name())
		f.start()
		f.after(0, "a")
	})
}

func TestAReplicaIsDeadOnlyWithoutBeats(t *testing.T) {
	t.Parallel()
	cfg := dbtest.Postgres(t)
	f, other := newFixture(t, cfg), New(dbtest.Open(t, cfg), nil)
	other.Queue("chores", 1, nil).inHand[&job{RowID: "a"}] = time.Now()
	watch := func(ctx context.Context) error {
		_, err := f.watch(ctx)
		return err
	}
	for _, c := range []struct {
		what, runner string
		silence      time.Duration
		meanwhile    func()
		alive        bool
	}{
		{"silent for a moment behind a pooler", "unseen", time.Second, func() {}, true},
		{"silent and gone", "unseen", deadAfter, func() {}, false},
		{"silent but connected", other.db.Name(), time.Minute, func() {}, true},
		{"connected but frozen", other.db.Name(), stuckAfter, func() {}, false},
		{"beating", other.db.Name(), stuckAfter, func() {
			_, err := other.beat(t.Context())
			f.must(err)
		}, true},
		{"silent through an outage that this one had too", "unseen", time.Hour, func() {
			ctx, cancel := context.WithCancel(t.Context())
			if cancel(); watch(ctx) == nil {
				t.Error("the watchdog did not fail")
			}
		}, true},
	} {
		f.commit(f.queue.Wake, "a")
		f.exec(`UPDATE jobs SET runner = $1`, c.runner)
		f.must(watch(t.Context()))
		for j, since := range f.silences {
			f.silences[j] = since.Add(-c.silence)
		}
		c.meanwhile()
		f.must(watch(t.Context()))
		var alive bool
		if f.must(f.db.Get(t.Context(), &alive, `SELECT runner IS NOT NULL FROM jobs`)); alive != c.alive {
			t.Errorf("%s: alive = %t", c.what, alive)
		}
	}
}
