package e2e

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestEveryConsoleRouteNeedsALiveSession(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		cookie, _, _ := strings.Cut(w.visitor().send("POST", "/admin/ingresar", "token="+adminToken).Header.Get("Set-Cookie"), ";")
		w.request("GET", w.url+"/admin", "", "Cookie", cookie).want(200)
		w.request("POST", w.url+"/admin/salir", "", "Cookie", cookie).want(303)
		w.request("GET", w.url+"/admin", "", "Cookie", cookie).want(303)

		expired := w.operator()
		w.advance(8 * time.Hour)
		routes := 0
		must(t, chi.Walk(w.Handler().(*front.Handler).Router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
			if strings.HasPrefix(route, "/admin") && method != "HEAD" && route != "/admin/ingresar" && !strings.HasPrefix(route, "/admin/invitacion/") {
				routes++
				r := expired.follow(expired.send(method, route, ""))
				contains(t, method+" "+route, string(r.Body), "<h1>Ingresar a la consola")
			}
			return nil
		}))
		equal(t, "routes were found", routes > 10, true)

		v := w.visitor()
		v.post("/admin/ingresar", "next=/admin/callbacks&token=+"+adminToken+"%0A").says(200, "<h1>Callbacks")
		v.post("/admin/ingresar", "next=//evil.example/admin&token="+adminToken).says(200, "<h1>Estado")
		v.send("POST", "/admin/prueba", "", "Sec-Fetch-Site", "cross-site").want(403)
		w.visitor().post("/admin/ingresar?token="+adminToken, "").want(401)

		w.shutDown()
		w.settings.AdminToken = adminToken + "-changed"
		w.startUp()
		v.get("/admin").says(200, "Ingresar a la consola")
		w.shutDown()
		w.settings.AdminToken = ""
		w.startUp()
		v.get("/admin").want(404)
		v.post("/admin/ingresar", "token=").want(404)
	})
}

func TestGuessingTheAdminTokenIsThrottledButLocksOutNoKnownBrowser(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		known := w.operator()
		var judged atomic.Int64
		var guesses sync.WaitGroup
		for range 20 {
			guesses.Go(func() {
				if w.visitor().post("/admin/ingresar", "token="+apiToken).Status != 429 {
					judged.Add(1)
				}
			})
		}
		guesses.Wait()
		equal(t, "guesses judged", judged.Load(), 5)
		w.shutDown()
		w.startUp()
		refused := w.visitor().post("/admin/ingresar", "token="+adminToken).says(429, "Esperá un minuto")
		equal(t, "Retry-After", refused.Header.Get("Retry-After"), "60")
		known.post("/admin/ingresar", "token="+adminToken).says(200, "<h1>Estado")
		w.advance(time.Minute)
		w.operator()
	})
}

func TestTheConsoleExplainsWhatIsWrong(t *testing.T) {
	onBoth(t, func(_ *testing.T, w *world) {
		w.operator().get("/admin").says(200, "Todavía no llegó ningún callback")
		n := w.notify(gditest.Notice{})
		w.operator().get("/admin").says(200, "Todo en orden")

		w.shutDown()
		w.clock.Add((150 * time.Minute).Milliseconds())
		w.settings.GDIWebhookSecret = "not-the-one-in-backoffice"
		w.startUp()
		w.settle()
		v := w.operator()
		v.post("/admin/prueba", "").says(200, "no llegó", "Poné en GDI_WEBHOOK_SECRET", "HTTP 401")
		w.inject(gditest.Fault{Status: 503, Text: "Faltan migraciones", Count: gditest.Unlimited})
		w.api("GET", "/citizens/"+n.Citizen.ID+"/cases", "").want(503)
		v.get("/admin").says(200, "El último pedido a GDI falló", "Faltan migraciones", w.report().LastGDIFailure.CorrelationID,
			"La firma no coincide", "Hubo un corte largo", "2 h 30 min")
	})
}

func TestTheConsoleFindsNoticesWithoutOpeningThem(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(sampleNotice(w.citizen(), "Obra", "Permiso"))
		w.notify(sampleNotice(w.citizen(), "Otra obra", "Multa"))
		v := w.operator()
		for _, query := range []string{n.Citizen.ID, " " + n.Citizen.CountryID, strings.ToLower(n.Case.Number), n.Documents[0].OfficialNumber} {
			page := v.get("/admin/notificaciones?q="+url.QueryEscape(query)).says(200, "Permiso")
			lacks(t, query, string(page.Body), "Multa")
			equal(t, "the receipt", v.get(page.find(`href="([^"]+/constancia)"`)[0]).Header.Get("Content-Type"), "application/pdf")
		}
		v.get("/admin/notificaciones").says(200, "Permiso", "Multa")
		lacks(t, "the page", string(v.get("/admin/notificaciones?q=%00"+url.QueryEscape(markup)).says(200, "No encontramos nada").Body), "<script")
		equal(t, "unread", w.unread(n.Citizen.ID), 1)
	})
}

func TestARefusedConsoleFormKeepsWhatWasTyped(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		s := newSubscriber(t, db)
		v, before := s.operator(), get[api.RelayEndpoint](s.world, s.route)
		page := "/admin/destinos/" + before.ID
		for _, to := range []string{"/admin/destinos", page} {
			v.post(to, "url=ftp://erp&event_types=filing.signed").says(422, "tiene que ser https", `value="ftp://erp"`, `value="filing.signed" checked`)
		}
		v.post(page, "event_types=filing.signed&url="+before.URL).says(200, "quedaron guardados")
		equal(t, "types", get[api.RelayEndpoint](s.world, s.route).EventTypes, []string{ledger.FilingSigned})
		v.post(page, "url="+before.URL).says(200, "Todos")
		v.post("/admin/destinos", "url="+before.URL).says(409, "Ya hay un destino con esa URL")
		rotation := "secret_tag=" + v.get(page).find(`name="secret_tag" value="(\w+)"`)[0]
		secret := v.post(page+"/secreto", rotation).says(200, "El secreto anterior también firma").find(`(whsec_\w+)`)[0]
		v.post(page+"/secreto", rotation).says(409, "El secreto ya se cambió")
		v.post(page+"/probar", "").says(200, "El destino aceptó la prueba") // under the first secret
		s.secret.Store(secret)
		v.post(page+"/probar", "").says(200, "El destino aceptó la prueba")
		lacks(t, "the page", string(v.get(page).Body), "whsec_")

		who := s.citizen().ID
		s.inject(gditest.Fault{Route: postCases, Status: 504, HTML: true})
		f := s.file(who, newCaseFiling)
		f.reaches("signed needs_attention case_uncertain")
		page = "/admin/tramites/" + f.id
		v.post(page, "action=adopt_case&case_id=EE-9&reason=Lo+busqu%C3%A9").says(422, "un expediente que GDI comparta", `aria-describedby="case_id-error" value="EE-9"`, ">Lo busqué<")
		v.post(page, "action=abandon&reason=+").says(422, `id="reason-error">Escribí el motivo`, `<label for="reason">`)
		v.post(page, "action=resubmit&reason=r").says(409, "No se hizo ningún cambio")
		s.advance(time.Minute)
		v.post(page, "action=adopt_case&reason=r&case_id="+s.openLookalike(who).CaseNumber).says(200, "La decisión quedó registrada")
		f.reaches("signed proposed")
		v.get("/admin/tramites").says(200, "No hay trámites")
		v.get("/admin/tramites?estado=").says(200, "Pedido de poda")
	})
}
