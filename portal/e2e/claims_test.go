package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

const inesClaim = `"cuit":"27333444556"`

func newOIDCWorld(t *testing.T, options ...option) oidcWorld {
	t.Helper()
	provider, oidc := withOIDC(t)
	return oidcWorld{newWorld(t, dbtest.SQLite(t), append(options, oidc)...), provider}
}

func TestAPlaceholderSignsNobodyIn(t *testing.T) {
	t.Parallel()
	w := newOIDCWorld(t)
	for i, placeholder := range []string{
		"11111111111", "00000000000", "99999999999", "11111111113", "20000000001", "20999999999", "23000000000", "12345678901",
		"20111111111", "20123456789", "98765432109",
	} {
		id := fmt.Sprintf("00000000-0000-4000-8000-%012d", i)
		w.callback(notified(id, placeholder, "", "a=Acta ajena")).want(200)
		w.settle()
		equal(t, placeholder, w.signIn(account{idToken: fmt.Sprintf(`"cuit":%q`, placeholder)}).Status, 403)
		w.signedIn(id).get("/notificaciones").says(200, "Acta ajena")
	}
	w.api("POST", "/citizens/11111111111/sign-in-link", "").want(422)
	equal(t, "notices by placeholder", len(w.inbox("11-11111111-1")), 0)
}

func TestOIDCRequireTurnsAwayWhoeverLacksTheLevel(t *testing.T) {
	t.Parallel()
	w := newOIDCWorld(t, func(c *portal.Config, _ *gditest.Config) { c.OIDCRequire = "nivel = 2, 3" })
	for _, level := range []string{`1`, `"1"`, `null`, `23`, `"2,3"`, `[2]`, `true`} {
		w.signIn(account{idToken: inesClaim + `,"nivel":` + level}).says(403, "Validá tu identidad")
	}
	w.signIn(account{idToken: inesClaim}).want(403)
	w.signIn(account{idToken: inesClaim, userinfo: `"sub":"someone else","nivel":3`}).want(403)
	w.signIn(account{idToken: inesClaim + `,"nivel":1`, userinfo: `"sub":"someone","nivel":3`}).want(403)
	w.api("GET", "/citizens/"+inesCUIL, "").want(404)
	for _, level := range []string{`2`, `"3"`, `3.0`} {
		w.signIn(account{idToken: inesClaim + `,"nivel":` + level}).says(200, "Salir")
	}
}

func TestClaimsMayBeSplitBetweenTheIDTokenAndUserinfo(t *testing.T) {
	t.Parallel()
	w := newOIDCWorld(t, func(c *portal.Config, _ *gditest.Config) { c.OIDCRequire = "nivel=3" })
	const level, address, verified = `"nivel":3`, `"email":"a@example.org"`, `"email_verified":true`
	for _, c := range []struct{ idToken, userinfo, email string }{
		{`"cuit":%q`, level + "," + address + "," + verified, "a@example.org"},
		{level + "," + address + "," + verified, `"cuit":%q`, "a@example.org"},
		{`"cuit":"",` + address, `"cuit":%q,` + level + "," + verified, "a@example.org"},
		{address + "," + level, `"cuit":%q,"email":"b@example.org",` + verified, "b@example.org"},
		{verified + "," + level, `"cuit":%q,"email_verified":false,` + address, ""},
	} {
		cuil := w.citizen().CountryID
		fill := strings.NewReplacer("%q", cuil).Replace
		w.signIn(account{idToken: fill(c.idToken), userinfo: `"sub":"someone",` + fill(c.userinfo)}).says(200, "Salir")
		equal(t, c.idToken+" and "+c.userinfo, get[citizenReply](w.world, "/citizens/"+cuil).Email, c.email)
	}
}

func TestARemovedAddressStaysRemoved(t *testing.T) {
	withOIDCOnBoth(t, func(t *testing.T, w oidcWorld) {
		ines := account{idToken: inesClaim + `,"email":"ines@example.org","email_verified":true`}
		w.signIn(ines).want(200)
		for range 2 {
			w.register(inesCUIL, `{"email":""}`)
			w.signIn(ines).want(200)
			equal(t, "address", get[citizenReply](w.world, "/citizens/"+inesCUIL).Email, "")
		}
	})
}

func TestAnAccountThatIsTurnedAwayCanBeChanged(t *testing.T) {
	t.Parallel()
	w := newOIDCWorld(t)
	v := w.visitor()
	w.provider.QueueUser(account{})
	retry := v.get("/tramites").says(403, "Ingresar con otra cuenta").find(`class="button" href="(.*?)"`)[0]
	to, err := url.Parse(v.send("GET", retry, "").Header.Get("Location"))
	must(t, err)
	equal(t, "prompt", to.Query().Get("prompt"), "login")
	w.provider.QueueUser(account{idToken: inesClaim})
	v.get(to.String()).says(200, "Todavía no tenés trámites")
}

func TestAProvidersFaultIsNotBlamedOnTheCitizen(t *testing.T) {
	t.Parallel()
	provider, err := mockoidc.NewServer(nil)
	must(t, err)
	var failing atomic.Value
	must(t, provider.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if failing.Load() == r.URL.Path {
				http.Error(w, "no row for "+inesCUIL, http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		})
	}))
	must(t, provider.Start(httptest.NewUnstartedServer(nil).Listener, nil))
	t.Cleanup(func() { must(t, provider.Server.Close()) })
	w := oidcWorld{newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) {
		c.OIDCIssuer, c.OIDCClientID, c.OIDCClientSecret = provider.Issuer(), provider.ClientID, provider.ClientSecret
	}), provider}

	for _, path := range []string{mockoidc.JWKSEndpoint, mockoidc.TokenEndpoint, mockoidc.UserinfoEndpoint} {
		failing.Store(path)
		equal(t, path, w.signIn(account{userinfo: `"sub":"someone",` + inesClaim}).Status, 503)
	}
	w.signIn(account{idToken: inesClaim}).says(200, "Salir") // userinfo could only have added an address
	lacks(t, "the log", w.logs.String(), inesCUIL)

	v := w.visitor()
	back := v.send("GET", v.send("GET", "/tramites", "").Header.Get("Location"), "").Header.Get("Location")
	v.get(back+"&error=server_error").says(503, "No es un problema tuyo", "next=%2Ftramites")
}

func TestBackToTheOIDCCallbackShowsTheInbox(t *testing.T) {
	t.Parallel()
	w := newOIDCWorld(t)
	v := w.visitor()
	w.provider.QueueUser(account{idToken: inesClaim})
	back := v.send("GET", v.send("GET", "/notificaciones", "").Header.Get("Location"), "").Header.Get("Location")
	for range 2 {
		v.get(back).says(200, "Todavía no tenés notificaciones")
	}
	v.post("/salir", "").want(200)
	v.get(back).want(400)
}
