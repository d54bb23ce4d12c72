package crashtest

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

// patience bounds every wait. It is generous: no test here is about speed.
const patience = 90 * time.Second

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "gdi-portal-crashtest-")
	if err != nil {
		log.Fatal(err)
	}
	code := 1
	if binary, err = rig.Build(context.Background(), dir); err != nil {
		log.Print(err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// town is a simulator, and the portal that it calls back.
type town struct {
	rig.Balancer
	t    *testing.T
	site rig.Site
	sim  *gditest.Simulator
}

// newTown starts no process. front, if not nil, stands before the simulator.
func newTown(t *testing.T, db store.Config, rateLimit int, front func(http.Handler) http.Handler) *town {
	w := &town{t: t}
	w.sim = gditest.New(gditest.Config{RateLimit: rateLimit, CaseDelay: -1, Transport: &w.Balancer})
	var handler http.Handler = w.sim
	if front != nil {
		handler = front(handler)
	}
	gdi := httptest.NewServer(handler)
	t.Cleanup(gdi.Close)
	t.Cleanup(w.sim.Close)
	w.site = rig.Site{Binary: binary, Dir: db.Dir, GDIURL: gdi.URL, DatabaseURL: db.URL, Settings: []string{fmt.Sprint("GDI_RATE_LIMIT=", rateLimit)}}
	return w
}

// serve starts n more processes at the same moment, for the length of the test.
func (w *town) serve(n int) []*rig.Server {
	w.t.Helper()
	replicas, err := w.site.Serve(w.t.Context(), n)
	w.must(err)
	w.t.Cleanup(func() {
		rig.Kill(replicas...)
		for _, replica := range replicas {
			if w.t.Failed() {
				w.t.Logf("the log of %s ends:\n%s", replica.Addr, replica.LogTail())
			}
		}
	})
	return replicas
}

// open starts the n processes that GDI calls back.
func (w *town) open(n int) {
	w.t.Helper()
	w.Replicas = w.serve(n)
	w.must(w.sim.SetCallbackURL(w.Next().URL(rig.CallbackPath)))
}

func (w *town) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *town) await(what string, done func() bool) {
	w.t.Helper()
	w.must(rig.Await(w.t.Context(), patience, what, func(context.Context) (bool, error) { return done(), nil }))
}

func (w *town) addCitizens(n int) []gditest.Citizen {
	w.t.Helper()
	citizens, err := rig.AddCitizens(w.sim, n)
	w.must(err)
	return citizens
}

// notify sends n notices, to the citizens in turn.
func (w *town) notify(citizens []gditest.Citizen, n int) {
	w.t.Helper()
	for i := range n {
		_, err := w.sim.Notify(gditest.Notice{Citizen: citizens[i%len(citizens)]})
		w.must(err)
	}
}

// flush waits until GDI has tried every callback that is due.
func (w *town) flush() {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), patience)
	defer cancel()
	_, err := w.sim.Flush(ctx)
	w.must(err)
}
