package crashtest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
)

// The steps of a filing with a new case.
const (
	send      = "POST /documents"
	poll      = "GET /documents/{id}" // only when the callback is lost
	listCases = "GET /cases"
	openCase  = "POST /cases"
	propose   = "POST /cases/{id}/propose"
	checkCase = "GET /cases/{id}" // only when the proposal's reply is lost
)

// steps has poll first, so that its filing's callback is the one to lose.
var steps = []string{poll, send, listCases, openCase, propose, checkCase}

var uuidPattern = regexp.MustCompile(`[0-9a-f-]{36}`)

// trap stands before GDI, and brings one filing to each step so that one kill
// catches them all. On the way there, the first reply to each kind of request
// is dropped.
type trap struct {
	gdi        http.Handler
	takeEffect bool // a caught request reaches GDI, and only its reply is lost

	mu      sync.Mutex
	stepOf  map[string]string    // by citizen
	seen    map[string][]request // by citizen
	caught  int
	stopped bool
}

type request struct{ step, key, body string }

func (p *trap) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // the simulator refuses what was cut short
	r.Body = io.NopCloser(bytes.NewReader(body))
	citizen := r.Header.Get("X-Citizen-ID")
	step := r.Method + " " + uuidPattern.ReplaceAllString(strings.TrimPrefix(r.URL.Path, "/api/v1/tad"), "{id}")

	first := len(p.requests(citizen, step)) == 0
	p.mu.Lock()
	p.seen[citizen] = append(p.seen[citizen], request{step, r.Header.Get("Idempotency-Key"), string(body)})
	spoil, catch := first && !p.stopped && slices.Contains(steps, step), p.stepOf[citizen] == step
	p.mu.Unlock()
	if !spoil {
		p.gdi.ServeHTTP(w, r)
		return
	}
	if !catch || p.takeEffect {
		p.gdi.ServeHTTP(httptest.NewRecorder(), r)
	}
	if catch {
		p.mu.Lock()
		p.caught++
		p.mu.Unlock()
		<-r.Context().Done() // the portal is dead
	}
	panic(http.ErrAbortHandler)
}

// full reports whether a filing is caught at every step. From then on the trap spoils nothing.
func (p *trap) full() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = p.caught == len(steps)
	return p.stopped
}

func (p *trap) requests(citizen, step string) []request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.seen[citizen]), func(r request) bool { return r.step != step })
}

// A crash kills the town's processes, and returns one that serves afterwards.
type crash func(*town) *rig.Server

func restart(w *town) *rig.Server {
	rig.Kill(w.Replicas...)
	w.must(rig.Start(w.t.Context(), w.Replicas...))
	return w.Next()
}

func leaveASurvivor(w *town) *rig.Server {
	survivor := w.serve(1)[0]
	victims := w.Replicas
	w.flush() // so that no callback is reading Replicas
	w.Replicas = []*rig.Server{survivor}
	w.must(w.sim.SetCallbackURL(survivor.URL(rig.CallbackPath)))
	rig.Kill(victims...)
	return survivor
}

func TestKillAtEachStepOfAFiling(t *testing.T) {
	t.Parallel()
	// These mostly wait for the portal's real timers, so they all run at once,
	// which t.Parallel would not allow.
	var running sync.WaitGroup
	defer running.Wait()
	for _, setup := range []struct {
		name      string
		database  func(testing.TB) store.Config
		processes int
		crash     crash
	}{
		{"sqlite", dbtest.SQLite, 1, restart},
		{"postgres, two restarted", dbtest.Postgres, 2, restart},
		{"postgres, another takes over", dbtest.Postgres, 1, leaveASurvivor},
	} {
		for moment, takeEffect := range map[string]bool{"before GDI acts": false, "after GDI acts": true} {
			running.Go(func() {
				t.Run(setup.name+", "+moment, func(t *testing.T) {
					killAtEachStep(t, setup.database(t), setup.processes, setup.crash, takeEffect)
				})
			})
		}
	}
}

func killAtEachStep(t *testing.T, db store.Config, processes int, crash crash, takeEffect bool) {
	p := &trap{takeEffect: takeEffect, stepOf: map[string]string{}, seen: map[string][]request{}}
	w := newTown(t, db, 600, func(gdi http.Handler) http.Handler { p.gdi = gdi; return p })
	citizens := w.addCitizens(len(steps))
	for i, c := range citizens {
		p.stepOf[c.ID] = steps[i]
	}
	w.open(processes)
	w.sim.LoseNextCallbacks(1)
	for i, c := range citizens {
		_, err := w.Next().File(t.Context(), c.ID, c.ID, rig.FilingBody(steps[i], true))
		w.must(err)
		w.await("GDI to lose a callback", func() bool { return len(w.sim.State().Callbacks) > 0 })
	}
	w.await("a filing at each step", p.full)

	portal := crash(w)

	for i, c := range citizens {
		step := steps[i]
		// The portal recorded the request and cannot know that it never arrived.
		unconfirmed := step == openCase && !takeEffect
		var f rig.Filing
		w.await("the filing killed at "+step+" to end", func() bool {
			filings, err := portal.Filings(t.Context())
			w.must(err)
			f = filings[slices.IndexFunc(filings, func(f rig.Filing) bool { return f.Reference == step })]
			return f.Case.Status == "proposed" || f.Status == "needs_attention" || f.Case.Status == "needs_attention" ||
				unconfirmed && f.Problem.Code == "case_unconfirmed"
		})
		if unconfirmed {
			looked := len(p.requests(c.ID, listCases))
			w.await("the portal to look for the case again", func() bool { return len(p.requests(c.ID, listCases)) > looked })
		}
		record := w.sim.State()
		documents := slices.DeleteFunc(record.Documents, func(d gditest.Document) bool { return d.CitizenID != c.ID })
		cases := slices.DeleteFunc(record.Cases, func(k gditest.Case) bool { return k.CitizenID != c.ID })

		if sends := p.requests(c.ID, send); len(sends) < 2 || sends[0].key == "" || len(slices.Compact(slices.Clone(sends))) != 1 {
			t.Errorf("killed at %s: GDI was sent %q; want it repeated, with the same key and bytes", step, sends)
		}
		if len(documents) != 1 || f.Status != "signed" || f.OfficialNumber != documents[0].OfficialNumber {
			t.Errorf("killed at %s: the portal has %+v and GDI %+v; want one signed document", step, f, documents)
		}
		if n := len(p.requests(c.ID, openCase)); n != 1 {
			t.Errorf("killed at %s: GDI was asked %d times to open the case", step, n)
		}
		if unconfirmed {
			if len(cases) != 0 || f.Case.Status != "opening" {
				t.Errorf("killed at %s: the portal has %+v and GDI %+v; want it held with no case", step, f, cases)
			}
		} else if len(cases) != 1 || f.Case.Status != "proposed" || f.Case.ID != cases[0].ID || !slices.Equal(cases[0].Proposed, []string{f.DocumentID}) {
			t.Errorf("killed at %s: the portal has %+v and GDI %+v; want one case, with the document proposed once", step, f, cases)
		}
	}
}
