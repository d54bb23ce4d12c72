package e2e

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

// token returns the header, as a name and a value, that bears a new named token.
func (w *world) token(name string, scopes ...string) []string {
	w.t.Helper()
	_, secret, err := token.New(w.db, w.settings.Logger, token.Config{}).Create(w.t.Context(), actor.System(), token.Request{Name: name, Scopes: scopes})
	must(w.t, err)
	return []string{"Authorization", "Bearer " + secret}
}

// admin calls a path under /api/v1 with a named token whose scope is admin.
func (w *world) admin(method, path, body string) response {
	w.t.Helper()
	w.makeAdmin.Do(func() { w.adminHeader = w.token("Administración", "admin") })
	return w.api(method, path, body, w.adminHeader...)
}

func TestANamedTokenWorksUntilItExpiresOrIsRevoked(t *testing.T) {
	type reply struct {
		ID, Name, Token string
		Scopes          []string
		LastUsedAt      *time.Time `json:"last_used_at"`
	}
	onBoth(t, func(t *testing.T, w *world) {
		create := func(body string) (reply, []string) {
			made := decode[reply](w.admin("POST", "/admin/tokens", body).want(201))
			return made, []string{"Authorization", "Bearer " + made.Token}
		}
		report, asReport := create(`{"name":" Informe  nocturno ","scopes":["Read"],"expires_at":"` + w.now().Add(time.Hour).Format(time.RFC3339) + `"}`)
		monitor, asMonitor := create(`{"name":"Prometheus","scopes":["metrics"]}`)
		equal(t, "name and scopes", append(report.Scopes, report.Name), []string{"read", "Informe nocturno"})

		w.api("GET", "/notifications", "", asReport...).want(200)
		contains(t, "the refusal", string(w.api("PUT", "/citizens/"+inesID, "{}", asReport...).want(403).Body), "problem:insufficient-scope")
		w.api("GET", "/admin/status", "", asMonitor...).want(403)
		w.request("GET", w.url+"/metrics", "", asMonitor...).want(200)
		w.request("GET", w.url+"/metrics", "", asReport...).want(403)
		w.api("GET", "/admin/tokens", "").want(401)

		listed := decode[struct{ Items []reply }](w.admin("GET", "/admin/tokens", "").want(200)).Items[0]
		equal(t, "the list", listed, reply{ID: monitor.ID, Name: "Prometheus", Scopes: []string{"metrics"}, LastUsedAt: new(w.now())})

		for range 2 {
			w.admin("DELETE", "/admin/tokens/"+monitor.ID, "").want(204)
		}
		w.admin("DELETE", "/admin/tokens/nothing", "").want(404)
		w.request("GET", w.url+"/metrics", "", asMonitor...).want(401)
		w.advance(time.Hour)
		w.api("GET", "/notifications", "", asReport...).want(401)

		refusal := w.admin("POST", "/admin/tokens", `{"name":"portal_api_token","scopes":["root"],"expires_at":"2020-01-01T00:00:00Z"}`).want(422)
		contains(t, "the refusal", string(refusal.Body), "body.name", "body.scopes", "body.expires_at")
		lacks(t, "the log", w.logs.String(), report.Token, monitor.Token)
	})
}
