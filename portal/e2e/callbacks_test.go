package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// refuseInserts has the database refuse the new rows of a table that meet a
// condition, as a full disk would, until the function it returns is called.
func (w *world) refuseInserts(table, condition string) (allow func()) {
	w.t.Helper()
	create := `CREATE TRIGGER no_room BEFORE INSERT ON ` + table + ` WHEN ` + condition + ` BEGIN SELECT abs(-9223372036854775808); END`
	drop := `DROP TRIGGER no_room`
	if w.db.Postgres() {
		create = `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
			CREATE TRIGGER no_room BEFORE INSERT ON ` + table + ` FOR EACH ROW WHEN (` + condition + `) EXECUTE FUNCTION no_room()`
		drop = `DROP FUNCTION no_room CASCADE`
	}
	_, err := w.db.Exec(w.t.Context(), create)
	must(w.t, err)
	return func() {
		_, err := w.db.Exec(w.t.Context(), drop)
		must(w.t, err)
	}
}

func (w *world) readiness() int { return w.request("GET", w.url+"/readyz", "").Status }

// A handler in front of the portal's may replace the body, as one that decompresses it does.
func TestACallbackIsReadWholeWhateverLengthItAnnounces(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	scheme, body := webhook.GDI(gdiCallbackRoute), notified(inesID, inesCUIL, "", "a")
	for _, length := range []int64{-1, 0, 50, 30_000} {
		r, reply := httptest.NewRequestWithContext(t.Context(), "POST", gdiCallbackRoute, strings.NewReader(body)), httptest.NewRecorder()
		r.ContentLength = length
		r.Header.Set(scheme.Header(), scheme.Sign(w.now(), []byte(body), w.settings.GDIWebhookSecret))
		w.Handler().ServeHTTP(reply, r)
		equal(t, fmt.Sprint("the status with a length of ", length), reply.Code, 200)
	}
}

func TestReadinessTakesTheWayThatCallbacksDo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.Postgres(t))
	w.settle()
	equal(t, "ready", w.readiness(), 200)
	_, err := w.db.Exec(t.Context(), `DROP FUNCTION keep_callbacks`)
	must(t, err)
	equal(t, "ready without the function", w.readiness(), 503)
	w.callback(notified(inesID, inesCUIL, "", "a")).want(503)
}

func TestReadinessFailsForAsLongAsNewCallbacksAreRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.settle()
		began := w.now()
		allow := w.refuseInserts("callbacks", "true")
		equal(t, "ready before any callback", w.readiness(), 503)
		w.callback(notified(inesID, inesCUIL, "", "a")).want(503)
		contains(t, "the status", string(w.api("GET", "/admin/status", "").want(200).Body), "cannot_receive")
		for range 3 {
			err := w.Settle(t.Context())
			equal(t, "the heartbeat failed", err != nil, true)
			equal(t, "ready", w.readiness(), 503)
			w.clock.Add(time.Minute.Milliseconds())
		}
		allow()
		equal(t, "ready with no callback to prove it", w.readiness(), 200)
		w.settle()
		equal(t, "gaps", w.report().Gaps, []api.IntakeGap{{From: began, To: w.now()}})

		allow = w.refuseInserts("callbacks", "length(new.body) > 100000")
		w.callback(notified(inesID, inesCUIL, "", "a") + strings.Repeat(" ", 100000)).want(503)
		equal(t, "ready with room for small rows only", w.readiness(), 503)
		allow()
		equal(t, "ready with room again", w.readiness(), 200)
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{})
	})
}

// slowRead holds its connection until the channel is closed.
type slowRead <-chan struct{}

func (r *slowRead) Scan(any) error { <-*r; return nil }

func TestSlowReadsHarmNeitherCallbacksNorReadiness(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		finish := make(chan struct{})
		var readers sync.WaitGroup
		defer readers.Wait()
		defer close(finish)
		for connectionsLeft := true; connectionsLeft; {
			for range 16 {
				readers.Go(func() { equal(t, "a read's error", w.db.Get(t.Context(), new(slowRead(finish)), `SELECT 1`), nil) })
			}
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			connectionsLeft = w.db.Get(ctx, new(int), `SELECT 1`) == nil
			cancel()
		}
		equal(t, "ready", w.readiness(), 200)
		w.callback(notified(inesID, inesCUIL, "", "a")).want(200)
	})
}

func TestALongNoticeIsAppliedInPartsAndOnceAcrossARestart(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		documents := make([]string, 1300)
		for i := range documents {
			documents[i] = fmt.Sprintf("document-%d", i)
		}
		count := func() (n int) {
			must(t, w.db.Get(t.Context(), &n, `SELECT count(*) FROM notices`))
			return n
		}
		allow := w.refuseInserts("notices", "new.document_id = 'document-1200'")
		w.callback(notified(inesID, inesCUIL, "", documents...)).want(200)
		w.callback(notified("other", "20111111112", "", "short")).want(200)
		err := w.Settle(t.Context())
		equal(t, "the last part failed", err != nil, true)
		equal(t, "notices of the first parts, and the later callback's", count(), 1001)
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{"pending": 1, "applied": 1})

		w.shutDown()
		w.startUp()
		allow()
		w.settle()
		equal(t, "notices", count(), 1301)
		equal(t, "events", len(w.events(ledger.NoticeAvailable)), 1301)
		equal(t, "callbacks", w.callbackStatuses(), map[string]int{"applied": 2})
	})
}

func TestAMalformedDocumentCostsNoOtherItsNotice(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var want []string
		for i, malformed := range []string{
			`{"name":"Sin ID"}`, `{"id":null}`, `{"id":" "}`, `{"id":{}}`, `{"id":"\u0000"}`, `null`, `"texto"`, `[]`,
			`{"id":"` + strings.Repeat("x", 256) + `"}`, `{"id":"n","official_number":"` + strings.Repeat("9", 3000) + `"}`,
		} {
			want = append(want, fmt.Sprint(i))
			w.callback(strings.Replace(notified(inesID, inesCUIL, "", want[i]), `"documents":[`, `"documents":[`+malformed+",", 1)).want(200)
		}
		for range 2 {
			w.settle()
			equal(t, "inbox", names(w.inbox(inesID)), want)
			equal(t, "events", len(w.events(ledger.NoticeAvailable)), len(want))
			equal(t, "invalid in the status", w.report().InvalidCallbacks, len(want))
			for _, c := range items[api.IntakeCallback](w, "/admin/callbacks?status=invalid") {
				contains(t, "the error", *c.Error, "1 of 2 documents")
				w.api("POST", "/admin/callbacks/"+c.ID+"/replay", "").want(200)
			}
		}
	})
}

func TestEscapedTextInACallbackIsDecodedOnceAndStaysText(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.callback(strings.NewReplacer("Inés Ejemplo", "Pérez &amp; Hijos", "Obra", "Dice &amp;lt; y I&D&copy").
			Replace(notified(inesID, inesCUIL, "", "a=&lt;script&gt;"))).want(200)
		w.settle()
		got := w.inbox(inesID)[0]
		name := get[struct {
			FullName string `json:"full_name"`
		}](w, "/citizens/"+inesID).FullName
		equal(t, "texts", []string{name, got.Case.Reference, got.Document.Name}, []string{"Pérez & Hijos", "Dice &lt; y I&D&copy", "<script>"})
		lacks(t, "the page", string(w.operator().get("/admin/notificaciones").says(200, "<script>").Body), "<script")
	})
}

func TestTheSandboxTestFailsWhenAnotherServerAnswers(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		run := func() api.IntakeSandbox {
			return decode[api.IntakeSandbox](w.api("POST", "/admin/gdi/webhook-test", "").want(200))
		}
		equal(t, "finding", run().Finding, "ok")

		// Some other callback that arrives during the test proves nothing.
		other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { w.callback(`{"event":"cases.closed"}`) }))
		defer other.Close()
		must(t, w.sim.SetCallbackURL(other.URL+gdiCallbackRoute))
		equal(t, "finding", run().Finding, "other_server")
		lacks(t, "the page", string(w.operator().post("/admin/prueba", "").says(200, "no llegó").Body), "funciona")
		contains(t, "the report", w.runCheck(nil, "callback"), "not the portal")

		equal(t, "the last test", w.report().LastWebhookTest.Finding, "other_server")
		must(t, w.sim.SetCallbackURL(w.url+gdiCallbackRoute))
		equal(t, "finding", run().Finding, "ok")
		equal(t, "the last test", w.report().LastWebhookTest.Finding, "ok")
		equal(t, "its time", w.report().LastWebhookTest.At, w.now())
	})
}

// stall sends most of a callback of the largest size, and leaves it so.
func (w *world) stall(signature string) {
	w.t.Helper()
	conn, err := new(net.Dialer).DialContext(w.t.Context(), "tcp", strings.TrimPrefix(w.url, "http://"))
	must(w.t, err)
	w.t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: portal\r\nX-GDI-Signature: %s\r\nContent-Length: %d\r\n\r\n%40000s", gdiCallbackRoute, signature, webhook.MaxBody, "")
	must(w.t, err)
}

func TestStalledSendersKeepOutNoSignedCallback(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	scheme, large := webhook.GDI(gdiCallbackRoute), notified(inesID, inesCUIL, "", "large")+strings.Repeat(" ", 1<<20)
	forged := scheme.Sign(w.now(), []byte(large), "other")
	for range 100 {
		w.stall("")
		w.stall(forged)
	}
	w.callback(notified(inesID, inesCUIL, "", "small")).want(200)
	w.callback(large).want(200)
	for signature, cause := range map[string]string{"": "missing", forged: "mismatch"} {
		contains(t, "the answer", string(w.request("POST", w.url+gdiCallbackRoute, large, scheme.Header(), signature).want(401).Body), cause)
	}
	w.settle()
	equal(t, "inbox", names(w.inbox(inesID)), []string{"large", "small"})
}
