package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// subscriber is a municipality's system, registered for every event. It takes
// only what verifies under its secret.
type subscriber struct {
	*world
	route  string // of its endpoint, in the API
	secret atomic.Value
	down   atomic.Bool
	taken  sync.Map // event ID → type
}

func newSubscriber(t *testing.T, db store.Config) *subscriber {
	s := &subscriber{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		verifier := webhook.Verifier{Scheme: webhook.Portal(), Secrets: []string{s.secret.Load().(string)}, Now: s.now}
		body, err := verifier.VerifyRequest(r)
		if err != nil || s.down.Load() {
			http.Error(w, "no", http.StatusServiceUnavailable)
			return
		}
		event, err := webhook.ParsePortal(body)
		if err != nil {
			t.Error(err)
		}
		s.taken.Store(event.ID, event.Type)
	}))
	t.Cleanup(server.Close)
	s.world = newWorld(t, db, func(c *portal.Config, _ *gditest.Config) { c.RelayAllow = []string{server.Listener.Addr().String()} })
	created := decode[api.RelayEndpointWithSecret](s.api("POST", "/admin/endpoints", fmt.Sprintf(`{"url":%q}`, server.URL)).want(http.StatusCreated))
	s.route = "/admin/endpoints/" + created.ID
	s.secret.Store(created.Secret)
	return s
}

func (s *subscriber) test() api.RelayTestResult {
	s.t.Helper()
	return decode[api.RelayTestResult](s.api("POST", s.route+"/test", "").want(http.StatusOK))
}

func TestEndpointIsManagedThroughTheAPI(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		for body, cause := range map[string]string{
			`{"url":"http://erp.example.org/hook"}`:    "must use https",
			`{"url":"https://erp.internal/hook"}`:      "PORTAL_RELAY_ALLOW",
			`{"url":"","event_types":["notice.sent"]}`: "not an event type",
			`{"url":"","event_types":[]}`:              "empty list",
		} {
			contains(t, body, string(s.api("POST", "/admin/endpoints", body).want(http.StatusUnprocessableEntity).Body), cause)
			contains(t, body, string(s.api("PATCH", s.route, body).want(http.StatusUnprocessableEntity).Body), cause)
		}
		s.request("GET", s.url+"/api/v1"+s.route, "", "Authorization", "Bearer "+apiToken).want(http.StatusUnauthorized)

		patched := decode[api.RelayEndpoint](s.api("PATCH", s.route, `{"event_types":["notification.available"]}`).want(http.StatusOK))
		equal(t, "event_types", patched.EventTypes, []string{ledger.NoticeAvailable})
		rotated := decode[api.RelayEndpointWithSecret](s.api("POST", s.route+"/rotate-secret", "").want(http.StatusOK))
		equal(t, "taken under the old secret", s.test().Delivered, true)
		s.secret.Store(rotated.Secret)
		equal(t, "taken under the new secret", s.test().Delivered, true)

		s.down.Store(true)
		equal(t, "the reply to a test", s.test().Body, "no\n")
		s.notify(gditest.Notice{Citizen: s.citizen()})
		s.notify(gditest.Notice{Citizen: s.citizen()})
		first := get[page.List[api.RelayDelivery]](s.world, s.route+"/deliveries?limit=1")
		oldest := items[api.RelayDelivery](s.world, s.route+"/deliveries?cursor="+*first.NextCursor)[0]
		equal(t, "event_id", oldest.EventID, s.events(ledger.NoticeAvailable)[0].ID)
		equal(t, "status_code", *oldest.Attempts[0].StatusCode, http.StatusServiceUnavailable)
		s.down.Store(false)
		s.api("POST", s.route+"/deliveries/"+oldest.ID+"/retry", "").want(http.StatusOK)
		s.settle()
		delivered := items[api.RelayDelivery](s.world, s.route+"/deliveries?status=delivered")
		if len(delivered) != 1 || delivered[0].ID != oldest.ID || len(delivered[0].Attempts) != 2 {
			t.Errorf("after the retry: %+v", delivered)
		}

		for _, path := range []string{"/admin/endpoints", s.route, s.route + "/deliveries", "/events"} {
			lacks(t, path, string(s.api("GET", path, "").want(http.StatusOK).Body), "whsec_")
		}
		lacks(t, "the log", s.logs.String(), "whsec_")
		s.api("DELETE", s.route, "").want(http.StatusNoContent)
		s.api("GET", s.route+"/deliveries", "").want(http.StatusNotFound)
		equal(t, "endpoints", len(items[api.RelayEndpoint](s.world, "/admin/endpoints")), 0)
	})
}

func TestResumedEndpointGetsEverythingSinceItWentDown(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		s.down.Store(true)
		s.notify(gditest.Notice{Citizen: s.citizen(), Documents: make([]gditest.NoticeDocument, 2)})
		s.advanceUntil(2*time.Hour, 48*time.Hour, func() bool { return get[api.RelayEndpoint](s.world, s.route).Status == "paused" })
		s.notify(gditest.Notice{Citizen: s.citizen()})

		s.down.Store(false)
		equal(t, "status", decode[api.RelayEndpoint](s.api("POST", s.route+"/resume", "").want(http.StatusOK)).Status, "active")
		s.settle()
		equal(t, "pauses", len(s.events(ledger.EndpointPaused)), 1)
		for _, e := range items[ledger.Event](s.world, "/events?limit=500") {
			if _, ok := s.taken.Load(e.ID); !ok {
				t.Errorf("seq %d, %s, never arrived", e.Evidence.Seq, e.Type)
			}
		}
	})
}

func TestTheConsoleSendsAgainWhatAnActiveEndpointMissed(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		s.api("PATCH", s.route, `{"event_types":["notification.available"]}`).want(http.StatusOK)
		s.down.Store(true)
		s.notify(gditest.Notice{})
		s.advanceUntil(12*time.Hour, 96*time.Hour, func() bool { return s.report().Deliveries.FailedDeliveries == 1 })
		s.down.Store(false)
		s.advance(time.Minute)
		s.notify(gditest.Notice{})

		v, page := s.operator(), "/admin/destinos/"+get[api.RelayEndpoint](s.world, s.route).ID
		v.get("/admin").says(200, "1 entrega falló y hay que reenviarla")
		v.get("/admin/destinos").says(200, "Activo", "Entregas fallidas: 1")
		v.get(page).says(200, "Reenviar las fallidas")
		v.post(page+"/reenviar", "").says(200, "volvieron a la cola")
		s.settle()
		equal(t, "delivered", len(items[api.RelayDelivery](s.world, s.route+"/deliveries?status=delivered")), 2)
		lacks(t, "the page", string(v.get(page).Body), "Reenviar las fallidas")
	})
}
