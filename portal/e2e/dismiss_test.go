package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
)

func TestAnInvalidCallbackCanBeReadAndDismissed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const body = "<script>alert(1)</script> A\xf1o"
		w.callback(body).want(200)
		w.callback(strings.Replace(notified(inesID, inesCUIL, "", "a"), `"documents":[`, `"documents":[{},`, 1)).want(200)
		w.callback(notified(inesID, inesCUIL, "", "b")).want(200)
		w.settle()
		all := items[api.IntakeCallback](w, "/admin/callbacks")
		applied, partial, garbled := "/admin/callbacks/"+all[0].ID, "/admin/callbacks/"+all[1].ID, "/admin/callbacks/"+all[2].ID

		got := decode[struct {
			Status, Body string
			SHA256       string `json:"body_sha256"`
		}](w.admin("GET", garbled, "").want(200))
		equal(t, "the callback", []string{got.Status, got.Body, got.SHA256},
			[]string{"invalid", "<script>alert(1)</script> A\uFFFDo", fmt.Sprintf("%x", sha256.Sum256([]byte(body)))})
		v := w.operator()
		v.get("/admin/callbacks").says(200, garbled)
		lacks(t, "the page", string(v.get(garbled).says(200, got.Body, "Descartar").Body), "<script")

		for range 2 {
			v.post(garbled+"/descartar", "").says(200, "quedó descartado", "Descartado")
			w.admin("POST", partial+"/dismiss", "").want(200)
		}
		v.post(applied+"/descartar", "").says(409, "nada que descartar")
		w.admin("POST", applied+"/dismiss", "").want(409)
		w.admin("POST", "/admin/callbacks/nothing/dismiss", "").want(404)
		w.admin("GET", "/admin/callbacks/nothing", "").want(404)
		equal(t, "invalid in the status", w.report().InvalidCallbacks, 0)

		w.advance(w.settings.Retention + time.Hour)
		equal(t, "dismissed, after retention", len(items[api.IntakeCallback](w, "/admin/callbacks?status=dismissed")), 2)
		w.api("POST", partial+"/replay", "").want(200)
		w.settle()
		equal(t, "invalid after a replay", w.report().InvalidCallbacks, 1)
		equal(t, "inbox", names(w.inbox(inesID)), []string{"a", "b"})
	})
}

func TestADismissedRefusalComesBackWithTheNextOne(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		refuse := func() { w.request("POST", w.url+gdiCallbackRoute, "{}", "X-GDI-Signature", "t=1,v1=x").want(401) }
		want := func(count int64, dismissed bool) {
			t.Helper()
			equal(t, "refusals", w.report().RefusedSignatures,
				[]api.IntakeRefusal{{Source: "gdi", Cause: "mismatch", Count: count, LastAt: w.now(), Dismissed: dismissed}})
		}
		refuse()
		for range 2 {
			w.admin("POST", "/admin/refused-signatures/dismiss", "").want(204)
			want(1, true)
		}
		shown := func() string { return url.QueryEscape(w.now().Format(time.RFC3339Nano)) }
		old := shown()
		w.advance(time.Minute)
		refuse()
		w.settle()
		want(2, false)

		v := w.operator()
		v.post("/admin/firmas/descartar", "hasta="+old).want(200)
		w.admin("POST", "/admin/refused-signatures/dismiss?until="+old, "").want(204)
		want(2, false)
		v.post("/admin/firmas/descartar", "hasta="+shown()).want(200)
		want(2, true)
	})
}
