package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// gdi is the simulator, watched.
type gdi struct {
	*gditest.Simulator
	// ambush takes a function for the next POST to call, once it has taken effect
	// and before it is answered.
	ambush chan func()
	// caseAsked has the references of the cases that GDI was asked to open.
	caseAsked sync.Map
}

func newGDI(callbacks http.RoundTripper) *gdi {
	// The delays are in GDI's fast time.
	cfg := gditest.Config{RateLimit: gditest.Unlimited, SigningDelay: 10 * time.Second, CaseDelay: 10 * time.Second, Transport: callbacks}
	return &gdi{Simulator: gditest.New(cfg), ambush: make(chan func(), 1)}
}

func (g *gdi) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost {
		if strings.HasSuffix(r.URL.Path, "/cases") {
			body, _ := io.ReadAll(r.Body) // the simulator refuses what was cut short
			r.Body = io.NopCloser(bytes.NewReader(body))
			var request struct{ Reference string }
			if json.Unmarshal(body, &request) == nil {
				g.caseAsked.Store(errandOfCase(request.Reference), true)
			}
		}
		select {
		case strike := <-g.ambush:
			defer strike()
		default:
		}
	}
	g.Simulator.ServeHTTP(w, r)
}

// spoil plays GDI's faults from a shuffled deck, so that even a short run meets them all.
func (r *run) spoil(ctx context.Context) error {
	d, g := r.dice(3), r.gdi
	inject := func(f gditest.Fault) func() error { return func() error { return g.Inject(f) } }
	next := func(set func(int), n int) func() error { return func() error { set(n); return nil } }
	briefly := func(begin, end func() error) func() error {
		return func() error {
			err := begin()
			rig.Sleep(ctx, 200*time.Millisecond+d.upTo(time.Second))
			return errors.Join(err, end())
		}
	}
	outage := func(set func(gditest.Outage) error) func() error {
		return briefly(
			func() error {
				return set(pick(d, gditest.Unavailable, gditest.Disconnect, gditest.CutOff, gditest.ErrorPage))
			},
			func() error { return set(gditest.Up) })
	}
	// Held callbacks are released one at a time, so only a few are held.
	reorder := func() error {
		g.HoldCallbacks()
		defer g.ReleaseCallbacks()
		return r.pace(ctx, min(int(r.notified.Load())+30, r.callbacks), r.callbacks)
	}
	fail := func(n int) { g.FailNextSignatures(n, "") }
	const documents, cases, propose = "POST /documents", "POST /cases", "POST /cases/{id}/propose"
	deck := []func() error{
		briefly(next(g.DuplicateCallbacks, 2), next(g.DuplicateCallbacks, 0)),
		reorder,
		briefly(next(g.LoseNextCallbacks, 100), next(g.LoseNextCallbacks, 0)),
		outage(g.SetOutage),
		outage(g.SetPDFOutage),
		next(fail, 1),
		next(fail, 3),
		next(g.RushNextSignatures, 2),
		next(g.LagNextSignatures, 2),
		next(g.StallNextSignatures, 1),
		inject(gditest.Fault{Route: documents, Drop: true, Count: 2}),
		inject(gditest.Fault{Route: documents, Status: http.StatusGatewayTimeout, HTML: true, TakeEffect: true}),
		inject(gditest.Fault{Route: documents, Delay: time.Minute}),
		inject(gditest.Fault{Route: documents, Status: http.StatusUnauthorized}),
		inject(gditest.Fault{Route: cases, Drop: true}),
		inject(gditest.Fault{Route: cases, Status: http.StatusInternalServerError, TakeEffect: true}),
		inject(gditest.Fault{Route: propose, Drop: true}),
		inject(gditest.Fault{Status: http.StatusBadGateway, HTML: true, Count: 3}),
		inject(gditest.Fault{Status: http.StatusTooManyRequests, RetryAfter: 1}),
	}
	rounds := int(r.storm / (10 * time.Second))
	for round := range rounds {
		d.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		for i, card := range deck {
			if err := errors.Join(r.pace(ctx, round*len(deck)+i, rounds*len(deck)), card()); err != nil {
				return err
			}
		}
	}
	return nil
}

// heal ends the faults still in wait, signs what was stalled, and lets the
// callbacks that failed be tried again.
func (g *gdi) heal(ctx context.Context) error {
	g.ClearFaults()
	g.FailNextSignatures(0, "")
	g.StallNextSignatures(0)
	for range 2 {
		g.Age(time.Hour)
		if _, err := g.Flush(ctx); err != nil {
			return err
		}
	}
	for _, d := range g.State().Documents {
		if d.Status == gditest.Queued {
			_ = g.Sign(d.ID) // it fails if GDI has settled it meanwhile
		}
	}
	return nil
}
