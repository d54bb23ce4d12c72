package e2e

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

func (w *world) storedTokens() (rows []string) {
	w.t.Helper()
	must(w.t, w.db.Select(w.t.Context(), &rows, `SELECT hash || citizen_id FROM tokens UNION ALL SELECT hash || citizen_id || next FROM sign_in_links`))
	return rows
}

func TestASignInLinkWorksOnceAndForTenMinutes(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		link, late := w.signInLink(c.CountryID, `{"next":"/tramites"}`), w.signInLink(c.ID, `{"next":null}`)
		lacks(t, "the database", strings.Join(w.storedTokens(), " "), path.Base(link))
		// As a mail scanner would.
		for _, method := range []string{"HEAD", "GET"} {
			r := w.request(method, link, "").want(200)
			equal(t, "headers", []string{r.Header.Get("Set-Cookie"), r.Header.Get("Referrer-Policy")}, []string{"", "strict-origin"})
		}
		w.visitor().send("POST", link, "", "Sec-Fetch-Site", "cross-site").want(403)

		w.advance(9 * time.Minute)
		var signedIn atomic.Int64
		var clicks sync.WaitGroup
		for range 8 {
			clicks.Go(func() {
				if r := w.request("POST", link, ""); r.Status == 200 && r.Header.Get("Refresh") == "0; url=/tramites" {
					signedIn.Add(1)
				} else {
					equal(t, "status", r.Status, 410)
				}
			})
		}
		clicks.Wait()
		equal(t, "sessions", signedIn.Load(), 1)
		w.visitor().get(link).says(410, "Este enlace ya no sirve")

		w.request("GET", w.url+"/notificaciones", "", "Cookie", "portal_sesion="+path.Base(late)).want(401)
		w.visitor().get(late).want(200)
		w.advance(time.Minute)
		w.visitor().post(late, "").want(410)

		equal(t, "next", badFields(w.api("POST", "/citizens/"+c.ID+"/sign-in-link", `{"next":"//evil.example"}`)), []string{"next"})
		w.api("POST", "/citizens/-/sign-in-link", "").want(422)
		lacks(t, "the log", w.logs.String(), path.Base(link))
	})
}

func TestASignInLinkIsRefusedForAMistypedCUIL(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for _, who := range []string{"33344455", "27-33344455-1"} {
			equal(t, who, badFields(w.api("POST", "/citizens/"+who+"/sign-in-link", "")), []string{"path.c"})
		}
		var stored int
		must(t, w.db.Get(t.Context(), &stored, `SELECT count(*) FROM citizens`))
		equal(t, "citizens stored", stored, 0)
	})
}

func TestASessionOutlivesItsReplicaButNotSignOutOrItsTime(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		stays := w.signedIn(c.ID)
		cookie, _, _ := strings.Cut(w.request("POST", w.signInLink(c.ID, ""), "").Header.Get("Set-Cookie"), ";")
		lacks(t, "the database", strings.Join(w.storedTokens(), " "), strings.TrimPrefix(cookie, "portal_sesion="))
		w.shutDown()
		w.startUp()

		w.request("POST", w.url+"/salir", "", "Cookie", cookie, "Origin", "https://evil.example").want(403)
		w.request("GET", w.url+"/notificaciones", "", "Cookie", cookie).want(200)
		w.request("GET", w.url+"/admin", "", "Cookie", strings.Replace(cookie, "sesion", "consola", 1)).want(303)
		w.request("POST", w.url+"/salir", "", "Cookie", cookie).want(303)
		w.request("GET", w.url+"/notificaciones", "", "Cookie", cookie).says(401, "Cómo ingresar")

		w.advance(2*time.Hour - time.Second)
		stays.get("/notificaciones").want(200)
		w.advance(time.Second)
		stays.post("/notificaciones/7/acuse", "").says(401, "Tu sesión terminó", "next=%2Fnotificaciones%2F7")
		w.advance(7 * 24 * time.Hour)
		equal(t, "rows after the sweep", len(w.storedTokens()), 0)
	})
}

func TestCookiesFollowPortalURL(t *testing.T) {
	t.Parallel()
	for portalURL, want := range map[string]string{
		"http://muni.example":          "portal_sesion; Path=/; HttpOnly; SameSite=Lax",
		"https://muni.example":         "__Host-portal_sesion; Path=/; HttpOnly; Secure; SameSite=Lax",
		"https://muni.example/vecinos": "__Secure-portal_sesion; Path=/vecinos; HttpOnly; Secure; SameSite=Lax",
	} {
		w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.URL = portalURL })
		link, err := url.Parse(w.signInLink(inesCUIL, ""))
		must(t, err)
		// A browser that sends no Sec-Fetch-Site, through a proxy that rewrites Host.
		r := w.request("POST", w.url+link.Path, "", "Origin", link.Scheme+"://"+link.Host).want(200)
		equal(t, portalURL, regexp.MustCompile(`=\w{26,}`).ReplaceAllString(r.Header.Get("Set-Cookie"), ""), want)
	}
}

func TestTheMunicipalitysLoginGetsANextThatLeadsBack(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		w := newWorld(t, db, behindProxy(t, true), func(c *portal.Config, _ *gditest.Config) { c.LoginURL = "https://muni.example/entrar?app=gdi" })
		v := w.visitor()
		login, err := url.Parse(v.send("GET", "/tramites", "").want(303).Header.Get("Location"))
		must(t, err)
		equal(t, "login", login.String(), "https://muni.example/entrar?app=gdi&next=%2Fvecinos%2Ftramites")
		equal(t, "a next from elsewhere", v.send("GET", "/ingresar?next=//evil.example", "").Header.Get("Location"), "https://muni.example/entrar?app=gdi&next=%2Fvecinos%2F")
		page := v.post(w.signInLink(inesCUIL, fmt.Sprintf(`{"next":%q}`, login.Query().Get("next"))), "").says(200, "Todavía no tenés trámites", "27-33344455-6")
		for _, link := range page.find(`(?:href|action)="([^#"][^"]*)"`) {
			equal(t, link+" is under the path", strings.HasPrefix(link, "/vecinos/"), true)
		}
	})
}
