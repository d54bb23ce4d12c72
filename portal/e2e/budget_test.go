package e2e

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/store"
)

func (w *world) tooManyRequests() (n int) {
	for _, r := range w.sim.State().Requests {
		if r.Status == http.StatusTooManyRequests {
			n++
		}
	}
	return n
}

// notifyMany notifies each citizen of a document, and returns the API's paths
// to the PDFs. A zero citizen is a new one.
func (w *world) notifyMany(citizens []gditest.Citizen) (paths []string) {
	w.t.Helper()
	for _, c := range citizens {
		_, err := w.sim.Notify(gditest.Notice{Citizen: c})
		must(w.t, err)
	}
	w.settle()
	for cursor := new(""); cursor != nil; {
		p := get[page.List[noticeReply]](w, "/notifications?limit=500&cursor="+*cursor)
		for _, n := range p.Items {
			paths = append(paths, "/citizens/"+*n.Citizen.ID+"/notifications/"+n.ID+"/pdf")
		}
		cursor = p.NextCursor
	}
	return paths[:len(citizens)]
}

// crowd has everyone ask at once, and returns when each of those turned away was told to come back.
func (w *world) crowd(paths []string) (comeBack map[string]time.Time) {
	w.t.Helper()
	comeBack = map[string]time.Time{}
	var (
		mu     sync.Mutex
		people errgroup.Group
	)
	people.SetLimit(50)
	for _, path := range paths {
		people.Go(func() error {
			r := w.api("GET", path, "")
			if r.Status == http.StatusOK || r.Status == http.StatusFound {
				return nil
			}
			equal(w.t, "status", r.Status, http.StatusServiceUnavailable)
			seconds, err := strconv.Atoi(r.Header.Get("Retry-After"))
			mu.Lock()
			defer mu.Unlock()
			comeBack[path] = w.now().Add(time.Duration(seconds) * time.Second)
			return err
		})
	}
	must(w.t, people.Wait())
	return comeBack
}

// This one runs beside no other, which it would starve of the processor.
func TestAThousandCitizensShareSixtyRequestsAMinute(t *testing.T) {
	dbtest.Alone(t, func(t *testing.T, db store.Config) {
		w := newWorld(t, db, withRateLimit(60), withArchive)
		if w.db.Postgres() {
			replica, err := portal.Open(t.Context(), w.settings)
			must(t, err)
			defer replica.Close()
			w.replica.Store(replica)
		}
		start := w.now()
		paths := w.notifyMany(make([]gditest.Citizen, 1000))
		waiting := w.crowd(paths)
		for range 20 {
			w.file(w.citizen().ID, plainFiling)
		}
		for len(waiting) > 0 {
			next := start.Add(time.Hour)
			for _, at := range waiting {
				if at.Before(next) {
					next = at
				}
			}
			// The background gets to the freed slots first, which is the worst case for people.
			w.advance(next.Sub(w.now()))
			var due []string
			for path, at := range waiting {
				if !at.After(w.now()) {
					due = append(due, path)
					delete(waiting, path)
				}
			}
			maps.Copy(waiting, w.crowd(due))
			if w.now().Sub(start) > 30*time.Minute {
				t.Fatalf("%d people are still waiting after 30 minutes", len(waiting))
			}
		}
		perMinute := make([]int, w.now().Sub(start)/time.Minute+1)
		for _, r := range w.sim.State().Requests {
			perMinute[r.Time.Sub(start)/time.Minute]++
		}
		t.Logf("everyone was served in %s, with these requests in each minute: %v", w.now().Sub(start), perMinute)
		if least := slices.Min(perMinute[:len(perMinute)-1]); least < 50 {
			t.Errorf("only %d slots were used in some minute", least)
		}
		equal(t, "filings signed meanwhile", len(items[api.Filing](w, "/admin/filings?status=signed")), 20)

		w.advanceUntil(20*time.Second, time.Hour, func() bool { return len(w.events(ledger.DocumentArchived)) == 1020 })
		w.clock.Add((3 * time.Minute).Milliseconds()) // no link is left to reuse
		equal(t, "turned away once all is archived", len(w.crowd(paths)), 0)
		equal(t, "429s", w.tooManyRequests(), 0)
	})
}

func TestOneCitizenCannotTakeTheWholeBudget(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		greedy := w.notifyMany(slices.Repeat([]gditest.Citizen{w.citizen()}, 60))
		equal(t, "turned away", len(w.crowd(greedy)), 40)
		equal(t, "others turned away", len(w.crowd(w.notifyMany(make([]gditest.Citizen, 20)))), 0)
		w.file(w.citizen().ID, plainFiling).reaches("signed")
		budget := w.report().Budget
		equal(t, "budget", []int{budget.Limit, budget.People, budget.Filings}, []int{60, 40, 1})
	}, withRateLimit(60))
}

func TestA429IsObeyed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for retryAfter, want := range map[int]int{20: 20, 0: 60} {
			paths := w.notifyMany(make([]gditest.Citizen, 2))
			w.inject(gditest.Fault{Status: 429, RetryAfter: retryAfter})
			requests := len(w.sim.State().Requests)
			for _, path := range paths {
				equal(t, "Retry-After", w.api("GET", path, "").want(503).Header.Get("Retry-After"), strconv.Itoa(want))
			}
			f := w.file(w.citizen().ID, plainFiling)
			equal(t, "next attempt", *f.reaches("pending rate_limited").Problem.NextAttemptAt, *w.report().Budget.PausedUntil)
			w.advance(time.Duration(want-1) * time.Second)
			equal(t, "requests", len(w.sim.State().Requests), requests+1)
			w.advance(time.Second)
			equal(t, "attempts", attemptStatuses(f.get()), []string{"signed"})
			w.api("GET", paths[0], "").want(302)
		}
	})
}
