package e2e

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

type mandateReply struct {
	ID                      string
	Scopes                  []string
	Subject, Representative struct {
		CitizenID string `json:"citizen_id"`
		CountryID string `json:"country_id"`
	}
}

// mandate has the backend grant one. more is further members of the body, each after a comma.
func (w *world) mandate(subject, representative, scope, more string) mandateReply {
	w.t.Helper()
	body := fmt.Sprintf(`{"representative":%q,"scopes":[%q]%s}`, representative, scope, more)
	return decode[mandateReply](w.api("POST", "/citizens/"+subject+"/mandates", body).want(201))
}

func (w *world) expiringIn(d time.Duration) string {
	return fmt.Sprintf(`,"expires_at":%q`, w.now().Add(d).Format(time.RFC3339Nano))
}

// notifiedCitizen adds a citizen with one notice, and returns that notice's ID.
func (w *world) notifiedCitizen(name string) (gditest.Citizen, string) {
	w.t.Helper()
	c, err := w.sim.AddCitizen(gditest.Citizen{FullName: name})
	must(w.t, err)
	w.notify(sampleNotice(c, "Tasa de comercio", "Intimación a "+name))
	return c, w.inbox(c.ID)[0].ID
}

// auditedAs returns who took an action, as kind and what vouched for them, oldest first.
func (w *world) auditedAs(action string) (actors []string) {
	w.t.Helper()
	must(w.t, w.db.Select(w.t.Context(), &actors, `SELECT trim(actor_kind || ' ' || actor_via) FROM audit_log WHERE action = $1 ORDER BY id`, action))
	return actors
}

func TestPortalActorGetsWhatItsMandateAllowsAndNoMore(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		client, id := w.notifiedCitizen("Ana Ejemplo")
		accountant, assistant := w.citizen(), w.citizen()
		base, as := "/citizens/"+client.ID, []string{"Portal-Actor", accountant.CountryID}
		notice := base + "/notifications/" + id
		w.api("GET", notice, "", as...).want(404)

		reading := w.mandate(client.CountryID, accountant.CountryID, "read", "")
		w.mandate(accountant.CountryID, assistant.CountryID, "file", "")
		w.settle()
		w.api("GET", notice, "", as...).want(200)
		w.api("GET", "/citizens/%20"+client.CountryID+"/notifications", "", as...).want(200)
		for _, nobody := range []string{assistant.CountryID, client.ID, "", "s/d"} {
			w.api("GET", notice, "", "Portal-Actor", nobody).want(404)
		}
		for _, refused := range [][3]string{
			{"POST", notice + "/acknowledge"},
			{"POST", base + "/filings", plainFiling},
			{"GET", base},
			{"PUT", base, `{"email":"x@example.org"}`},
			{"POST", base + "/sign-in-link"},
			{"GET", base + "/mandates"},
			{"GET", base + "/represents"},
			{"POST", base + "/mandates", `{"representative":"` + assistant.ID + `","scopes":["read"]}`},
			{"DELETE", base + "/mandates/" + reading.ID},
		} {
			equal(t, refused[0]+" "+refused[1], w.api(refused[0], refused[1], refused[2], append(as, "Idempotency-Key", "k")...).Status, 403)
		}
		w.api("GET", "/notifications", "", as...).want(400)
		w.api("GET", "/admin/status", "", as...).want(400)

		w.mandate(client.ID, accountant.ID, "acknowledge", w.expiringIn(time.Minute))
		w.api("POST", notice+"/acknowledge", "", as...).want(200)
		equal(t, "who acknowledged", w.auditedAs("notification.acknowledge"), []string{"representative PORTAL_API_TOKEN"})
		equal(t, "mandates held", len(items[mandateReply](w, "/citizens/"+accountant.ID+"/represents")), 2)
		w.advance(time.Minute)
		w.api("POST", notice+"/acknowledge", "", as...).want(403)

		link := decode[struct{ URL string }](w.api("POST", notice+"/pdf-link", "", as...).want(200)).URL
		w.api("DELETE", "/citizens/"+accountant.ID+"/mandates/"+reading.ID, "").want(404)
		for range 2 {
			w.api("DELETE", base+"/mandates/"+reading.ID, "").want(204)
		}
		w.api("GET", notice, "", as...).want(404)
		w.request("GET", link, "").want(404)
		equal(t, "revocations", w.auditedAs("mandate.revoke"), []string{"token"})
		equal(t, "mandates left", len(items[mandateReply](w, base+"/mandates")), 0)
	})
}

func TestGrantingAMandate(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const company = "30-71234567-1" // of whom nothing is known
		path := "/citizens/" + company + "/mandates"
		for body, fields := range map[string][]string{
			`{"representative":"27333444550","scopes":[],"expires_at":"2020-01-01T00:00:00Z"}`:   {"body.representative", "body.scopes", "body.expires_at"},
			`{"representative":"30712345671","scopes":["read"]}`:                                 {"nobody represents themselves"},
			`{"representative":"","scopes":["read"],"basis":"` + strings.Repeat("ñ", 501) + `"}`: {"body.representative", "body.basis"},
		} {
			contains(t, "the refusal", string(w.api("POST", path, body).want(422).Body), fields...)
		}
		body := `{"representative":" 27-33344455-6","scopes":["File, read"]` + w.expiringIn(time.Hour)
		contains(t, "the desk's refusal", string(w.admin("POST", "/admin"+path, body+"}").want(422).Body), "body.basis")

		var presses sync.WaitGroup
		for range 4 {
			presses.Go(func() { equal(t, "a press", w.admin("POST", "/admin"+path, body+`,"basis":"Poder 12"}`).Status, 201) })
		}
		presses.Wait()
		granted := items[mandateReply](w, path)
		equal(t, "mandates and audit rows", []int{len(granted), len(w.auditedAs("mandate.grant"))}, []int{1, 1})
		equal(t, "its terms", append(granted[0].Scopes, granted[0].Representative.CountryID), []string{"read", "file", inesCUIL})
	})
}

func TestViewerStaffIsAuditedOnEveryGETAndDocumented(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	c, _ := w.notifiedCitizen("Ana Ejemplo")
	for path, action := range map[string]string{"": "citizen.view", "/filings": "filing.list", "/cases": "case.list", "/mandates": "mandate.list"} {
		path = "/citizens/" + c.ID + path
		w.api("GET", path, "").want(200)
		w.api("GET", path+"?viewer=staf", "").want(422)
		w.api("GET", path+"?viewer=Staff", "").want(200)
		equal(t, action, w.auditedAs(action), []string{"token"})
	}
	type parameter struct{ Name string }
	document := get[struct {
		Paths map[string]map[string]struct{ Parameters []parameter }
	}](w, "/openapi.json")
	for path, operations := range document.Paths {
		for method, op := range operations {
			equal(t, "Portal-Actor in "+method+" "+path, slices.Contains(op.Parameters, parameter{"Portal-Actor"}), strings.HasPrefix(path, "/citizens/{c}"))
		}
	}
}
