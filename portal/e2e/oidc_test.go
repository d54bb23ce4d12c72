package e2e

import (
	"errors"
	"fmt"
	"net/url"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

type oidcWorld struct {
	*world
	provider *mockoidc.MockOIDC
}

func withOIDCOnBoth(t *testing.T, test func(t *testing.T, w oidcWorld)) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		provider, oidc := withOIDC(t)
		test(t, oidcWorld{newWorld(t, db, oidc), provider})
	})
}

func (w oidcWorld) signIn(a account) response {
	w.t.Helper()
	w.provider.QueueUser(a)
	return w.visitor().get("/notificaciones")
}

func TestOnlyACUILClaimNamesACitizen(t *testing.T) {
	withOIDCOnBoth(t, func(t *testing.T, w oidcWorld) {
		w.callback(notified(inesID, inesCUIL, "2026-11-03T12:00:00Z", "a=Acta de Inés")).want(200)
		w.callback(notified("00000000-0000-4000-8000-000000000001", "27333444550", "2026-11-03T12:00:00Z", "b=Acta del otro dígito")).want(200)
		w.callback(notified("00000000-0000-4000-8000-000000000002", "", "2026-11-03T12:00:00Z", "c")).want(200)
		w.settle()
		for _, claim := range []string{`"27333444556"`, `27333444556`, `2.7333444556e10`, `" 27-33344455-6"`} {
			w.signIn(account{idToken: `"cuit":` + claim}).says(200, "Acta de Inés")
		}
		w.signIn(account{userinfo: `"sub":"someone","cuit":"27333444556"`}).says(200, "Acta de Inés")
		w.signIn(account{idToken: `"cuit":"27333444550"`}).says(200, "Acta del otro dígito")
		w.signIn(account{idToken: `"cuit":"20111111112"`}).says(200, "Todavía no tenés notificaciones")

		ownID := get[struct {
			ID string `json:"citizen_id"`
		}](w.world, "/citizens/"+inesID).ID
		for _, claim := range []string{`null`, `""`, `0`, `true`, `"00000000000"`, `"27333444551"`, `2733344455.6`, `-27333444556`, `["27333444556"]`, `"` + inesID + `"`, `"` + ownID + `"`} {
			w.signIn(account{idToken: `"cuit":` + claim}).says(403, "no nos informó un CUIL válido")
		}
		w.signIn(account{}).want(403)
		w.signIn(account{userinfo: `"sub":"someone else","cuit":"27333444556"`}).want(403)
		contains(t, "the log", w.logs.String(), "OIDC_CUIL_CLAIM")
		lacks(t, "the log", w.logs.String(), "2733344455", inesID)
	})
}

func TestSigningInKeepsOnlyAVerifiedFirstAddressAndNoEstado(t *testing.T) {
	withOIDCOnBoth(t, func(t *testing.T, w oidcWorld) {
		c, err := w.sim.AddCitizen(gditest.Citizen{Estado: gditest.Bloqueado})
		must(t, err)
		for _, step := range [][3]string{
			{"a@example.org", `false`, ""}, {"a@example.org", `"false"`, ""}, {"no address", `true`, ""},
			{"b@example.org", `"true"`, "b@example.org"}, {"c@example.org", `true`, "b@example.org"},
		} {
			w.signIn(account{idToken: fmt.Sprintf(`"cuit":%q,"email":%q,"email_verified":%s`, c.CountryID, step[0], step[1])}).want(200)
			equal(t, "address", get[struct{ Email string }](w.world, "/citizens/"+c.CountryID).Email, step[2])
		}
		w.settle()
		equal(t, "at GDI", w.sim.State().Citizens, []gditest.Citizen{c})
	})
}

func TestOIDCIsBoundToTheBrowserThatBeganIt(t *testing.T) {
	withOIDCOnBoth(t, func(t *testing.T, w oidcWorld) {
		const ines = `"cuit":"27333444556"`
		v := w.visitor()
		begin := func(path string) (returnURL string) {
			to, err := url.Parse(v.send("GET", path, "").want(303).Header.Get("Location"))
			must(t, err)
			equal(t, "PKCE", to.Query().Get("code_challenge_method"), "S256")
			w.provider.QueueUser(account{idToken: ines})
			return v.send("GET", to.String(), "").Header.Get("Location")
		}
		first, second := begin("/tramites"), begin("/oidc?next=https://evil.example")
		w.visitor().get(first).says(400, "No pudimos completar el ingreso")
		v.get(first).says(200, "Todavía no tenés trámites")
		equal(t, "next", v.send("GET", second, "").Header.Get("Location"), w.url+"/notificaciones")
		w.visitor().get("/oidc/callback?code=x&state=").want(400)

		for _, forged := range []string{`"nonce":"another"`, `"aud":"another"`, `"iss":"https://evil.example"`, `"exp":1`} {
			w.signIn(account{idToken: ines + "," + forged}).want(400)
		}

		v = w.visitor()
		cancelled, unanswered := begin("/tramites"), begin("/tramites")
		v.get(cancelled+"&error=access_denied").says(400, "se canceló", "next=%2Ftramites")
		must(t, w.provider.Server.Close())
		v.get(unanswered).says(503, "no responde")
		lacks(t, "the log", w.logs.String(), w.provider.ClientSecret)
	})
}

func TestAfterSalirTheProviderIsToldToAskWhoIsThere(t *testing.T) {
	t.Parallel()
	provider, oidc := withOIDC(t)
	w := newWorld(t, dbtest.SQLite(t), oidc)
	v := w.visitor()
	prompt := func() string {
		to, err := url.Parse(v.send("GET", "/oidc", "").want(303).Header.Get("Location"))
		must(t, err)
		return to.Query().Get("prompt")
	}
	equal(t, "at first", prompt(), "")
	v.post("/salir", "").want(200)
	equal(t, "after Salir", prompt(), "login")
	v.post(w.signInLink(inesCUIL, ""), "").want(200)
	equal(t, "after a sign-in that the provider did not see", prompt(), "login")
	provider.QueueUser(account{idToken: `"cuit":27333444556`})
	v.get("/oidc").says(200, "Salir")
	equal(t, "after one that it did", prompt(), "")
}

// unreadable is an account whose userinfo fails, with an error that names them.
type unreadable struct{ account }

func (unreadable) Userinfo([]string) ([]byte, error) {
	return nil, errors.New("no row for " + inesCUIL)
}

func TestAUserinfoErrorIsNotQuotedInTheLog(t *testing.T) {
	t.Parallel()
	provider, oidc := withOIDC(t)
	w := newWorld(t, dbtest.SQLite(t), oidc)
	provider.QueueUser(unreadable{})
	w.visitor().get("/notificaciones").want(503)
	contains(t, "the log", w.logs.String(), "userinfo failed")
	lacks(t, "the log", w.logs.String(), inesCUIL)
}

func TestThePortalStartsWhileTheProviderIsDown(t *testing.T) {
	t.Parallel()
	provider, oidc := withOIDC(t)
	provider.QueueError(&mockoidc.ServerError{Code: 502, Error: "down"})
	w := newWorld(t, dbtest.SQLite(t), oidc, func(c *portal.Config, _ *gditest.Config) { c.LoginURL = "https://muni.example/entrar" })
	v := w.visitor()
	v.get("/tramites").says(401, "/oidc?next=%2Ftramites", "https://muni.example/entrar?next=%2Ftramites")
	v.get("/oidc?next=%2Ftramites").says(503, "no responde")
	provider.QueueUser(account{idToken: `"cuit":27333444556`})
	v.get("/oidc?next=%2Ftramites").says(200, "Todavía no tenés trámites")
}
