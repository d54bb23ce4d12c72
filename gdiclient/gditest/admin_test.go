package gditest_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestANewAPIKeySignsAgain(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	first := w.file("Idempotency-Key", "k")
	w.flush()
	w.control("api-key", `{"key":"another"}`).want(200)
	w.api("GET /cases", "").want(401)
	second := w.file("Idempotency-Key", "k", "X-API-Key", "another")
	if second == first {
		t.Error("the old API key's idempotency key was replayed")
	}
	equal(t, w.file("Idempotency-Key", "k", "X-API-Key", "another"), second)
	equal(t, w.delivered("document_id"), []string{first, second})
}

func TestANewAPIKeyLosesQueuedCallbacks(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.answer.Store(http.StatusServiceUnavailable)
	w.notify(gditest.Notice{})
	w.flush()
	w.HoldCallbacks()
	w.notify(gditest.Notice{})

	w.SetAPIKey("another")
	w.answer.Store(http.StatusOK)
	w.ReleaseCallbacks()
	w.pass(time.Hour)
	w.flush()
	equal(t, w.State().Callbacks, []gditest.Callback{
		{ID: 1, Event: "documents.notified", Tries: 1, Lost: true, LastStatus: 503},
		{ID: 2, Event: "documents.notified", Lost: true},
	})
}

func TestAnOldServerHasLinksInTheCase(t *testing.T) {
	w := newWorld(t, gditest.Config{OldGDI: true})
	n := w.notify(gditest.Notice{})
	equal(t, w.api(urlRoute(n), "").want(404).body, "Not Found")
	w.api("GET /cases/"+n.Case.ID, "").want(200, `"pdf_url":"`+w.url, `"linked_by"`, `"id"`)
	w.control("old-gdi", `{"old":false}`).want(200)
	w.get(w.link(n)).want(200, "%PDF")
}

func TestARejectedDocumentCanBeProposedAgain(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	n, document := w.notify(gditest.Notice{}), w.file()
	w.flush()
	route, body := "POST /cases/"+n.Case.ID+"/propose", `{"document_id":"`+document+`"}`
	w.api(route, body).want(200)
	w.api(route, body).want(409)
	w.ok(w.RejectProposals(n.Case.ID))
	equal(t, w.flush(), false)
	w.api("GET /cases/"+n.Case.ID+"/documents/"+document+"/url", "").want(404)
	w.api(route, body).want(200)
}

func TestNamesComeBackEscaped(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	const typed, escaped = "Pérez & Hijos", "Pérez &amp; Hijos"
	equal(t, w.api("POST /citizens", `{"country_id":"1","full_name":"`+typed+`"}`).want(200).text("full_name"), escaped)
	n := w.notify(gditest.Notice{
		Citizen: gditest.Citizen{CountryID: "1"}, Case: gditest.NoticeCase{Reference: typed}, Documents: []gditest.NoticeDocument{{Name: escaped}},
	})
	equal(t, n.Case.Reference, typed)
	w.flush()
	const sent = `"P\u00e9rez \u0026amp; Hijos"`
	response{t: t, body: string(w.deliveries()[0].body)}.want(0, `"full_name": `+sent, `"reference": `+sent, `"name": `+sent)
}
