package gditest_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/webhook"
)

func (w *world) verifyLast(path string) error {
	w.flush()
	all := w.deliveries()
	last := all[len(all)-1]
	v := webhook.Verifier{Scheme: webhook.GDI(path), Secrets: []string{gditest.DefaultWebhookSecret}, Now: w.now}
	return v.Verify(last.signature, last.body)
}

func TestSignatureCoversThePathAsTyped(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	for typed, path := range map[string]string{
		"": "/", "?m=/1": "/", "/portal/avisos/?m=1": "/portal/avisos/", "/tr%C3%A1mites": "/tr%C3%A1mites", "/trámites": "/trámites",
	} {
		w.ok(w.SetCallbackURL(w.portalURL + typed))
		w.notify(gditest.Notice{})
		w.ok(w.verifyLast(path))
	}
}

func TestAgeAndSkewAreSeparate(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.Age(25 * time.Hour)
	link := w.link(w.notify(gditest.Notice{}))
	w.ok(w.verifyLast("/avisos"))

	w.SetSkew(6 * time.Minute)
	w.notify(gditest.Notice{})
	if w.verifyLast("/avisos") == nil {
		t.Error("a skewed signature verified")
	}
	equal(t, w.get(link).want(200).header.Get("Date"), "Tue, 03 Nov 2026 14:06:00 GMT")
}

func TestNoticeBody(t *testing.T) {
	w := newWorld(t, gditest.Config{CallbackLinks: true})
	n := w.notify(gditest.Notice{Nulls: true, Documents: []gditest.NoticeDocument{{Name: "\"a\":\\,\x00😀"}}})
	w.flush()
	w.notify(gditest.Notice{Documents: []gditest.NoticeDocument{}})
	w.flush()
	got := w.deliveries()
	equal(t, string(got[0].body), fmt.Sprintf(`{"event": "documents.notified", "sent_at": "2026-11-03T14:00:00.000Z", `+
		`"municipality": {"name": null, "acronym": null}, `+
		`"citizen": {"id": %q, "country_id": "27284561231", "full_name": "In\u00e9s Mu\u00f1oz"}, `+
		`"case": {"id": %q, "number": "EE-2026-000001-MSOL-OBRA", "reference": "Permiso de obra en Av. Belgrano 450"}, `+
		`"documents": [{"id": %q, "official_number": null, "name": "\"a\":\\,\u0000\ud83d\ude00", `+
		`"url": "https://storage.invalid/RESO-2026-00000001-MSOL-OBRA.pdf?X-Amz-Expires=180\u0026X-Amz-Signature=expired"}]}`,
		w.citizen.ID, n.Case.ID, n.Documents[0].ID))
	if !strings.HasSuffix(string(got[1].body), `"documents": []}`) {
		t.Errorf("want no documents: %s", got[1].body)
	}
}

func TestEightTriesThenGivesUp(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.answer.Store(http.StatusTemporaryRedirect)
	w.notify(gditest.Notice{})
	for range 300 {
		w.flush()
		w.pass(time.Minute)
	}
	sentAt := w.delivered("sent_at")
	equal(t, len(slices.Compact(sentAt)), 8)
	equal(t, sentAt[1], "2026-11-03T14:05:00.000Z")
	equal(t, sentAt[7], "2026-11-03T16:20:00.000Z")
	equal(t, w.State().Callbacks, []gditest.Callback{{ID: 1, Event: "documents.notified", Tries: 8, LastStatus: 307}})
}

func TestRetriesStopAt2xx(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.answer.Store(http.StatusServiceUnavailable)
	w.notify(gditest.Notice{})
	w.flush()
	w.answer.Store(http.StatusOK)
	for range 3 {
		w.Age(time.Hour)
		w.ok(w.verifyLast("/avisos"))
	}
	equal(t, w.State().Callbacks, []gditest.Callback{{ID: 1, Event: "documents.notified", Tries: 2, Delivered: true, LastStatus: 200}})
}

func TestLoseDuplicateAndRedeliver(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.LoseNextCallbacks(1)
	w.DuplicateCallbacks(2)
	lost, tripled := w.file(), w.file()
	equal(t, w.delivered("document_id"), []string{tripled, tripled, tripled})
	equal(t, w.State().Callbacks[0], gditest.Callback{ID: 1, Event: "documents.signed", DocumentID: lost, Lost: true})
	w.ok(w.Redeliver(1))
	equal(t, w.delivered("document_id")[3:], []string{lost})
	equal(t, w.State().Callbacks[4].CopyOf, 1)
}

func TestHeldCallbacksComeInReverse(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.HoldCallbacks()
	var newestFirst []string
	for range 20 {
		newestFirst = slices.Insert(newestFirst, 0, w.file())
	}
	equal(t, w.delivered("document_id"), nil)
	w.ReleaseCallbacks()
	equal(t, w.delivered("document_id"), newestFirst)
}

func TestCallbacksWaitForAURL(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.ok(w.SetCallbackURL(""))
	w.api("POST /webhook/test", "").want(422)
	w.notify(gditest.Notice{})
	equal(t, w.delivered("event"), nil)
	w.ok(w.SetCallbackURL(" " + w.portalURL + " "))
	equal(t, w.delivered("event"), []string{"documents.notified"})
}

func TestSandboxIsSynchronousAndNotRetried(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	result := w.api("POST /webhook/test", "").want(200, `"delivered":true`, `"status_code":204`, `"error":null`)
	equal(t, w.deliveries()[0].signature, result.text("signature"))
	w.answer.Store(http.StatusUnauthorized)
	w.api("POST /webhook/test", "").want(200, `"delivered":false`, `"status_code":401`)
	w.pass(time.Hour)
	equal(t, w.delivered("event"), []string{"webhook.test", "webhook.test"})

	rude := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer rude.Close()
	w.ok(w.SetCallbackURL(rude.URL))
	w.api("POST /webhook/test", "").want(200, `"status_code":null`, `"error":"`)
}

func TestDeliveriesAreBoundedAndEndWithClose(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	var arrived atomic.Int64
	stuck := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived.Add(1)
		<-t.Context().Done()
	}))
	t.Cleanup(stuck.Close)
	w.ok(w.SetCallbackURL(stuck.URL))
	for range 100 {
		w.notify(gditest.Notice{})
	}
	eventually(t, func() bool { return arrived.Load() >= 32 })
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Flush(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Flush returned %v with deliveries in progress", err)
	}
	w.Close()
	tries := 0
	for _, cb := range w.State().Callbacks {
		tries += cb.Tries
	}
	equal(t, tries, 32)
}

// BenchmarkNotify makes and delivers notices. With -benchtime 1000x and 100000x
// it shows whether their cost grows with the record.
func BenchmarkNotify(b *testing.B) {
	portal := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer portal.Close()
	sim := gditest.New(gditest.Config{CallbackURL: portal.URL})
	defer sim.Close()
	for range b.N {
		if _, err := sim.Notify(gditest.Notice{}); err != nil {
			b.Fatal(err)
		}
	}
	if _, err := sim.Flush(b.Context()); err != nil {
		b.Fatal(err)
	}
}
