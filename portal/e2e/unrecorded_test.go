package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// lasting returns the rows that hold personal data or credentials, but for what
// any request may touch: a form's first send, GDI's budget, and when a token or
// a mandate was used.
func (w *world) lasting() (rows []string) {
	w.t.Helper()
	queries := []string{`SELECT id, revoked_at FROM api_tokens`, `SELECT id, ended_at FROM mandates`, `SELECT * FROM endpoints`, `SELECT * FROM ledger_head`}
	for _, entry := range table.All() {
		if entry.Holds != table.Nobody && !slices.Contains([]string{"sent_forms", "gdi_slots", "mandates"}, entry.Name) {
			queries = append(queries, `SELECT * FROM `+entry.Name)
		}
	}
	for _, query := range queries {
		must(w.t, w.db.Each(w.t.Context(), func(row store.Row) error {
			rows = append(rows, fmt.Sprint(query, row))
			return nil
		}, query))
	}
	slices.Sort(rows)
	return rows
}

func TestNoActHappensWithoutItsAuditRow(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana, beto := w.resident("anita"), w.citizen()
		w.authorise(ana.ID, beto.ID)
		clerk, legal := w.staff("Marta Mostrador", "desk"), w.staff("Luis Legales", "legal")
		asAdmin, asReport, asBeto := w.token("Sistemas", "admin"), w.token("Informe", "read"), []string{"Portal-Actor", beto.ID}
		her, person := "/citizens/"+ana.ID, "/admin/personas/"+ana.portalID
		notice := her + "/notifications/" + ana.noticeID
		call := func(method, path, body string, header ...string) func() response {
			return func() response { return w.api(method, path, body, header...) }
		}
		acts := []struct {
			name string
			do   func() response
		}{
			{"staff look at a person", func() response { return clerk.get(person) }},
			{"staff export", func() response { return clerk.get(person + "/exportar") }},
			{"staff hand over", func() response { return clerk.post("/admin/notificaciones/"+ana.noticeID+"/entrega", "note=En+mano") }},
			{"a token looks at an inbox", call("GET", her+"/notifications", "", asReport...)},
			{"a token looks at a PDF", call("GET", notice+"/pdf", "", asReport...)},
			{"a token searches", call("GET", "/admin/citizens?q=anita", "", asAdmin...)},
			{"a token exports", call("GET", "/admin"+her+"/export", "", asAdmin...)},
			{"a token changes an address", call("PUT", her, `{"email":"otro@example.org"}`)},
			{"a token files", call("POST", her+"/filings", plainFiling)},
			{"a token makes a sign-in link", call("POST", her+"/sign-in-link", "")},
			{"a token grants a mandate", call("POST", "/citizens/"+beto.ID+"/mandates", `{"representative":"`+ana.ID+`","scopes":["read"],"basis":"Poder"}`)},
			{"a token makes a token", call("POST", "/admin/tokens", `{"name":"Otro","scopes":["read"]}`, asAdmin...)},
			{"a representative looks at an inbox", call("GET", her+"/notifications", "", asBeto...)},
			{"a representative opens a PDF", call("GET", notice+"/pdf", "", asBeto...)},
			{"a representative acknowledges", call("POST", notice+"/acknowledge", "", asBeto...)},
			{"staff erase", func() response { return legal.post(person+"/suprimir", "reason=Pedido&confirm=true") }},
			{"a token erases", call("POST", "/admin"+her+"/erase", `{"reason":"Pedido"}`, asAdmin...)},
		}
		w.advance(alertQuiet) // so that no mail is under way
		before := w.lasting()
		allow := w.refuseInserts("audit_log", "true")
		for _, act := range acts {
			r := act.do()
			if r.Status < 500 {
				t.Errorf("%s: status %d", act.name, r.Status)
			}
			lacks(t, act.name, string(r.Body)+r.Header.Get("Location"), "anita", "%PDF", "LEAME", "http://")
			equal(t, "the rows after "+act.name, w.lasting(), before)
		}
		contains(t, "the portal", w.everything(), "largo-anita")

		allow()
		for _, act := range acts {
			if r := act.do(); r.Status >= 400 {
				t.Errorf("%s, once the log takes rows: status %d: %.300s", act.name, r.Status, r.Body)
			}
		}
	})
}
