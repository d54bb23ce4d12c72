package e2e

import (
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func TestBrowserBackAfterSalirShowsNothingPrivate(t *testing.T) {
	t.Parallel()
	b := newChromium(t, chromedp.Flag("enable-features", "NetworkService,NetworkServiceInProcess,BackForwardCache,CacheControlNoStoreEnterBackForwardCache:level/restore-unless-http-only-cookie-change"))
	provider, oidc := withOIDC(t)
	w := newWorld(t, dbtest.SQLite(t), oidc, func(c *portal.Config, _ *gditest.Config) { c.LoginURL = "https://muni.example/entrar" })
	c := w.citizen()
	w.notify(sampleNotice(c, "Obra", "Acta reservada"))

	b.open(w.url + "/")
	evaluate[bool](b, `window.kept = true`)
	b.open(w.url + "/admin/ingresar")
	b.back()
	if !evaluate[bool](b, `window.kept === true`) {
		t.Fatal("the browser keeps no pages for Back, so this test would prove nothing")
	}

	leave := func(way, private, public string) {
		contains(t, way, b.text(), private)
		b.press("Salir")
		b.back()
		contains(t, "Back, after "+way, b.text(), public)
		lacks(t, "Back, after "+way, b.text(), private)
	}
	b.open(w.signInLink(c.ID, ""))
	b.press("Ingresar")
	leave("a link", "Acta reservada", "Ingresá para leer")

	provider.QueueUser(account{idToken: `"cuit":` + c.CountryID})
	b.open(w.url + "/")
	b.press("Ingresar con mi identidad")
	leave("OpenID Connect", "Acta reservada", "Ingresá para leer")

	b.open(w.url + "/admin")
	b.fill("Token", adminToken)
	b.press("Ingresar")
	leave("the admin token", "Cupo de GDI", "Ingresar a la consola")
}

func TestASignInLeftOpenInATabDiesWithSalir(t *testing.T) {
	withOIDCOnBoth(t, func(t *testing.T, w oidcWorld) {
		ines := account{idToken: `"cuit":` + inesCUIL}
		v := w.visitor()
		// The second round begins after an earlier Salir.
		for range 2 {
			atProvider, atLink := v.send("GET", "/tramites", "").Header.Get("Location"), w.signInLink(inesCUIL, "")
			w.provider.QueueUser(ines)
			v.get("/notificaciones").says(200, "Salir")
			v.post("/salir", "").want(200)

			v.post(atLink, "").want(410)
			w.provider.QueueUser(ines) // the provider still has her session
			back := v.send("GET", atProvider, "").Header.Get("Location")
			again, err := url.Parse(v.send("GET", back, "").Header.Get("Location"))
			must(t, err)
			equal(t, "the next person", again.Query().Get("prompt"), "login")
			lacks(t, "the home page", string(v.get("/").Body), "Salir")
		}
	})
}

func TestAfterSalirTheTownsSessionSignsNobodyIn(t *testing.T) {
	t.Parallel()
	const town = "https://muni.example"
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) {
		c.LoginURL, c.LogoutURL, c.HomeURL = town+"/entrar", town+"/salir", town+"/inicio"
	})
	v := w.signedIn(inesCUIL)
	v.get("/tramites").says(200, town+"/inicio")
	out := v.send("POST", "/salir", "").says(200, "Cerraste tu sesión")
	equal(t, "where Salir ends", out.Header.Get("Location"), town+"/salir")
	v.get("/?salida").says(200, town+"/salir")

	w.advance(24 * time.Hour)
	v.send("GET", "/tramites", "").says(401, town+"/entrar?next=%2Ftramites&prompt=login")
	v.post(w.signInLink(inesCUIL, ""), "").says(200, "Salir")
	w.advance(2 * time.Hour)
	equal(t, "once the town has seen who is there", v.send("GET", "/tramites", "").Header.Get("Location"), town+"/entrar?next=%2Ftramites")
}
