package e2e

import (
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// jumpTo moves the clock to a local time, "03-20 15:00", in 2037. That year is
// ahead of any real clock, and has the weekdays and the Easter of 2026.
func (w *world) jumpTo(local string) {
	w.t.Helper()
	at, err := time.Parse("2006-01-02 15:04 -07", "2037-"+local+" -03")
	must(w.t, err)
	w.advance(at.Sub(w.now()))
}

// ruleOf2037 records a first rule, under which a RESO has 10 days.
func (w *world) ruleOf2037(clauses string) {
	w.t.Helper()
	w.admin("PUT", "/admin/calendar/days/2037-03-23", `{"name":"Día turístico","business":false}`).want(200)
	w.admin("POST", "/admin/notice-rules", fmt.Sprintf(`{"rule":%q,"source":"Ordenanza <1>","from":"2037-01-01","terms":{"RESO":10}}`, clauses)).want(201)
}

// resolution notifies a RESO, and returns the notice's path in the API.
func (w *world) resolution(c gditest.Citizen) string {
	w.t.Helper()
	_, at := w.notice(gditest.Notice{Citizen: c, Documents: []gditest.NoticeDocument{{Name: "Resolución de clausura", OfficialNumber: "RESO-2037-1"}}})
	return at
}

func TestANoticesDatesAreTheSameEverywhere(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.jumpTo("03-20 15:00")
		ana, agent := w.citizen(), w.citizen()
		at := w.resolution(ana)
		page := func(v visitor, to string) string { return string(v.get(to).want(200).Body) }
		v, inConsole := w.signedIn(ana.ID), "/admin/notificaciones/"+path.Base(at)
		contains(t, "with no rule", string(w.api("GET", at, "").want(200).Body), `"legal_date":null,"due":null`)
		lacks(t, "the pages with no rule", page(v, pageOf(at))+page(v, "/notificaciones"), "por notificado", "plazo", "fecha de notificación")

		w.ruleOf2037("opened,business-days:1")
		contains(t, "the notice", string(w.api("GET", at, "").want(200).Body),
			`"legal_date":{"date":"2037-03-25","basis":"business-days:1","rule":"opened,business-days:1","provisional":true}`, `"due":{"date":"2037-04-10","days":10,`)
		contains(t, "the page", page(v, pageOf(at)), "el miércoles 25 de marzo (fecha provisoria).", "cuando el municipio confirme")
		w.admin("POST", "/admin/calendar/2037/confirm", "").want(200)
		const words = "Te damos por notificado el miércoles 25 de marzo."
		shown := page(v, pageOf(at))
		contains(t, "the page", shown, words, "Tenés tiempo hasta el viernes 10 de abril.", "el lunes 23 de marzo (Día turístico)", "(Viernes Santo)", "Ordenanza &lt;1&gt;")
		lacks(t, "the page", shown, "provisoria", "Acusar recibo adelanta")
		beforeButton, _, _ := strings.Cut(shown, "Ver PDF")
		contains(t, "before the button", beforeButton, "Si lo abrís hoy, te damos por notificado hoy, viernes 20 de marzo. Tenés tiempo hasta el jueves 9 de abril.")
		inCase := get[struct{ Case struct{ ID string } }](w, at).Case.ID
		contains(t, "the case, which opens it too", page(v, "/expedientes/"+inCase), "Si lo abrís hoy, te damos por notificado hoy")
		contains(t, "the inbox", page(v, "/notificaciones"), words)
		lacks(t, "the inbox", page(v, "/notificaciones"), "Plazos por vencer")

		w.mandate(ana.ID, agent.ID, "read", "")
		theirs := w.signedIn(agent.ID)
		shown = string(theirs.follow(theirs.get(pageOf(at))).want(200).Body)
		contains(t, "the representative's page", shown, "Damos por notificado a quien representás el miércoles 25", "Hay tiempo hasta")
		lacks(t, "the representative's page", shown, "e damos", "Tenés tiempo")

		clerk := w.staff("Marta", "desk")
		contains(t, "the desk's page", page(clerk, inConsole), "miércoles 25 de marzo de 2037", "viernes 10 de abril de 2037")
		lacks(t, "the desk's page", page(clerk, inConsole), "/plazo", "/pruebas")
		contains(t, "the desk's list", page(clerk, "/admin/notificaciones"), "Notificación: 25/03/2037", "Vence: 10/04/2037")
		contains(t, "the CSV", string(w.admin("GET", "/admin/exports/notifications.csv", "").want(200).Body), ";25/03/2037;10/04/2037;No;")

		w.jumpTo("04-01 12:00")
		w.notify(gditest.Notice{Citizen: ana, Documents: make([]gditest.NoticeDocument, 21)})
		for _, inbox := range []string{"/notificaciones", "/notificaciones?q=nada"} {
			contains(t, inbox, page(w.signedIn(ana.ID), inbox), "Plazos por vencer", pageOf(at), "Tenés tiempo hasta el viernes 10 de abril.")
		}
		lacks(t, "another's inbox", page(w.signedIn(agent.ID), "/notificaciones"), "Plazos por vencer")
		w.jumpTo("04-10 23:50")
		contains(t, "on the last day", page(w.signedIn(ana.ID), pageOf(at)), "Te dimos por notificado el miércoles", "Tenés tiempo hasta hoy, viernes 10 de abril.")
		w.jumpTo("04-11 00:00")
		v = w.signedIn(ana.ID)
		contains(t, "after it", page(v, pageOf(at)), "El plazo venció el viernes 10 de abril.")
		lacks(t, "after it", page(v, pageOf(at))+page(v, "/notificaciones"), "adelanta", "Plazos por vencer")
	})
}

func TestTheLegalOfficeSetsOneNoticesTerm(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.jumpTo("03-20 15:00")
		w.ruleOf2037("business-days:1")
		id := path.Base(w.resolution(w.citizen()))
		term, form := "/admin/notifications/"+id+"/term", "/admin/notificaciones/"+id+"/plazo"
		for range 2 {
			contains(t, "the reply", string(w.admin("PUT", term, `{"days":"2","reason":" Urgencia  sanitaria"}`).want(200).Body), `"due":{"date":"2037-03-27","days":2`)
		}
		contains(t, "the refusal", string(w.admin("PUT", term, `{"days":366,"reason":" "}`).want(422).Body), "body.days", "body.reason")
		w.admin("PUT", "/admin/notifications/none/term", `{"days":1,"reason":"x"}`).want(404)
		w.staff("Marta", "desk").post(form, "days=3&reason=x").want(403)

		lawyer := w.staff("Julia", "legal")
		contains(t, "the form", string(lawyer.post(form, "days=tres&reason=Prórroga").want(422).Body), "número entero", `value="tres"`, "Prórroga")
		contains(t, "the page", string(lawyer.follow(lawyer.post(form, "days=+3+&reason=Prórroga")).Body), "lunes 30 de marzo de 2037", "fijado para esta notificación", id+"/pruebas")

		var set []string
		for _, e := range w.events("notification.term_set") {
			set = append(set, e.Data.Days+" by "+e.Data.ActorKind)
			lacks(t, "the event", fmt.Sprint(e), "Urgencia", "Prórroga")
		}
		equal(t, "events", set, []string{"2 by token", "3 by staff"})
		logged := decode[struct{ Items []struct{ Reason string } }](w.admin("GET", "/admin/audit?action=notification.set_term", "").want(200)).Items
		equal(t, "the audit log", logged, []struct{ Reason string }{{"Prórroga"}, {"Urgencia sanitaria"}})
	})
}

func TestBrowserLegalDatesOfANotice(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	w.jumpTo("03-20 15:00")
	w.ruleOf2037("opened,acknowledged,business-days:1")
	ana := w.citizen()
	id := path.Base(w.resolution(ana))
	w.admin("PUT", "/admin/notifications/"+id+"/term", `{"days":2,"reason":"Urgencia"}`).want(200)
	w.resolution(ana)

	b.open(w.signInLink(ana.ID, ""))
	b.press("Ingresar")
	b.sees("dates-inbox", "Plazos por vencer")
	b.open(w.url + "/notificaciones/" + id)
	b.sees("dates-notice", "Te damos por notificado el miércoles 25 de marzo", "Abrir el PDF adelanta", "Acusar recibo adelanta")
	b.staff(w, "Julia Ejemplo", "legal")
	b.open(w.url + "/admin/notificaciones")
	b.sees("dates-console-list", "Vence: 27/03/2037")
	b.open(w.url + "/admin/notificaciones/" + id)
	b.sees("dates-console-notice", "Fijar el plazo", "viernes 27 de marzo de 2037")
}
