package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/store"
)

func (w *world) scrape() string {
	w.t.Helper()
	return string(w.request("GET", w.url+"/metrics", "", "Authorization", "Bearer "+adminToken).want(http.StatusOK).Body)
}

func TestMetricsTellTheStatusAndNoPersonalData(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		cuil := w.notify(gditest.Notice{}).Citizen.CountryID
		w.api("GET", "/citizens/"+cuil+"/notifications", "").want(http.StatusOK)
		w.api("GET", "/citizens/"+cuil+"/nothing", "").want(http.StatusNotFound)
		w.request("M"+cuil, w.url+"/"+cuil, "")
		w.request("POST", w.url+gdiCallbackRoute, "{}").want(http.StatusUnauthorized)
		w.request("GET", w.url+"/metrics", "", "Authorization", "Bearer "+apiToken).want(http.StatusUnauthorized)
		w.settle()

		text := w.scrape()
		contains(t, "the metrics", text,
			"gdi_portal_ready 1\n", "gdi_portal_ledger_seq 1\n", `gdi_portal_backlog{queue="callbacks"} 0`, "gdi_portal_gdi_budget_limit 6000\n",
			`gdi_portal_refused_signatures_total{cause="missing",source="gdi"} 1`, `gdi_portal_refused_signatures_total{cause="mismatch",source="gdi"} 0`,
			`gdi_portal_http_requests_total{code="200",method="POST",route="/webhooks/gdi"} 1`,
			`gdi_portal_http_requests_total{code="200",method="GET",route="/api/v1/citizens/{c}/notifications"} 1`,
			`gdi_portal_http_request_duration_seconds_count{route="/webhooks/gdi"} 2`, "go_goroutines")
		lacks(t, "the metrics", text, cuil)
	})
}

func TestNoMetricsWithoutAnAdminToken(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.AdminToken = "" })
	w.request("GET", w.url+"/metrics", "", "Authorization", "Bearer ").want(http.StatusNotFound)
}

func TestPanicIsLoggedWithoutItsPath(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	router := chi.NewRouter()
	router.Use(front.LogPanics(w.settings.Logger))
	router.Get("/citizens/{c}", func(http.ResponseWriter, *http.Request) { panic("boom") })
	server := httptest.NewServer(router)
	defer server.Close()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/citizens/27284561231", nil)
	must(t, err)
	if resp, err := server.Client().Do(req); err == nil {
		resp.Body.Close()
		t.Errorf("answered %s", resp.Status)
	}
	contains(t, "the log", w.logs.String(), "route=/citizens/{c}", "panic=boom", "operations_test.go")
	lacks(t, "the log", w.logs.String(), "27284561231")
}

func TestRetentionErasesOnlyWhatIsSpent(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		w := s.world
		w.sim.DuplicateCallbacks(1)
		sent := w.notify(gditest.Notice{})
		w.sim.DuplicateCallbacks(0)
		who := sent.Citizen.ID
		w.callback(`{"event":"documents.notified"}`).want(http.StatusOK)
		done := w.file(who, bulkyFiling())
		done.reaches("signed")
		w.sim.FailNextSignatures(2, "unknown")
		stuck := w.file(who, bulkyFiling())
		stuck.reaches("needs_attention signature_failed")

		type stored struct{ Callbacks, Deliveries, Contents, Notices, Events int }
		count := func() stored {
			contents, err := filepath.Glob(filepath.Join(db.Dir, blobDir, "filings", "*", "*"))
			must(t, err)
			head, err := w.ledger.Verify(t.Context(), nil)
			must(t, err)
			return stored{
				len(items[api.IntakeCallback](w, "/admin/callbacks")), len(items[api.RelayDelivery](w, s.route+"/deliveries")), len(contents),
				len(items[noticeReply](w, "/notifications")), int(head.Seq),
			}
		}
		events := count().Events
		w.advance(89 * 24 * time.Hour)
		equal(t, "after 89 days", count(), stored{Callbacks: 6, Deliveries: events, Contents: 2, Notices: 1, Events: events})
		w.advance(2 * 24 * time.Hour)
		// The notice's callback and the invalid one stay, as does what a person may yet re-submit.
		equal(t, "after 91 days", count(), stored{Callbacks: 2, Contents: 1, Notices: 1, Events: events})

		equal(t, "the finished filing", done.state(), "signed")
		must(t, w.sim.Redeliver(sent.CallbackID))
		w.api("POST", "/admin/filings/"+stuck.id+"/resolve", `{"action":"resubmit","reason":"GDI is mended"}`).want(http.StatusOK)
		stuck.reaches("signed")
		equal(t, "notices after a late duplicate", count().Notices, 1)
	})
}

func TestRetentionOfACenturyErasesNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.Retention = 36500 * 24 * time.Hour })
	w.callback(`{"event":"something.new"}`).want(http.StatusOK)
	w.settle()
	w.advance(time.Hour)
	equal(t, "callbacks", len(items[api.IntakeCallback](w, "/admin/callbacks")), 1)
}
