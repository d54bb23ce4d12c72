package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	inesID   = "6f1d0c52-3b7e-4c1a-9d44-0a8e5b7c2f10"
	inesCUIL = "27333444556"
)

// notified is the body of a notice in case "k". Each document is "id" or "id=name".
func notified(citizenID, countryID, sentAt string, documents ...string) string {
	for i, d := range documents {
		id, name, _ := strings.Cut(d, "=")
		documents[i] = fmt.Sprintf(`{"id":"%s","official_number":"IF-%s","name":"%s"}`, id, strings.ToUpper(id), cmp.Or(name, id))
	}
	return fmt.Sprintf(`{"event":"documents.notified","sent_at":"%s","municipality":{"name":"Municipalidad del Sol"},
		"citizen":{"id":"%s","country_id":"%s","full_name":"Inés Ejemplo"},
		"case":{"id":"k","number":"EE-1","reference":"Obra"},"documents":[%s]}`, sentAt, citizenID, countryID, strings.Join(documents, ","))
}

func (w *world) inbox(who string) []noticeReply {
	w.t.Helper()
	return items[noticeReply](w, "/citizens/"+who+"/notifications")
}

func names(notices []noticeReply) (names []string) {
	for _, n := range notices {
		names = append(names, n.Document.Name)
	}
	slices.Sort(names)
	return names
}

func (w *world) callbackStatuses() map[string]int {
	w.t.Helper()
	counts := map[string]int{}
	for _, c := range items[api.IntakeCallback](w, "/admin/callbacks?limit=500") {
		counts[c.Status]++
	}
	return counts
}

func (w *world) report() api.StatusReport {
	w.t.Helper()
	return get[api.StatusReport](w, "/admin/status")
}

func TestSimultaneousCopiesAreKeptAndAnnouncedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var senders sync.WaitGroup
		for i := range 20 {
			senders.Go(func() {
				equal(t, "status", w.callback(notified(inesID, inesCUIL, fmt.Sprintf("2026-11-03T14:20:%02dZ", i), "a", "b")).Status, 200)
			})
		}
		senders.Wait()
		w.callback(notified(strings.ToUpper(inesID), inesCUIL, "", "b", "c", "c")).want(200)
		w.settle()
		equal(t, "inbox", names(w.inbox(inesID)), []string{"a", "b", "c"})
		equal(t, "events", len(w.events(ledger.NoticeAvailable)), 3)
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{"applied": 2, "duplicate": 19})
	})
}

func TestOneDocumentNotifiedToTwoCitizensReachesBoth(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		first := w.notify(gditest.Notice{})
		second := w.notify(gditest.Notice{Citizen: w.citizen(), Case: first.Case, Documents: first.Documents})
		mine, theirs := w.inbox(first.Citizen.CountryID), w.inbox(second.Citizen.ID)
		equal(t, "notices", []int{len(mine), len(theirs)}, []int{1, 1})

		missing := w.api("GET", "/citizens/"+second.Citizen.ID+"/notifications/"+store.NewID(w.now()), "").want(404)
		for _, route := range []string{"GET ", "GET /pdf", "POST /pdf-link", "POST /acknowledge"} {
			method, suffix, _ := strings.Cut(route, " ")
			other := w.api(method, "/citizens/"+second.Citizen.ID+"/notifications/"+mine[0].ID+suffix, "").want(404)
			equal(t, route+" of someone else's", string(other.Body), string(missing.Body))
		}
	})
}

func TestOddTextIsKeptAndHarmsNoOtherCallback(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		bodies := []string{
			notified(inesID, inesCUIL, "", `a=Acta\u0000 12`),
			notified(inesID, inesCUIL, "", `b=Foto \ud83d`),
			notified(inesID, inesCUIL, "", "c=A\xf1o"),
			notified(inesID, inesCUIL, "", strings.Repeat("x", 5000)),
			notified("", inesCUIL, "", "nobody's"),
			"not JSON \x00\xff", "",
			`{"event":"documents.renamed\u0000","documents":7}`,
			strings.Replace(notified(inesID, inesCUIL, "", "test"), "documents.notified", "webhook.test", 1),
			notified(inesID, inesCUIL, ""),
			notified(inesID, inesCUIL, "", "d=Sana"),
		}
		for _, body := range bodies {
			w.callback(body).want(200)
		}
		w.settle()
		equal(t, "inbox", names(w.inbox(inesCUIL)), []string{"Acta 12", "A\uFFFDo", "Foto \uFFFD", "Sana"})
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{"applied": 4, "invalid": 4, "ignored": 3})
		equal(t, "invalid in the status", w.report().InvalidCallbacks, 4)
		var kept []string
		must(t, w.db.Select(t.Context(), &kept, `SELECT body FROM callbacks ORDER BY id`))
		equal(t, "raw bytes", kept, bodies)
	})
}

func TestACallbackThatTheDatabaseRefusesBlocksNoOtherAndCanBeReplayed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		trap := `CREATE TRIGGER trap BEFORE INSERT ON notices WHEN new.document_id = 'b' BEGIN SELECT raise(ABORT, 'no'); END`
		untrap := `DROP TRIGGER trap`
		if w.db.Postgres() {
			trap, untrap = `ALTER TABLE notices ADD CONSTRAINT trap CHECK (document_id <> 'b')`, `ALTER TABLE notices DROP CONSTRAINT trap`
		}
		_, err := w.db.Exec(t.Context(), trap)
		must(t, err)
		for _, id := range []string{"a", "b", "c"} {
			w.callback(notified(inesID, inesCUIL, "", id)).want(200)
		}
		received := w.now()
		w.advance(time.Hour)
		equal(t, "inbox", names(w.inbox(inesID)), []string{"a", "c"})

		_, err = w.db.Exec(t.Context(), untrap)
		must(t, err)
		for _, c := range items[api.IntakeCallback](w, "/admin/callbacks") {
			w.api("POST", "/admin/callbacks/"+c.ID+"/replay", "").want(200)
		}
		w.settle()
		equal(t, "inbox after a replay of all", names(w.inbox(inesID)), []string{"a", "b", "c"})
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{"applied": 3})
		for _, n := range w.inbox(inesID) {
			equal(t, "available_at", n.AvailableAt, received)
		}
		w.api("POST", "/admin/callbacks/nothing/replay", "").want(404)
	})
}

func TestBadSignaturesAreCountedByCauseAndStoreNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		body, scheme := notified(inesID, inesCUIL, "", "a"), webhook.GDI(gdiCallbackRoute)
		sign := func(d time.Duration, secret string) string { return scheme.Sign(w.now().Add(d), []byte(body), secret) }
		post := func(signature string) response {
			return w.request("POST", w.url+gdiCallbackRoute, body, scheme.Header(), signature)
		}
		for cause, signature := range map[string]string{
			"missing": "", "malformed": "v1=abc", "mismatch": sign(0, "other"),
			"too_old": sign(-301*time.Second, "before"), "too_new": sign(301*time.Second, "before"),
		} {
			post(signature).want(401)
			contains(t, "log", w.logs.String(), "cause="+cause)
		}
		w.settle() // stores the counts so far
		post("").want(401)
		counts := map[string]int64{}
		for _, r := range w.report().RefusedSignatures {
			counts[r.Cause] = r.Count
		}
		equal(t, "counts", counts, map[string]int64{"missing": 2, "malformed": 1, "mismatch": 1, "too_old": 1, "too_new": 1})
		w.callback(strings.Repeat(" ", webhook.MaxBody+1)).want(413)
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{})

		post(sign(-300*time.Second+time.Second, "before")).want(200)
		w.callback(body + strings.Repeat(" ", webhook.MaxBody-len(body))).want(200)
	}, func(c *portal.Config, _ *gditest.Config) { c.GDIWebhookSecretPrevious = "before" })
}

func TestSignaturesAreCheckedAgainstThePathInBackOffice(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	body, scheme := notified(inesID, inesCUIL, "", "a"), webhook.GDI("/portal/avisos-gdi")
	post := func(path string) response {
		return w.request("POST", w.url+path, body, scheme.Header(), scheme.Sign(w.now(), []byte(body), w.settings.GDIWebhookSecret))
	}
	post("/webhooks/gdi").want(401)
	contains(t, "log", w.logs.String(), "checked_path=/webhooks/gdi")

	w.shutDown()
	w.settings.GDICallbackURL, w.settings.URL = "https://muni.example/portal/avisos-gdi?m=1", "https://muni.example/portal"
	w.startUp()
	for _, path := range []string{"/webhooks/gdi", "/portal/webhooks/gdi", "/portal/avisos-gdi?m=1", "/avisos-gdi"} {
		post(path).want(200)
	}
}

func TestTheSandboxTestSaysWhatToFix(t *testing.T) {
	for finding, spoil := range map[string]func(*world){
		"ok":              func(*world) {},
		"bad_api_key":     func(w *world) { w.settings.GDIAPIKey = "other" },
		"wrong_secret":    func(w *world) { w.settings.GDIWebhookSecret = "other" },
		"wrong_path":      func(w *world) { w.settings.GDICallbackURL = w.url + "/avisos" },
		"wrong_clock":     func(w *world) { w.sim.SetSkew(10 * time.Minute) },
		"no_callback_url": func(w *world) { must(w.t, w.sim.SetCallbackURL("")) },
		"gdi_failed":      func(w *world) { must(w.t, w.sim.SetOutage(gditest.Unavailable)) },
	} {
		t.Run(finding, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, dbtest.SQLite(t))
			w.shutDown()
			spoil(w)
			w.startUp()
			result := decode[api.IntakeSandbox](w.api("POST", "/admin/gdi/webhook-test", "").want(200))
			equal(t, result.Explanation, result.Finding, finding)
			equal(t, "delivered", result.Delivered, finding == "ok")
			w.settle()
			equal(t, "notices", len(items[noticeReply](w, "/notifications")), 0)
		})
	}
}

func TestTimeSpentStoppedIsRecordedAsAGap(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.settle()
		w.advance(time.Hour)
		equal(t, "gaps while running", len(w.report().Gaps), 0)

		w.shutDown()
		stopped := w.now()
		n, err := w.sim.Notify(gditest.Notice{})
		must(t, err)
		_, err = w.sim.Flush(t.Context())
		must(t, err)
		w.clock.Add(time.Hour.Milliseconds())
		w.startUp()
		w.settle()
		equal(t, "gaps", w.report().Gaps, []api.IntakeGap{{From: stopped, To: w.now()}})
		equal(t, "events", len(w.events(ledger.IntakeGap)), 1)
		w.advanceUntil(10*time.Minute, time.Hour, func() bool { return len(w.inbox(n.Citizen.ID)) == 1 })
	})
}

func TestSignaturesOfDocumentsFiledElsewhereAreKept(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.api("GET", "/documents/d", "").want(http.StatusNotFound)
		failed := `{"event":"documents.signature_failed","document_id":"d","failure_reason":"unknown:X"}`
		for _, step := range []struct {
			body string
			want api.FilingSignature
		}{
			{failed, api.FilingSignature{DocumentID: "d", Status: "failed", FailureReason: new("unknown:X")}},
			{`{"event":"documents.signed","document_id":"d","official_number":null}`, api.FilingSignature{DocumentID: "d", Status: "signed"}},
			{`{"event":"documents.signed","document_id":"d","official_number":"N-1"}`, api.FilingSignature{DocumentID: "d", Status: "signed", OfficialNumber: new("N-1")}},
			{`{"event":"documents.signed","document_id":"d","official_number":"N-2"}`, api.FilingSignature{DocumentID: "d", Status: "signed", OfficialNumber: new("N-1")}},
			{failed, api.FilingSignature{DocumentID: "d", Status: "signed", OfficialNumber: new("N-1")}},
		} {
			w.callback(step.body).want(200)
			w.settle()
			equal(t, "after "+step.body, get[api.FilingSignature](w, "/documents/d"), step.want)
		}
		equal(t, "events", len(w.events(ledger.DocumentSigned)), 1)
	})
}
