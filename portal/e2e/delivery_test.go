package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
)

func withOldGDI(_ *portal.Config, g *gditest.Config) { g.OldGDI = true }

// pageOf returns the citizen's page for the API's path to a notice.
func pageOf(path string) string { return "/notificaciones/" + filepath.Base(path) }

func (w *world) pdfLink(path string) string {
	w.t.Helper()
	return decode[download.Link](w.api("POST", path+"/pdf-link", "").want(200)).URL
}

func TestPagesAndLinksSendThePDFThemselves(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		v := w.signedIn(n.Citizen.ID)
		for range 2 { // the second time is a reload, after GDI's first link has expired
			r := v.send("GET", pageOf(path)+"/pdf", "")
			w.wantPDF(r, 200, n.Documents[0].ID)
			equal(t, "name", r.Header.Get("Content-Disposition"), "inline; filename="+n.Documents[0].OfficialNumber+".pdf")
			w.wantPDF(w.request("GET", w.pdfLink(path), ""), 200, n.Documents[0].ID)
			w.advance(4 * time.Minute)
		}
		w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)
	})
}

func TestADeadPDFHostGivesTheCopyOrOpensNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		archived, archivedPath := w.notice(gditest.Notice{})
		must(t, w.sim.SetPDFOutage(gditest.Unavailable))
		began := w.now()
		n, path := w.notice(gditest.Notice{Citizen: archived.Citizen})
		v := w.signedIn(n.Citizen.ID)
		for _, outage := range []gditest.Outage{gditest.Unavailable, gditest.Disconnect, gditest.ErrorPage, gditest.CutOff} {
			must(t, w.sim.SetPDFOutage(outage))
			w.clock.Add(5 * time.Minute.Milliseconds())
			w.wantPDF(v.get(pageOf(archivedPath)+"/pdf"), 200, archived.Documents[0].ID)
			w.wantPDF(v.get(w.pdfLink(archivedPath)), 200, archived.Documents[0].ID)
			v.get(pageOf(path)+"/pdf").says(503, "Estamos buscando tu documento")
			v.get(w.pdfLink(path)).says(503, "Estamos buscando tu documento")
			w.settle()
		}
		equal(t, "opened_at", get[noticeReply](w, path).OpenedAt, nil)
		failure := w.report().LastPDFHostFailure
		equal(t, "down, and since when", []any{failure.Ongoing, failure.Since.UTC()}, []any{true, began})
		lacks(t, "what is logged and stored", w.logs.String()+failure.Message, "X-Amz")

		must(t, w.sim.SetPDFOutage(gditest.Up))
		w.wantPDF(v.get(pageOf(path)+"/pdf"), 200, n.Documents[0].ID)
		equal(t, "still down", w.report().LastPDFHostFailure.Ongoing, false)
	}, withArchive)
}

func TestALargePDFThatIsCutOffFailsAndThenComesFromTheArchive(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	n, path := w.notice(gditest.Notice{Documents: []gditest.NoticeDocument{{PDFSize: 2 << 20}}})
	must(t, w.sim.SetPDFOutage(gditest.CutOff))
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, w.pdfLink(path), nil)
	must(t, err)
	resp, err := transport.RoundTrip(req)
	must(t, err)
	defer resp.Body.Close()
	if size, err := io.Copy(io.Discard, resp.Body); err == nil {
		t.Fatalf("%d bytes passed for the whole PDF", size)
	}
	w.wantPDF(w.request("GET", w.pdfLink(path), ""), 200, n.Documents[0].ID)
}

func TestNothingIsSentUnlessTheOpeningIsRecorded(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	_, path := w.notice(gditest.Notice{})
	_, err := w.db.Exec(t.Context(), `CREATE TRIGGER refuse BEFORE UPDATE OF opened_at ON notices BEGIN SELECT RAISE(ABORT, 'refused'); END`)
	must(t, err)
	for _, r := range []response{w.api("GET", path+"/pdf", ""), w.request("GET", w.pdfLink(path), "")} {
		if r.Status < 500 || bytes.HasPrefix(r.Body, []byte("%PDF")) {
			t.Errorf("status %d: %.20q", r.Status, r.Body)
		}
	}
}

func TestAnOldGDIGivesPDFsByItsCases(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		equal(t, "archived", len(w.events(ledger.DocumentArchived)), 1)
		v := w.signedIn(n.Citizen.ID)
		for range 2 {
			w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)
			w.wantPDF(v.get(pageOf(path)+"/pdf"), 200, n.Documents[0].ID)
			w.advance(4 * time.Minute)
		}
		equal(t, "requests to the missing route", len(w.sent(getLink)), 1)
		equal(t, "GDI's last failure", w.report().LastGDIFailure, nil)
		shown := string(v.get("/expedientes/"+n.Case.ID).want(200).Body) + string(w.api("GET", "/citizens/"+n.Citizen.ID+"/cases/"+n.Case.ID, "").want(200).Body)
		lacks(t, "what is shown", shown+w.logs.String(), "X-Amz")

		w.sim.SetOldGDI(false) // an upgrade
		w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)

		w.sim.SetOldGDI(true)
		w.advance(4 * time.Minute)
		must(t, w.sim.UnlinkDocument(n.Case.ID, n.Documents[0].ID))
		w.api("GET", path+"/pdf", "").want(404)
	}, withArchive, withOldGDI)
}

func TestAProxys404IsNeitherAnOldGDINorARefusal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	n, path := w.notice(gditest.Notice{})
	for _, route := range []string{getLink, ""} {
		w.inject(gditest.Fault{Route: route, Status: 404, HTML: true, Count: gditest.Unlimited})
		w.api("GET", path+"/pdf", "").want(503)
		equal(t, "GDI is failing", w.report().LastGDIFailure.Ongoing, true)
		w.sim.ClearFaults()
	}
	equal(t, "withheld", len(w.events("notification.withheld")), 0)
	w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)
}

func TestADamagedCopyIsNeverServedAndIsFetchedAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		id := n.Documents[0].ID
		damage := func(how func(file string) error) {
			files, err := filepath.Glob(filepath.Join(w.settings.DataDir, blobDir, "pdf", "*", "*.pdf"))
			must(t, err)
			equal(t, "files", len(files), 1)
			must(t, how(files[0]))
		}
		wantCopy := func() {
			w.advance(4 * time.Minute)
			must(t, w.sim.SetOutage(gditest.Unavailable))
			w.wantPDF(w.api("GET", path+"/pdf", ""), 200, id)
			must(t, w.sim.SetOutage(gditest.Up))
		}
		for _, how := range []func(string) error{
			func(file string) error { return os.Truncate(file, 100) },
			func(file string) error {
				return os.WriteFile(file, []byte(strings.Replace(string(w.pdfAtGDI(id)), "obj", "OBJ", 1)), 0o600)
			},
			os.Remove,
		} {
			damage(how)
			must(t, w.sim.SetOutage(gditest.Unavailable))
			w.api("GET", path+"/pdf", "").want(503)
			w.settle() // a try that failed as the clock moved would count its wait from the new time
			must(t, w.sim.SetOutage(gditest.Up))
			wantCopy()
		}
		equal(t, "events while the bytes are the same", len(w.events(ledger.DocumentArchived)), 1)

		// A click finds the damage before the copy is needed.
		damage(os.Remove)
		must(t, w.sim.Reseal(id))
		w.api("GET", path+"/pdf", "").want(302)
		w.settle()
		wantCopy()
		events := w.events(ledger.DocumentArchived)
		equal(t, "events", len(events), 2)
		equal(t, "the last hash", events[len(events)-1].Data.PDFSHA256, fmt.Sprintf("%x", sha256.Sum256(w.pdfAtGDI(id))))
	}, withArchive)
}
