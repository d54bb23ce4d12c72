package crashtest

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

func TestTwoProcessesKeepToOneBudget(t *testing.T) {
	t.Parallel()
	const limit, crowd = 60, 150
	w := newTown(t, dbtest.Postgres(t), limit, nil)
	w.open(2)
	w.notify(w.addCitizens(crowd), crowd)
	w.flush()
	w.must(w.Next().AwaitApplied(t.Context(), patience))
	notices, err := w.Next().Notices(t.Context())
	if w.must(err); len(notices) != crowd {
		t.Fatalf("%d notices are listed, want %d", len(notices), crowd)
	}

	var (
		asking          sync.WaitGroup
		served, refused atomic.Int32
	)
	for _, n := range notices {
		asking.Go(func() {
			resp, err := w.Next().Request(t.Context(), http.MethodGet, n.PDFPath(), nil, nil)
			if err != nil {
				t.Error(err)
				return
			}
			defer resp.Body.Close()
			switch wait, _ := strconv.Atoi(resp.Header.Get("Retry-After")); {
			case resp.StatusCode == http.StatusFound || resp.StatusCode == http.StatusOK:
				served.Add(1)
			case resp.StatusCode == http.StatusServiceUnavailable && wait > 0:
				refused.Add(1)
			default:
				t.Errorf("a download was answered %s, with Retry-After %d", resp.Status, wait)
			}
		})
	}
	asking.Wait()

	if served.Load() < limit/2 || refused.Load() == 0 {
		t.Errorf("%d were served and %d refused; want the budget used, and then refusals", served.Load(), refused.Load())
	}
	for _, r := range w.sim.State().Requests {
		if r.Status == http.StatusTooManyRequests {
			t.Fatalf("GDI answered 429 to %s", r.Route)
		}
	}
}

func TestASecondProcessOnOneSQLiteDirectoryIsRefused(t *testing.T) {
	t.Parallel()
	w := newTown(t, dbtest.SQLite(t), 60, nil)
	w.open(1)
	second, err := w.site.Replica()
	w.must(err)
	defer rig.Kill(second)

	if rig.Start(t.Context(), second) == nil {
		t.Fatal("the second process is serving")
	}
	if code, said := second.Process().ExitCode(), second.LogTail(); code != 1 || !strings.Contains(said, "already serving") || !strings.Contains(said, "DATABASE_URL") {
		t.Errorf("it exited with %d, saying %q; want 1, the cause and the remedy", code, said)
	}
	w.must(w.Next().AwaitReady(t.Context()))

	// The lock dies with its holder.
	rig.Kill(w.Next())
	w.must(rig.Start(t.Context(), second))
}
