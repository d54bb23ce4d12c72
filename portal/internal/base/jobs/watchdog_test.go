package jobs

import (
	"context"
	"slices"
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
		_, err := f.watch(t.Context())
		f.must(err)
		f.start()
		f.after(0, "ab")
	})
}

func TestTheWatchdogFreesTheJobOfADeadProcess(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture) {
		f.commit(f.queue.Wake, "a")
		by := `jsonb('["dead"]')`
		if f.db.Postgres() {
			by = `'{dead}'`
		}
		f.exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_by = ` + by)
		f.must(f.releaseOrphans(t.Context()))
		f.start()
		f.after(0, "a")
	})
}

func TestAReplicaIsDeadOnlyWithoutConnectionsOrReports(t *testing.T) {
	t.Parallel()
	cfg := dbtest.Postgres(t)
	f, connected := newFixture(t, cfg), dbtest.Open(t, cfg).Name()
	for _, c := range []struct {
		what, name, silentFor, mySilence string
		alive                            bool
	}{
		{"reporting from behind a pooler", "other", "4s", "3s", true},
		{"silent but connected", connected, "1h", "3s", true},
		{"silent through an outage that this one had too", "other", "1h", "1h", true},
		{"silent and gone", "other", "11s", "0s", false},
	} {
		f.exec(`DELETE FROM job_runners`)
		f.exec(`
			INSERT INTO job_runners SELECT name, now() - silence, now() - interval '2h'
			FROM (VALUES ($1, $2::interval), ($3, $4::interval)) AS r (name, silence)`, c.name, c.silentFor, f.db.Name(), c.mySilence)
		_, err := f.report(t.Context())
		f.must(err)
		alive, err := f.alive(t.Context())
		f.must(err)
		if slices.Contains(alive, c.name) != c.alive {
			t.Errorf("%s: alive = %t", c.what, !c.alive)
		}
	}
}
