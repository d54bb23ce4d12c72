package crashtest

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestKillInAStreamOfCallbacksLosesNoneAndDoublesNone(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		const kills, perKill = 3, 400
		w := newTown(t, db, 60, nil)
		w.open(1)
		portal, citizens := w.Next(), w.addCitizens(30)
		answered := func() (n int) {
			for _, c := range w.sim.State().Callbacks {
				if c.Delivered {
					n++
				}
			}
			return n
		}
		audit := func() int {
			t.Helper()
			w.must(portal.AwaitApplied(t.Context(), patience))
			events, err := portal.Events(t.Context())
			w.must(err)
			found := rig.Findings{}
			listed, err := found.AuditNotices(t.Context(), portal, w.sim.State(), events)
			w.must(err)
			w.must(found.Err())
			return listed
		}

		for range kills {
			before := answered()
			w.notify(citizens, perKill/2)
			w.await("the stream to flow", func() bool { return answered() > before+perKill/8 })
			killed := make(chan struct{})
			go func() {
				rig.Kill(portal)
				close(killed)
			}()
			w.notify(citizens, perKill/2-1)
			<-killed
			w.notify(citizens, 1) // whatever the timing, one finds the portal down
			w.flush()
			w.must(rig.Start(t.Context(), portal))
		}
		// GDI repeats no callback that was answered, so no retry could hide a loss.
		audit()

		w.sim.Age(time.Hour)
		w.flush()
		if listed := audit(); listed != kills*perKill {
			t.Errorf("after GDI's retries %d notices are listed, want %d", listed, kills*perKill)
		}
		w.must(w.site.VerifyLedger(t.Context()))
	})
}
