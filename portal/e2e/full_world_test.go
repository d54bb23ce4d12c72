package e2e

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// fullWorld is a portal that holds some of everything, with work of every kind under way.
type fullWorld struct {
	*accessWorld
	// unfinished are filings that GDI has yet to sign or to put in their case, by their reference.
	unfinished map[string]filed
	// pending is a notice whose callback is stored and not yet applied.
	pending gditest.Notice
	reads   []accessRow
}

// mayBeEmpty says why a full portal has no row in a table.
var mayBeEmpty = map[string]string{
	"report_chunks":   "a cache that starts at 256 notices",
	"report_progress": "a cache that starts at 256 notices",
	"ledger_skips":    "only a recovery after a fork writes it",
	"former_ids":      "only a recovery after a fork writes it",
	"gdi_line":        "a row needs GDI's budget to be spent",
	"erased_blobs":    "a row lasts from an erasure's commit until the same request deletes the blob",
	"seal_failures":   "the authority answers, so that seals are stamped",
	"gdi_waits":       "a row would make the requests that are compared wait for GDI",
	"restores":        "a portal that was never restored has none",
}

// newFullWorld returns with the portal standing still: see [world.standStill].
func newFullWorld(t *testing.T, db store.Config, options ...option) *fullWorld {
	_, stamped := newAuthority(t)
	w := &fullWorld{accessWorld: newAccessWorld(t, db, append(options, withArchive, stamped)...), unfinished: map[string]filed{}}
	w.addRecords()
	w.leaveWork()
	for _, row := range readAccessTable(t) {
		if row.method == http.MethodGet {
			w.reads = append(w.reads, w.fill(row))
		}
	}
	w.replies() // the first read of some things opens, seals or uses them
	for _, entry := range table.Portable() {
		var rows int
		must(t, w.db.Get(t.Context(), &rows, `SELECT count(*) FROM `+entry.Name))
		if rows == 0 && mayBeEmpty[entry.Name] == "" {
			t.Errorf("a full portal has nothing in %s", entry.Name)
		}
	}
	return w
}

// standStill restarts the portal without its background work. It answers requests until shutDown.
func (w *world) standStill() {
	w.t.Helper()
	w.shutDown()
	p, err := portal.Open(w.t.Context(), w.settings)
	must(w.t, err)
	w.Portal = p
	w.serving.Store(p)
	w.stop = func() {
		w.serving.Store(nil)
		must(w.t, p.Close())
	}
}

// addRecords adds what the things of the access table lack.
func (w *fullWorld) addRecords() {
	notice := "/notifications/" + w.things["notice"]
	w.admin("POST", "/admin/notice-rules", `{"rule":"opened","source":"Ordenanza 1","from":"2020-01-01","terms":{"RESO":10}}`).want(201)
	w.fresh("holiday")
	w.admin("POST", "/admin/calendar/"+w.things["year"]+"/confirm", "")
	w.admin("PUT", "/admin"+notice+"/term", `{"days":10,"reason":"Resolución"}`).want(200)
	w.api("POST", "/citizens/"+w.subject.ID+notice+"/acknowledge", "").want(200)
	w.admin("POST", "/admin/notifications/"+w.fresh("notice")+"/hand-over", `{"note":"En mano"}`).want(200)
	abandoned := filed{w: w.world, id: w.fresh("stuck-filing")}
	w.administrator.post("/admin/tramites/"+abandoned.id, w.administrator.decision(abandoned, "abandon")).want(200)
	w.administrator.post("/admin/tokens", w.administrator.get("/admin/tokens").hiddenFields("/admin/tokens")+"&name=Turnos&scopes=read")
	w.admin("POST", "/admin/citizens/"+w.fresh("citizen")+"/erase", `{"reason":"Lo pidió"}`).want(200)
	w.setEmail(w.subject, "ana@example.org")
	w.notify(gditest.Notice{Citizen: w.subject})
	w.advance(10 * time.Minute)
	w.stopFor(time.Hour) // a gap
	w.request("POST", w.url+gdiCallbackRoute, "{}").want(http.StatusUnauthorized)
	w.advance(10 * time.Minute)
	// The first ones have expired.
	w.things["sign-in-link"] = w.fresh("sign-in-link")
	w.things["pdf-link"] = path.Base(pdfLink(w.world, "/citizens/"+w.subject.ID+"/documents/"+w.things["document"]+"/pdf-link"))
}

// leaveWork moves no clock, so whatever has to wait stays waiting.
func (w *fullWorld) leaveWork() {
	must(w.t, w.sim.SetPDFOutage(gditest.Unavailable))
	w.notify(gditest.Notice{Citizen: w.subject}) // to archive, to mail and to deliver
	must(w.t, w.sim.SetPDFOutage(gditest.Up))

	file := func(reference, body, state string) {
		w.t.Helper()
		f := w.file(w.subject.ID, strings.Replace(body, `"reference":"`, `"reference":"`+reference+": ", 1))
		if w.unfinished[reference] = f; state != "" {
			w.settle()
			equal(w.t, "the state of "+reference, f.state(), state)
		}
	}
	w.sim.StallNextSignatures(1)
	file("signing", plainFiling, "signing")
	w.inject(gditest.Fault{Route: "POST /cases/{id}/propose", Status: http.StatusServiceUnavailable})
	file("not proposed", newCaseFiling, "signed waiting gdi_unavailable")
	w.inject(gditest.Fault{Route: "POST /cases", Drop: true})
	file("case unanswered", newCaseFiling, "signed opening gdi_unavailable")
	w.inject(gditest.Fault{Route: postDocuments, Status: http.StatusServiceUnavailable})
	file("held", plainFiling, "pending gdi_unavailable")
	w.sim.LoseNextCallbacks(1)
	w.inject(gditest.Fault{Route: postDocuments, Drop: true})
	file("unanswered", plainFiling, "pending gdi_unavailable")

	w.standStill()
	file("never sent", bulkyFiling(), "")
	w.mandate(w.subject.ID, w.citizen().ID, "read", "") // of which the subject is to be warned
	w.visitor().post("/admin/ingresar", credentials("nadie@example.org", "una equivocada", "000000"))
	var err error
	w.pending, err = w.sim.Notify(gditest.Notice{})
	must(w.t, err)
	_, err = w.sim.Flush(w.t.Context())
	must(w.t, err)
}

// finishesOnce starts the portal, and checks that it does all that was under way, and nothing twice.
func (w *fullWorld) finishesOnce() {
	w.t.Helper()
	count := func(query string) (n int) {
		must(w.t, w.db.Get(w.t.Context(), &n, query))
		return n
	}
	attempts, mails := count(`SELECT count(*) FROM delivery_attempts`), len(w.smtp.Taken())
	w.shutDown()
	w.startUp()
	must(w.t, w.sim.Sign(*w.unfinished["signing"].get().DocumentID))
	for reference, f := range w.unfinished {
		want := "signed"
		if f.get().Case != nil {
			want = "signed proposed"
		}
		got := f.reaches(want)
		var documents []string
		for _, d := range w.sim.State().Documents {
			if strings.HasPrefix(d.Reference, reference+": ") {
				documents = append(documents, d.ID)
			}
		}
		equal(w.t, "GDI's documents for the filing "+reference, documents, []string{*got.DocumentID})
	}
	var proposals []int
	for _, c := range w.sim.State().Cases {
		if c.Reference == "Poda en la vereda" {
			proposals = append(proposals, len(c.Proposed))
		}
	}
	equal(w.t, "proposals in each new case", proposals, []int{1, 1})
	w.advanceUntil(10*time.Minute, 2*time.Hour, func() bool {
		return count(`SELECT count(*) FROM delivery_attempts`) > attempts &&
			count(`SELECT count(*) FROM alerts WHERE finished_at IS NULL`)+count(`SELECT count(*) FROM pdf_access WHERE due_at IS NOT NULL`) == 0
	})
	equal(w.t, "notices of the pending callback", len(w.inbox(w.pending.Citizen.ID)), 1)
	var subjects []string
	for _, m := range w.smtp.Taken()[mails:] {
		subjects = append(subjects, m.To+" "+m.Subject)
	}
	equal(w.t, fmt.Sprint("messages about the new notice, among ", subjects), strings.Count(strings.Join(subjects, "\n"), "ana@example.org Tenés"), 1)
}
