package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// pass lets time go by in steps short enough for paced work to keep its pace.
func (w *world) pass(d time.Duration) {
	w.t.Helper()
	for end := w.now().Add(d); w.now().Before(end); {
		w.advance(2 * time.Second)
	}
}

// rows returns what a query selects, as text, to tell whether any of it is rewritten.
func (w *world) rows(query string) (rows []string) {
	w.t.Helper()
	must(w.t, w.db.Select(w.t.Context(), &rows, query))
	return rows
}

func changed(before, after []string) int {
	return len(slices.DeleteFunc(after, func(row string) bool { return slices.Contains(before, row) }))
}

func TestTheArchiveBorrowsTheBudgetAndGivesItBack(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const notices = 230 // more than the archiver reads of the ledger at once
		paths := w.notifyMany(make([]gditest.Citizen, notices))
		backlogIsTrue := func(documents int) {
			t.Helper()
			equal(t, "backlog", int(w.report().Backlogs.Archive), documents-len(w.events(ledger.DocumentArchived)))
		}
		backlogIsTrue(notices)
		w.pass(60 * time.Second)
		if n := len(w.sent(getLink)); n < 54 {
			t.Errorf("the archive made %d requests in a minute of 60", n)
		}
		backlogIsTrue(notices)

		// The newest notices have no copy yet.
		equal(t, "of two people, turned away", len(w.crowd(paths[:2])), 0)
		w.settle()
		backlogIsTrue(notices)
		f := w.file(w.citizen().ID, newCaseFiling)
		w.advanceUntil(2*time.Second, 10*time.Second, func() bool { return f.state() == "signed proposed" })
		backlogIsTrue(notices + 1)

		waiting := paths[2:22]
		w.advanceUntil(4*time.Second, 30*time.Second, func() bool {
			turnedAway := w.crowd(waiting)
			waiting = slices.DeleteFunc(waiting, func(path string) bool { return turnedAway[path].IsZero() })
			return len(waiting) == 0
		})
		w.settle()
		backlogIsTrue(notices + 1)
		equal(t, "429s", w.tooManyRequests(), 0)
	}, withRateLimit(60), withArchive)
}

func TestTheArchivesBacklogCountsDocuments(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.inject(gditest.Fault{Route: getLink, Status: 502, Count: gditest.Unlimited})
		shared := w.notify(gditest.Notice{})
		shared.Citizen = w.citizen()
		w.notify(shared)
		w.notify(gditest.Notice{})
		equal(t, "backlog", w.report().Backlogs.Archive, 2)
		for _, lose := range []string{`DELETE FROM pdf_backlog`, `DELETE FROM ledger_cursors WHERE name = 'archive'`} {
			_, err := w.db.Exec(t.Context(), lose)
			must(t, err)
			equal(t, "backlog after "+lose, w.report().Backlogs.Archive, 2)
		}
		w.sim.ClearFaults()
		w.advance(time.Minute)
		equal(t, "backlog", w.report().Backlogs.Archive, 0)
	}, withArchive)
}

func TestWaitingFilingsAreFinishedInTurnAndNotRewritten(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.notifyMany(make([]gditest.Citizen, 20))
		var filings []filed
		eager := w.citizen().ID
		for i := range 40 {
			who := eager
			if i < 4 || i >= 14 {
				who = w.citizen().ID
			}
			filings = append(filings, w.file(who, newCaseFiling))
		}
		w.settle()
		const lastTen = `SELECT row_id || ' ' || CAST(due_at AS text) FROM jobs WHERE queue = 'filings' ORDER BY row_id DESC LIMIT 10`
		before := w.rows(lastTen)
		w.pass(60 * time.Second)
		equal(t, "waiting filings that were rewritten", changed(before, w.rows(lastTen)), 0)

		var states strings.Builder // a letter for each filing: waiting, begun or done
		for _, f := range filings {
			switch f.state() {
			case "pending opening rate_limited":
				states.WriteByte('w')
			case "signed proposed":
				states.WriteByte('d')
			default:
				states.WriteByte('b')
			}
		}
		got := states.String()
		ofEager, later := got[4:14], got[14:]
		if strings.Count(got, "d") < 8 || strings.Count(got, "b") > 4 {
			t.Errorf("too few are done, or too many begun: %s", got)
		}
		if strings.Contains(strings.TrimRight(later, "w"), "w") {
			t.Errorf("one went before its turn: %s", got)
		}
		if !strings.Contains(ofEager, "w") || later[0] == 'w' {
			t.Errorf("one citizen's filings held up everybody's: %s", got)
		}
		if n := len(w.events(ledger.DocumentArchived)); n < 8 {
			t.Errorf("only %d documents were archived meanwhile", n)
		}

		// The reason given follows GDI, though the row does not.
		w.inject(gditest.Fault{Status: 502, HTML: true, Count: gditest.Unlimited})
		w.pass(4 * time.Second)
		equal(t, "the last one", filings[39].state(), "pending opening gdi_unavailable")
		equal(t, "429s", w.tooManyRequests(), 0)
	}, withRateLimit(60), withArchive)
}

func TestWaitingRegistrationsAndTheirFilingsAreNotRewritten(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var filings []filed
		for n := 20_400_000_000; len(filings) < 12; n++ {
			if cuil, ok := citizen.CUIL(fmt.Sprint(n)); ok {
				w.api("PUT", "/citizens/"+cuil, `{"full_name":"Vecina de Prueba","estado":"validado"}`).want(200)
				filings = append(filings, w.file(cuil, plainFiling))
			}
		}
		w.settle()
		w.advance(10 * time.Second)
		const waiting = `
			SELECT id || ' ' || CAST(next_at AS text) FROM filings WHERE problem_code = 'awaiting_registration'
			UNION ALL SELECT row_id || ' ' || CAST(due_at AS text) FROM jobs WHERE queue = 'citizens'`
		before := w.rows(waiting)
		w.advance(45 * time.Second)
		equal(t, "rows rewritten", changed(before, w.rows(waiting)), 0)
		w.advanceUntil(10*time.Second, 2*time.Minute, func() bool { return len(w.signedAtGDI()) == len(filings) })
		equal(t, "429s", w.tooManyRequests(), 0)
	}, withRateLimit(60))
}

// Opening a case takes two slots at once, and the archive takes them one by one.
func TestTheArchiveLeavesRoomForWorkThatNeedsTwoSlots(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.notifyMany(make([]gditest.Citizen, 130))
		for range 70 { // longer steps would free several slots at once
			w.advance(time.Second)
		}
		f := w.file(w.citizen().ID, newCaseFiling)
		w.advanceUntil(time.Second, 30*time.Second, func() bool { return f.state() == "signed proposed" })
		archived := len(w.sent(getLink))
		w.pass(20 * time.Second)
		if n := len(w.sent(getLink)) - archived; n < 6 {
			t.Errorf("the archive then made only %d requests", n)
		}
		equal(t, "429s", w.tooManyRequests(), 0)
	}, withRateLimit(30), withArchive)
}
