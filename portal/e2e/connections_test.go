package e2e

import (
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestThreeConnectionsHoldWhileSlowReadsTakeAllTheyCan(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.Postgres(t), func(c *portal.Config, _ *gditest.Config) { c.DatabaseMaxConnections = 3 })
	w.callback(notified(inesID, inesCUIL, "", "a")).want(200)
	w.settle()
	connections := func(where string) (n int) {
		must(t, w.db.Get(t.Context(), &n, `
			SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND backend_type = 'client backend' AND application_name <> $1 AND `+where, w.db.Name()))
		return n
	}
	const inbox = "/citizens/" + inesID + "/notifications"
	var readers sync.WaitGroup
	must(t, w.db.Write(t.Context(), func(tx *store.Tx) error {
		if _, err := tx.Exec(t.Context(), `LOCK TABLE notices`); err != nil {
			return err
		}
		for range 20 {
			readers.Go(func() {
				if r := w.api("GET", inbox, ""); r.Status != 200 {
					t.Errorf("a reader got %d", r.Status)
				}
			})
		}
		for deadline := time.Now().Add(time.Minute); connections(`wait_event_type = 'Lock'`) < 2; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("the readers never took the connections")
			}
		}
		w.callback(notified(inesID, inesCUIL, "", "b")).want(200)
		equal(t, "ready", w.readiness(), 200)
		equal(t, "connections", connections("true"), 3)
		return nil
	}))
	readers.Wait()
	w.settle()
	equal(t, "notices", len(items[withID](w, inbox)), 2)
}
