package e2e

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestEachOperatorsActIsOneAuditRowOrDoesNotHappen(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
		defer receiver.Close()
		w := newWorld(t, db, func(c *portal.Config, _ *gditest.Config) { c.RelayAllow = []string{receiver.Listener.Addr().String()} })
		type item struct{ ID string }
		endpoint := decode[item](w.admin("POST", "/admin/endpoints", `{"url":"`+receiver.URL+`"}`).want(201)).ID
		w.notify(gditest.Notice{})
		w.callback("{").want(200)
		w.request("POST", w.url+gdiCallbackRoute, "{}").want(401)
		w.settle()
		callbacks, citizenID := items[item](w, "/admin/callbacks"), w.events(ledger.NoticeAvailable)[0].Data.CitizenID
		invalid, applied, at := callbacks[0].ID, callbacks[1].ID, "/admin/endpoints/"+endpoint
		delivery := items[item](w, at+"/deliveries")[0].ID
		equal(t, "the endpoint's creation", w.auditOf("endpoint.create"), []string{"Administración||" + endpoint + "||"})

		for _, c := range []struct {
			method, path, body string
			action, row        string
			once               bool // a repeat changes nothing
		}{
			{"GET", "/admin/callbacks/" + applied, "", "callback.view", citizenID + "|" + applied + "||", false},
			{"POST", "/admin/callbacks/" + invalid + "/dismiss", "", "callback.dismiss", "|" + invalid + "||", true},
			{"POST", "/admin/callbacks/" + invalid + "/replay", "", "callback.replay", "|" + invalid + "||", false},
			{"POST", "/admin/refused-signatures/dismiss", "", "status.dismiss", "|signatures_refused||", true},
			{"POST", "/admin/gdi/webhook-test", "", "gdi.test", "|||", false},
			{"PATCH", at, `{"url":"` + receiver.URL + `","event_types":["filing.signed"]}`, "endpoint.update", "|" + endpoint + "||event_types", true},
			{"POST", at + "/rotate-secret", "", "endpoint.rotate_secret", "|" + endpoint + "||", false},
			{"POST", at + "/test", "", "endpoint.test", "|" + endpoint + "||", false},
			{"POST", at + "/resume", "", "endpoint.resume", "|" + endpoint + "||", false},
			{"POST", at + "/deliveries/" + delivery + "/retry", "", "endpoint.retry", "|" + endpoint + "/" + delivery + "||", false},
			{"DELETE", at, "", "endpoint.delete", "|" + endpoint + "||", true},
		} {
			allow := w.refuseInserts("audit_log", "true")
			if r := w.admin(c.method, c.path, c.body); r.Status < 500 {
				t.Errorf("%s with no room for its row: %d", c.action, r.Status)
			}
			allow()
			// Had the first try taken effect, this one would change nothing, and leave no row.
			if r := w.admin(c.method, c.path, c.body); r.Status >= 300 {
				t.Errorf("%s: %d %s", c.action, r.Status, r.Body)
			}
			if c.once {
				w.admin(c.method, c.path, c.body)
			}
			equal(t, c.action, w.auditOf(c.action), []string{"Administración|" + c.row})
		}

		defer w.refuseInserts("audit_log", "true")()
		if r := w.api("POST", "/citizens/"+citizenID+"/filings", plainFiling); r.Status < 500 {
			t.Errorf("a filing with no room for its row: %d", r.Status)
		}
		equal(t, "filings", len(items[item](w, "/citizens/"+citizenID+"/filings")), 0)
	})
}
