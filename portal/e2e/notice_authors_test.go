package e2e

import (
	"path"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func pdfLink(w *world, route string, header ...string) string {
	w.t.Helper()
	return decode[struct{ URL string }](w.api("POST", route, "", header...).want(200)).URL
}

func TestAnOnlookerOpensNothingAndLeavesARow(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		_, own := w.notice(gditest.Notice{})
		asReport := w.token("Informe", "read")
		for route, action := range map[string]string{
			path.Dir(own): "notification.list", own: "notification.view", own + "/receipt": "notification.receipt", own + "/pdf": "document.pdf",
		} {
			w.api("GET", route+"?viewer=staff", "")
			w.api("GET", route+"?viewer=citizen", "", asReport...)
			equal(t, action, w.auditedTimes(action), 2)
		}
		w.request("GET", pdfLink(w, own+"/pdf-link?viewer=staff"), "").want(200)
		equal(t, "opened_at", get[noticeReply](w, own).OpenedAt, nil)

		w.api("GET", own+"/pdf", "").want(302)
		equal(t, "opened_by", get[noticeReply](w, own).OpenedBy, &noticeAuthor{"token", "PORTAL_API_TOKEN"})
		equal(t, "rows, of which the citizen's own looks add none", []int{w.auditedTimes("document.pdf"), w.auditedTimes("notification.view")}, []int{3, 2})
	})
}

func TestARepresentativeActsInTheirOwnNameUntilRevoked(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		company, err := w.sim.AddCitizen(gditest.Citizen{FullName: "Ejemplo S.A."})
		must(t, err)
		n, own := w.notice(gditest.Notice{Citizen: company})
		accountant := w.notify(gditest.Notice{Citizen: w.citizen()}).Citizen
		mandates := "/citizens/" + company.ID + "/mandates"
		mandate := decode[struct{ ID string }](w.api("POST", mandates, `{"representative":"`+accountant.ID+`","scopes":["acknowledge"]}`).want(201))
		asAccountant := []string{"Portal-Actor", accountant.ID}

		link := pdfLink(w, own+"/pdf-link", asAccountant...)
		w.wantPDF(w.request("GET", link, ""), 200, n.Documents[0].ID)
		for range 2 {
			w.api("POST", own+"/acknowledge", "", asAccountant...).want(200)
		}
		author := &noticeAuthor{"representative", get[struct {
			ID string `json:"citizen_id"`
		}](w, "/citizens/"+accountant.ID).ID}
		got := get[noticeReply](w, own)
		equal(t, "authors", []*noticeAuthor{got.OpenedBy, got.AcknowledgedBy}, []*noticeAuthor{author, author})
		for _, eventType := range []string{"notification.opened", "notification.acknowledged"} {
			data := w.events(eventType)[0].Data
			equal(t, eventType, []string{data.ActorKind, data.ActorID, data.ActorVia}, []string{author.Kind, author.ID, "PORTAL_API_TOKEN"})
		}
		equal(t, "audit rows", []int{w.auditedTimes("document.pdf"), w.auditedTimes("notification.acknowledge")}, []int{1, 1})
		says := "Por " + accountant.FullName + ", en representación de Ejemplo S.A. De su identidad dio fe"
		page := w.signedIn(company.ID).get("/notificaciones/"+got.ID).says(200, "Tiene acuse de recibo", says)
		lacks(t, "the subject's page", string(page.Body), "Acusaste")
		contains(t, "the receipt", strings.Join(strings.Fields(receiptText(t, w.api("GET", own+"/receipt", ""))), " "), says, "PORTAL_API_TOKEN")

		w.api("DELETE", mandates+"/"+mandate.ID, "").want(204)
		w.request("GET", link, "").want(404)
	})
}

func TestALinkEndsWithItsToken(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	_, own := w.notice(gditest.Notice{})
	made := decode[struct{ ID, Token string }](w.admin("POST", "/admin/tokens", `{"name":"Portal","scopes":["citizens"]}`).want(201))
	link := pdfLink(w, own+"/pdf-link", "Authorization", "Bearer "+made.Token)
	w.request("GET", link, "").want(200)
	equal(t, "opened_by", get[noticeReply](w, own).OpenedBy, &noticeAuthor{"token", made.ID})
	w.admin("DELETE", "/admin/tokens/"+made.ID, "").want(204)
	w.request("GET", link, "").want(404)
}

func TestNothingIsShownOrDoneWithoutItsAuditRow(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	_, own := w.notice(gditest.Notice{})
	anyones := "/admin/notifications/" + path.Base(own)
	w.admin("GET", anyones, "").want(200)
	_, err := w.db.Exec(t.Context(), `DROP TABLE audit_log`)
	must(t, err)

	w.api("POST", own+"/acknowledge", "").want(500)
	w.api("GET", own+"/pdf?viewer=staff", "").want(500)
	w.admin("POST", anyones+"/hand-over", "{}").want(500)
	for _, route := range []string{anyones, anyones + "/pdf", anyones + "/receipt", "/admin/notifications", "/admin/exports/notifications.csv"} {
		w.admin("GET", route, "").want(500)
	}
	n := get[noticeReply](w, own)
	equal(t, "unread, and not handed over", n.Unread() && n.HandedOverAt == nil, true)
}

func TestOnlyWhoMayAcknowledgeIsOfferedTheButton(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	n, own := w.notice(gditest.Notice{Citizen: w.citizen()})
	page := "/notificaciones/" + path.Base(own)
	representative := func(scope string) (gditest.Citizen, visitor) {
		c := w.notify(gditest.Notice{Citizen: w.citizen()}).Citizen
		w.api("POST", "/citizens/"+n.Citizen.ID+"/mandates", `{"representative":"`+c.ID+`","scopes":["`+scope+`"]}`).want(201)
		return c, w.signedIn(c.ID)
	}
	first, reader := representative("read")
	lacks(t, "a reader's page", string(reader.get(page).says(200, "le notificó este documento a "+n.Citizen.FullName).Body), "Acusar recibo")
	reader.post(page+"/acuse", "").want(403)
	reader.get(page + "/pdf").want(200)

	_, agent := representative("acknowledge")
	agent.get(page).says(200, "Acusar recibo", "Por "+first.FullName+", en representación de "+n.Citizen.FullName)
	agent.post(page+"/acuse", "").says(200, "Acusaste recibo")
}
