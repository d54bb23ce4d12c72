package e2e

import (
	"encoding/json"
	"html"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

// markup is text that must stay text, and unbroken text that must not stretch a page.
var markup = `<script>alert(1)</script> "a" 'b' <img src=x onerror=alert(2)> &amp;` + "\r\nX-Evil: 1 " + strings.Repeat("W", 420)

// visitor is a browser as far as HTTP goes: it keeps cookies.
type visitor struct {
	w   *world
	jar http.CookieJar
}

func (w *world) visitor() visitor {
	jar, err := cookiejar.New(nil)
	must(w.t, err)
	return visitor{w, jar}
}

// send takes a path below PORTAL_URL, or a whole URL. It follows no redirect,
// but makes Location whole, and sets it for a page that goes on at once.
func (v visitor) send(method, to, form string, header ...string) response {
	v.w.t.Helper()
	if strings.HasPrefix(to, "/") {
		to = v.w.settings.URL + to
	}
	u, err := url.Parse(to)
	must(v.w.t, err)
	var cookies []string
	for _, c := range v.jar.Cookies(u) {
		cookies = append(cookies, c.String())
	}
	r := v.w.request(method, to, form, append([]string{"Cookie", strings.Join(cookies, "; "), "Content-Type", "application/x-www-form-urlencoded"}, header...)...)
	v.jar.SetCookies(u, (&http.Response{Header: r.Header}).Cookies())
	if next, ok := strings.CutPrefix(r.Header.Get("Refresh"), "0; url="); ok {
		r.Header.Set("Location", next)
	}
	if location, err := u.Parse(r.Header.Get("Location")); err == nil && r.Header.Get("Location") != "" {
		r.Header.Set("Location", location.String())
	}
	return r
}

func (v visitor) follow(r response) response {
	v.w.t.Helper()
	for r.Header.Get("Location") != "" {
		r = v.send("GET", r.Header.Get("Location"), "")
	}
	return r
}

func (v visitor) get(to string) response {
	v.w.t.Helper()
	return v.follow(v.send("GET", to, ""))
}

func (v visitor) post(to, form string) response {
	v.w.t.Helper()
	return v.follow(v.send("POST", to, form))
}

// says checks a page's status and text.
func (r response) says(status int, parts ...string) response {
	r.t.Helper()
	_, main, _ := strings.Cut(string(r.want(status).Body), "<body")
	contains(r.t, "the page", html.UnescapeString(main), parts...)
	return r
}

// find returns the first group of each match in the page.
func (r response) find(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(r.Body, -1) {
		found = append(found, html.UnescapeString(string(match[1])))
	}
	return found
}

func (w *world) signInLink(who, body string) string {
	w.t.Helper()
	return decode[session.Link](w.api("POST", "/citizens/"+who+"/sign-in-link", body).want(http.StatusOK)).URL
}

func (w *world) signedIn(who string) visitor {
	w.t.Helper()
	v := w.visitor()
	v.post(w.signInLink(who, ""), "").says(200, "Salir")
	w.settle() // GDI is asked for the name that pages show
	return v
}

func (w *world) operator() visitor {
	w.t.Helper()
	v := w.visitor()
	v.post("/admin/ingresar", "token="+adminToken).says(200, "Cupo de GDI")
	return v
}

// behindProxy puts the portal at /vecinos, behind a proxy that rewrites Host
// and, if told to, strips that path.
func behindProxy(t *testing.T, strip bool) option {
	return func(c *portal.Config, _ *gditest.Config) {
		target, err := url.Parse(c.URL)
		must(t, err)
		var proxy http.Handler = &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
		if strip {
			proxy = http.StripPrefix("/vecinos", proxy)
		}
		mux := http.NewServeMux()
		mux.Handle("/vecinos/", proxy)
		server := httptest.NewServer(mux)
		t.Cleanup(server.Close)
		c.GDICallbackURL, c.URL = c.URL+gdiCallbackRoute, server.URL+"/vecinos"
	}
}

// withOIDC starts a provider, which signs in whoever was queued, and sets the portal up for it.
func withOIDC(t *testing.T) (*mockoidc.MockOIDC, option) {
	provider, err := mockoidc.Run()
	must(t, err)
	t.Cleanup(func() { must(t, provider.Server.Close()) })
	return provider, func(c *portal.Config, _ *gditest.Config) {
		c.OIDCIssuer, c.OIDCClientID, c.OIDCClientSecret = provider.Issuer(), provider.ClientID, provider.ClientSecret
	}
}

// account is someone at the provider. Both fields are members of a JSON object,
// which go over the usual claims.
type account struct{ idToken, userinfo string }

func (account) ID() string { return "someone" }

func (a account) Userinfo([]string) ([]byte, error) { return []byte("{" + a.userinfo + "}"), nil }

func (a account) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	encoded, err := json.Marshal(usual)
	if err != nil {
		return nil, err
	}
	var claims jwt.MapClaims
	if err := json.Unmarshal(encoded, &claims); err != nil {
		return nil, err
	}
	return claims, json.Unmarshal([]byte("{"+a.idToken+"}"), &claims)
}
