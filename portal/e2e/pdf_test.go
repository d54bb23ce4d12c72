package e2e

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
)

const getLink = "GET /cases/{id}/documents/{document_id}/url"

// notice notifies one document and returns the API's path to its notice.
func (w *world) notice(n gditest.Notice) (gditest.Notice, string) {
	w.t.Helper()
	n = w.notify(n)
	return n, "/citizens/" + n.Citizen.ID + "/notifications/" + w.inbox(n.Citizen.ID)[0].ID
}

// wantPDF checks that r is, or leads to, a document's PDF.
func (w *world) wantPDF(r response, status int, documentID string) {
	w.t.Helper()
	equal(w.t, "Cache-Control", r.want(status).Header.Get("Cache-Control"), "no-store")
	if status == http.StatusFound {
		r = w.request("GET", r.Header.Get("Location"), "").want(200)
	}
	equal(w.t, "Content-Type", r.Header.Get("Content-Type"), "application/pdf")
	equal(w.t, "the PDF is GDI's", bytes.Equal(r.Body, w.pdfAtGDI(documentID)), true)
}

func TestALinkIsSharedBrieflyAndThenFresh(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		var clicks sync.WaitGroup
		for range 10 {
			clicks.Go(func() { equal(t, "status", w.api("GET", path+"/pdf", "").Status, 302) })
		}
		clicks.Wait()
		w.advance(39 * time.Second)
		w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)
		equal(t, "links asked for", len(w.sent(getLink)), 1)

		for i, wait := range []time.Duration{2 * time.Second, 181 * time.Second} {
			w.advance(wait)
			w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)
			equal(t, "links asked for", len(w.sent(getLink)), i+2)
		}
		w.api("GET", "/citizens/"+w.citizen().ID+"/cases/"+n.Case.ID+"/documents/"+n.Documents[0].ID+"/pdf", "").want(404)
		equal(t, "archived with the archive off", len(w.events(ledger.DocumentArchived)), 0)
	}, func(_ *portal.Config, g *gditest.Config) { g.LinkLifetime = time.Minute })
}

func TestOnlyTheCitizensOwnSuccessfulRequestOpensANotice(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		must(t, w.sim.SetOutage(gditest.Unavailable))
		n, path := w.notice(gditest.Notice{})
		w.api("GET", path+"/pdf", "").want(503)
		must(t, w.sim.SetOutage(gditest.Up))
		w.advance(time.Minute) // the archiver copies it
		w.api("HEAD", path+"/pdf", "").want(302)
		w.api("GET", path+"/pdf?viewer=Staff", "").want(302)
		w.api("GET", path+"/pdf?viewer=stuff", "").want(422)
		w.api("POST", path+"/pdf-link", `{"viewer":"staff"}`).want(422)
		staff := decode[download.Link](w.api("POST", path+"/pdf-link?viewer=staff", "").want(200))
		w.request("GET", staff.URL, "").want(200)
		equal(t, "opened_at", get[noticeReply](w, path).OpenedAt, nil)

		opened := w.now()
		w.api("GET", "/citizens/"+n.Citizen.CountryID+"/cases/"+n.Case.ID+"/documents/"+n.Documents[0].ID+"/pdf", "").want(302)
		w.advance(time.Minute)
		w.api("GET", path+"/pdf", "").want(302)
		equal(t, "opened_at", get[noticeReply](w, path).OpenedAt, &opened)
		equal(t, "events", len(w.events(ledger.NoticeOpened)), 1)
	}, withArchive)
}

func TestThePortalsOwnLinkIsGoodForOnePDFAndThreeMinutes(t *testing.T) {
	onBoth(t, func(_ *testing.T, w *world) {
		n, _ := w.notice(gditest.Notice{Citizen: w.citizen()})
		signed := *w.file(n.Citizen.ID, plainFiling).reaches("signed").DocumentID
		citizen := "/citizens/" + n.Citizen.CountryID
		for path, documentID := range map[string]string{
			"/notifications/" + w.inbox(n.Citizen.ID)[0].ID:           n.Documents[0].ID,
			"/cases/" + n.Case.ID + "/documents/" + n.Documents[0].ID: n.Documents[0].ID,
			"/documents/" + signed:                                    signed,
		} {
			w.api("POST", "/citizens/"+w.citizen().ID+path+"/pdf-link", "").want(404)
			link := decode[download.Link](w.api("POST", citizen+path+"/pdf-link", "").want(200))
			w.advance(179 * time.Second)
			w.wantPDF(w.request("GET", link.URL, ""), 200, documentID)
			w.request("GET", strings.Replace(link.URL, "/pdf/e", "/pdf/f", 1), "").want(404)
			w.advance(2 * time.Second)
			w.request("GET", link.URL, "").want(410)
		}
	})
}

func TestArchivedPDFsOutlastGDI(t *testing.T) {
	test := func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{Citizen: w.citizen()})
		w.sim.LagNextSignatures(1)
		signed := w.file(n.Citizen.ID, plainFiling).reaches("signed")
		w.advanceUntil(10*time.Second, time.Minute, func() bool { return w.report().Backlogs.Archive == 0 })
		for _, e := range w.events(ledger.DocumentArchived) {
			equal(t, "hash", e.Data.PDFSHA256, fmt.Sprintf("%x", sha256.Sum256(w.pdfAtGDI(e.Data.DocumentID))))
		}

		must(t, w.sim.SetOutage(gditest.Disconnect))
		r := w.api("GET", path+"/pdf", "")
		w.wantPDF(r, 200, n.Documents[0].ID)
		equal(t, "name", r.Header.Get("Content-Disposition"), "inline; filename="+n.Documents[0].OfficialNumber+".pdf")
		equal(t, "range", string(w.api("GET", path+"/pdf", "", "Range", "bytes=0-3").want(206).Body), "%PDF")
		r = w.api("GET", "/citizens/"+n.Citizen.CountryID+"/documents/"+*signed.DocumentID+"/pdf", "")
		w.wantPDF(r, 200, *signed.DocumentID)
		contains(t, "name", r.Header.Get("Content-Disposition"), *signed.OfficialNumber)

		// A copy is no reason to give it to anyone else.
		other := "/citizens/" + w.citizen().ID
		w.api("GET", other+"/documents/"+*signed.DocumentID+"/pdf", "").want(503)
		w.api("GET", other+"/cases/"+n.Case.ID+"/documents/"+n.Documents[0].ID+"/pdf", "").want(503)
	}
	t.Run("disk", func(t *testing.T) { onBoth(t, test, withArchive) })
	t.Run("s3", func(t *testing.T) {
		t.Parallel()
		backend := s3mem.New()
		must(t, backend.CreateBucket("pdfs"))
		s3 := httptest.NewServer(gofakes3.New(backend).Server())
		t.Cleanup(s3.Close)
		test(t, newWorld(t, dbtest.SQLite(t), withArchive, func(c *portal.Config, _ *gditest.Config) {
			c.BlobURL = "s3://key:secret@pdfs?region=x&endpoint=" + s3.URL
		}))
	})
}

func TestACopyIsServedWhenGDIIsSlow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	n, path := w.notice(gditest.Notice{})
	w.inject(gditest.Fault{Route: getLink, Delay: time.Hour})
	w.wantPDF(w.api("GET", path+"/pdf", ""), 200, n.Documents[0].ID)
}

func TestALostCopyDoesNotStopALink(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	n, path := w.notice(gditest.Notice{})
	must(t, os.RemoveAll(filepath.Join(w.settings.DataDir, blobDir, "pdf")))
	w.inject(gditest.Fault{Route: getLink, Status: 502})
	w.wantPDF(w.api("GET", path+"/pdf", ""), 302, n.Documents[0].ID)
}

func TestDownloadsStopWhenGDIItselfSaysNo(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		_, neighbour := w.notice(gditest.Notice{Citizen: w.citizen(), Case: n.Case, Documents: n.Documents})
		equal(t, "links asked for, for two citizens", len(w.sent(getLink)), 1)
		w.inject(gditest.Fault{Route: getLink, Status: 404, HTML: true})
		w.api("GET", path+"/pdf", "").want(200)

		must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
		w.api("GET", path+"/pdf", "").want(404)
		must(t, w.sim.SetOutage(gditest.Unavailable))
		w.api("GET", path+"/pdf", "").want(404)
		w.api("GET", neighbour+"/pdf", "").want(200)

		must(t, w.sim.RestoreShare(n.Case.ID, n.Citizen.ID))
		must(t, w.sim.SetOutage(gditest.Up))
		w.api("GET", path+"/pdf", "").want(302)

		// A yes of over a day is good for now, and is then checked unasked.
		must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
		must(t, w.sim.SetOutage(gditest.Unavailable))
		w.advance(25 * time.Hour)
		w.api("GET", path+"/pdf", "").want(200)
		must(t, w.sim.SetOutage(gditest.Up))
		w.advance(time.Minute)
		must(t, w.sim.SetOutage(gditest.Unavailable))
		w.api("GET", path+"/pdf", "").want(404)
	}, withArchive)
}

func TestOnlyAWholePDFIsArchived(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		must(t, w.sim.SetPDFOutage(gditest.CutOff))
		w.notify(gditest.Notice{})
		for _, outage := range []gditest.Outage{gditest.ErrorPage, gditest.Unavailable, gditest.Disconnect, gditest.Up} {
			equal(t, "archived before "+string(outage), len(w.events(ledger.DocumentArchived)), 0)
			must(t, w.sim.SetPDFOutage(outage))
			w.advance(time.Minute)
		}
		equal(t, "archived", len(w.events(ledger.DocumentArchived)), 1)
		lacks(t, "log", w.logs.String(), "X-Amz")
	}, withArchive)
}

func TestTheOperatorSeesGDIsWordsAndTheCitizenDoesNot(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		w.inject(gditest.Fault{Status: 503, Text: "Servidor ocupado con " + n.Citizen.CountryID, Count: gditest.Unlimited})
		r := w.api("GET", path+"/pdf", "").want(503)
		contains(t, "reply", string(r.Body), "try later")
		lacks(t, "reply", string(r.Body), "ocupado")
		failure, tries := w.report().LastGDIFailure, w.sent(getLink)
		contains(t, "message", failure.Message, "503", "Servidor ocupado")
		equal(t, "correlation ID", failure.CorrelationID, tries[len(tries)-1].CorrelationID)

		f := w.file(n.Citizen.CountryID, plainFiling)
		w.api("PUT", "/citizens/"+n.Citizen.CountryID, `{"full_name":"Canario Ejemplo"}`).want(200)
		w.settle()
		shown := w.logs.String() + string(w.api("GET", "/admin/status", "").Body) + f.get().Problem.Message
		lacks(t, "what is logged and stored", shown, n.Citizen.CountryID, "Canario")

		w.sim.ClearFaults()
		w.api("GET", path+"/pdf", "").want(302)
		equal(t, "ongoing", w.report().LastGDIFailure.Ongoing, false)
	})
}

func TestALinkThatDropsItsConnectionShowsNowhere(t *testing.T) {
	t.Parallel()
	var gdi *url.URL
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(gdi) },
		ModifyResponse: func(resp *http.Response) error {
			body, err := io.ReadAll(resp.Body)
			resp.Header.Del("Content-Length")
			resp.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte("X-Amz-Signature="), []byte("X-Amz-Signature=CANARY"))))
			return err
		},
	})
	t.Cleanup(proxy.Close)
	w := newWorld(t, dbtest.SQLite(t), withArchive, func(c *portal.Config, _ *gditest.Config) {
		var err error
		gdi, err = url.Parse(c.GDIURL)
		must(t, err)
		c.GDIURL = proxy.URL
	})
	must(t, w.sim.SetPDFOutage(gditest.Disconnect))
	_, path := w.notice(gditest.Notice{})
	r := w.api("GET", path+"/pdf", "").want(302)
	contains(t, "the link", r.Header.Get("Location"), "CANARY")
	w.settle()
	contains(t, "log", w.logs.String(), "could not archive")
	metrics := w.request("GET", w.url+"/metrics", "", "Authorization", "Bearer "+adminToken).want(200)
	lacks(t, "what is shown", w.logs.String()+string(r.Body)+string(metrics.Body)+string(w.api("GET", "/admin/status", "").Body), "CANARY")
	w.shutDown()
	lacks(t, "what is stored", readTree(t, w.settings.DataDir), "CANARY")
}

// readTree returns the content of every file under dir.
func readTree(t *testing.T, dir string) (all string) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(path)
			all += string(content)
		}
		return err
	}))
	return all
}
