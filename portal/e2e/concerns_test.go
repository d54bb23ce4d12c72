package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/store"
)

type concern struct {
	Code  string
	Count int
	Since time.Time
}

// concerned checks that the API and the metrics tell of exactly these concerns,
// and returns Estado, which must be green only if there are none.
func (w *world) concerned(want ...concern) response {
	w.t.Helper()
	got := get[struct{ Concerns []concern }](w, "/admin/status").Concerns
	equal(w.t, "concerns", got, append([]concern{}, want...))
	metrics := w.scrape()
	for _, c := range want {
		contains(w.t, "the metrics", metrics, fmt.Sprintf("gdi_portal_concern{code=%q} %d\n", c.Code, c.Count))
	}
	equal(w.t, "concerns in the metrics", len(response{Body: []byte(metrics)}.find(`(gdi_portal_concern)\{.*\} [1-9]`)), len(want))
	page := w.operator().get("/admin")
	equal(w.t, "concerns in Estado", len(page.find(`<li class="(note) `)), len(want))
	if len(want) > 0 {
		lacks(w.t, "Estado", string(page.Body), "Todo en orden")
	}
	return page
}

// stopFor leaves a gap in receiving.
func (w *world) stopFor(d time.Duration) {
	w.t.Helper()
	w.settle()
	w.shutDown()
	w.clock.Add(d.Milliseconds())
	w.startUp()
	w.settle()
}

func TestAFailingEndpointIsAConcernUntilItTakesAnEvent(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		s.down.Store(true)
		began := s.now()
		s.notify(gditest.Notice{})
		s.advance(5 * time.Minute)
		s.concerned(concern{"endpoints_failing", 1, began}).says(200, "1 destino no acepta los eventos", "hace 5 min")
		s.advanceUntil(6*time.Hour, 96*time.Hour, func() bool { return s.report().Deliveries.FailedDeliveries > 0 })
		failed := s.now()
		s.notify(gditest.Notice{})
		s.advanceUntil(time.Minute, time.Hour, func() bool { return s.report().Deliveries.PausedEndpoints > 0 })
		s.concerned(concern{"endpoints_paused", 1, s.now()}, concern{"deliveries_failed", 1, failed})
		s.down.Store(false)
		s.api("POST", s.route+"/resume", "").want(http.StatusOK)
		s.settle()
		s.concerned().says(200, "Todo en orden")
	})
}

func TestALongGapIsAConcernUntilSomeoneDismissesIt(t *testing.T) {
	onBoth(t, func(_ *testing.T, w *world) {
		w.notify(gditest.Notice{})
		w.stopFor(23 * time.Second)
		w.concerned().says(200, "Todo en orden", ">23 s<")

		w.advance(time.Hour)
		first := w.now()
		w.stopFor(3 * time.Hour)
		w.advance(5 * 24 * time.Hour)
		until := w.concerned(concern{"long_gap", 1, first}).says(200, "Hubo un corte", "hace 5 días").find(`name="until" value="(.*?)"`)[0]

		// The page that was left open dismisses only what it showed. Gaps in a row add up.
		second := w.now()
		w.stopFor(40 * time.Minute)
		w.advance(time.Minute)
		w.stopFor(40 * time.Minute)
		w.operator().post("/admin/cortes/descartar", "until="+until).says(200, "revisados")
		w.concerned(concern{"long_gap", 1, second})
		w.admin("POST", "/admin/gaps/dismiss", fmt.Sprintf(`{"until":%q}`, w.now().Format(time.RFC3339Nano))).want(http.StatusNoContent)
		w.concerned().says(200, "Todo en orden", "Revisado")
	})
}

func TestWorkThatWaitsTooLongIsAConcern(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.citizen().ID
		w.file(who, plainFiling).reaches("signed")
		w.inject(gditest.Fault{Route: postDocuments, Status: 503, Count: gditest.Unlimited})
		began := w.now()
		w.file(who, plainFiling)
		w.settle()
		w.concerned(concern{"gdi_failing", 1, began})
		w.advance(31 * time.Minute)
		w.concerned(concern{"gdi_failing", 1, began}, concern{"filings_held", 1, began}).says(200, "1 trámite lleva más de media hora", "hace 31 min")

		// A portal that is served but not run keeps callbacks, and applies none.
		w.shutDown()
		idle, err := portal.Open(t.Context(), w.settings)
		must(t, err)
		defer idle.Close()
		w.serving.Store(idle)
		received := w.now()
		w.callback(`{"event":"something.new"}`).want(http.StatusOK)
		w.clock.Add((11 * time.Minute).Milliseconds())
		w.concerned(concern{"callbacks_stuck", 1, received}, concern{"gdi_failing", 1, began}, concern{"filings_held", 1, began})
	})
}

func TestTheProbeFindsGDIsTroubleWithNoTraffic(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		gdi, err := gateway.New(w.db, w.settings.Logger, w.settings.GDIURL, w.settings.GDIAPIKey, w.settings.GDIRateLimit)
		must(t, err)
		probeAfter := func(d time.Duration) (requests int) {
			w.advance(d)
			before := len(w.sim.State().Requests)
			var replicas sync.WaitGroup
			for range 3 {
				replicas.Go(func() { equal(t, "the probe's error", gdi.Probe(t.Context()), nil) })
			}
			replicas.Wait()
			return len(w.sim.State().Requests) - before
		}
		w.api("GET", "/catalog/document-types", "").want(http.StatusOK)
		equal(t, "probes just after other traffic", probeAfter(time.Second), 0)
		equal(t, "probes after a quiet minute", probeAfter(time.Minute), 1)
		w.concerned()

		must(t, w.sim.SetOutage(gditest.Unavailable))
		probeAfter(time.Minute)
		began := w.now()
		probeAfter(2 * time.Hour)
		w.concerned(concern{"gdi_failing", 1, began}).says(200, "El último pedido a GDI falló", "Desde hace 2 h")
		must(t, w.sim.SetOutage(gditest.Up))
		probeAfter(time.Minute)
		w.concerned().says(200, "Superada")

		w.sim.SetAPIKey("another-key")
		probeAfter(time.Minute)
		w.concerned(concern{"api_key_refused", 1, w.now()}).says(200, "GDI rechaza la clave de API")
	})
}

func TestMailThatFailsIsAConcern(t *testing.T) {
	withMailOnBoth(t, func(_ *testing.T, w mailWorld) {
		c := w.reachable("vecina@example.org")
		w.smtp.Refuse(451, 0)
		w.notify(gditest.Notice{Citizen: c})
		w.advance(alertGathering)
		began := w.now()
		w.concerned()
		w.advance(11 * time.Minute)
		w.concerned(concern{"mail_failing", 1, began})

		w.smtp.Refuse(550, 0)
		w.advance(time.Hour)
		page := w.concerned(concern{"mail_undelivered", 1, w.now()})
		w.operator().get(page.find(`href="([^"]+)">Ver a quién`)[0]).says(200, "vecina@example.org")
		w.advance(24 * time.Hour)
		w.concerned()
	})
}

func TestARegistrationThatFailsIsAConcern(t *testing.T) {
	onBoth(t, func(_ *testing.T, w *world) {
		const person = "/citizens/27000000014"
		w.api("PUT", person, `{"estado":"validado"}`).want(http.StatusOK)
		w.settle()
		w.concerned(concern{"registrations_refused", 1, w.now()})

		w.api("PUT", person, `{"full_name":"Ana Ejemplo"}`).want(http.StatusOK)
		w.settle()
		w.concerned()

		w.advance(time.Minute)
		w.inject(gditest.Fault{Status: 503, Count: gditest.Unlimited})
		began := w.now()
		w.api("PUT", person, `{"full_name":"Ana María Ejemplo"}`).want(http.StatusOK)
		w.settle()
		w.advance(31 * time.Minute)
		w.concerned(concern{"gdi_failing", 1, began}, concern{"registrations_held", 1, began})
	})
}

func TestBrowserEstadoShowsEachConcernWithWhatToDo(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	s := newSubscriber(t, dbtest.SQLite(t))
	s.stopFor(23 * time.Second)
	s.advance(time.Hour)
	s.stopFor(3 * time.Hour)
	s.down.Store(true)
	s.notify(gditest.Notice{})
	s.callback(`{"event":"documents.notified"}`).want(http.StatusOK)
	s.request("POST", s.url+gdiCallbackRoute, "{}", "X-GDI-Signature", "t=1,v1=x").want(http.StatusUnauthorized)
	must(t, s.sim.SetCallbackURL(s.url+"/elsewhere"))
	s.api("POST", "/admin/gdi/webhook-test", "").want(http.StatusOK)
	s.inject(gditest.Fault{Route: postDocuments, Status: 503, Count: gditest.Unlimited})
	s.file(s.citizen().ID, plainFiling)
	s.settle()
	s.advance(45 * time.Minute)

	b.open(s.url + "/admin")
	b.fill("Token", adminToken)
	b.press("Ingresar")
	b.sees("console-concerns", "Hubo un corte largo", "Empezó hace 3 h 45 min", "El último pedido a GDI falló", "Desde hace 45 min", "1 destino no acepta", "prueba de conexión falló")
	b.press("Marcar los cortes como revisados")
	lacks(t, "Estado", b.text(), "Hubo un corte largo")
	b.press("Ver los trámites demorados")
	contains(t, "the page", b.text(), "GDI no responde")
}

func TestTroubleInReceivingIsAConcernUntilItIsSeenTo(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer elsewhere.Close()
		must(t, w.sim.SetCallbackURL(elsewhere.URL+gdiCallbackRoute))
		w.api("POST", "/admin/gdi/webhook-test", "").want(http.StatusOK)
		w.request("POST", w.url+gdiCallbackRoute, "{}", "X-GDI-Signature", "t=1,v1=x").want(http.StatusUnauthorized)
		w.callback(`{"event":"documents.notified"}`).want(http.StatusOK)
		began := w.now()
		w.advance(72 * time.Hour)
		page := w.concerned(concern{"signatures_refused", 1, began}, concern{"sandbox_failed", 1, began}, concern{"callbacks_invalid", 1, began})
		page.says(200, "Se hizo hace 3 días", "no fue este portal")

		v := w.operator()
		v.post("/admin/firmas/descartar", page.hiddenFields("/admin/firmas/descartar")).says(200, "Aviso descartado")
		v.post("/admin/callbacks/"+items[api.IntakeCallback](w, "/admin/callbacks?status=invalid")[0].ID+"/descartar", "").want(http.StatusOK)
		must(t, w.sim.SetCallbackURL(w.url+gdiCallbackRoute))
		v.post("/admin/prueba", "").want(http.StatusOK)
		w.concerned().says(200, "Todo en orden", "Funcionó")
	})
}

func TestADeadPDFHostIsAConcernUntilAPDFArrives(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		must(t, w.sim.SetPDFOutage(gditest.Unavailable))
		began := w.now()
		w.notify(gditest.Notice{})
		w.concerned(concern{"pdf_host_failing", 1, began}).says(200, "El servidor de PDF de GDI no responde")
		w.advance(time.Hour)
		w.advance(time.Hour)
		w.concerned(concern{"pdf_host_failing", 1, began}, concern{"archive_failing", 1, began})
		must(t, w.sim.SetPDFOutage(gditest.Up))
		w.advance(time.Hour)
		w.concerned().says(200, "Todo en orden")
	}, withArchive)
}
