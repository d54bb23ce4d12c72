package e2e

import (
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func TestEveryRouteTakesItsOwnTokenAndNoOther(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	spec := decode[struct {
		Paths map[string]map[string]struct{ Summary string }
	}](w.request("GET", w.url+"/api/v1/openapi.json", "").want(200))
	if len(spec.Paths) < 30 {
		t.Fatalf("the OpenAPI document has %d paths", len(spec.Paths))
	}
	for path, operations := range spec.Paths {
		other := adminToken
		if strings.HasPrefix(path, "/admin/") {
			other = apiToken
		}
		for method := range operations {
			for _, authorization := range []string{"", "Bearer ", "Bearer " + other, "Basic " + apiToken} {
				r := w.request(strings.ToUpper(method), w.url+"/api/v1"+path, "", "Authorization", authorization)
				equal(t, method+" "+path+" with "+authorization, []string{r.Header.Get("Content-Type"), r.Header.Get("WWW-Authenticate")},
					[]string{"application/problem+json", "Bearer"})
				r.want(401)
			}
		}
	}
	w.api("GET", "/notifications/", "", "Authorization", "bearer  "+apiToken).want(200)
	equal(t, "an unknown route", w.api("GET", "/nothing", "").want(404).Header.Get("Content-Type"), "application/problem+json")
	equal(t, "Allow", w.api("DELETE", "/citizens/"+inesCUIL, "").want(405).Header.Values("Allow"), []string{"GET", "PUT"})
}

func TestABadBodyIsRefusedAndNotEchoed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	contains(t, "Latin-1", string(w.api("PUT", "/citizens/"+inesCUIL, "{\"full_name\":\"In\xe9s\"}").want(400).Body), "UTF-8")
	typo := string(w.api("PUT", "/citizens/"+inesCUIL, `{"fullname":"Canario"}`).want(422).Body)
	contains(t, "error", typo, "body.fullname")
	lacks(t, "error", typo, "Canario")
}

func TestWithoutAnAdminTokenThereAreNoAdminRoutes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.AdminToken = "" })
	w.api("GET", "/admin/status", "", "Authorization", "Bearer ").want(404)
}

func TestThePortalAnswersWhetherOrNotAProxyStripsItsPath(t *testing.T) {
	for _, base := range []string{"/portal", "/api", "/tr%C3%A1mites/gdi"} {
		t.Run(base, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.URL += base + "/" })
			for _, prefix := range []string{"", base} {
				for _, path := range []string{"/healthz", "/readyz", "/api/v1/citizens/27-33344455%2F6/notifications"} {
					w.request("GET", w.url+prefix+path, "", "Authorization", "Bearer "+apiToken).want(200)
				}
				w.request("HEAD", w.url+prefix+"/healthz", "").want(200)
				w.request("HEAD", w.url+prefix+"/readyz", "").want(200)
			}
			contains(t, "OpenAPI", string(w.request("GET", w.url+"/api/v1/openapi.json", "").Body), `"`+w.url+base+`/api/v1"`)
		})
	}
}
