package e2e

import (
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// mailAt moves the clock to a local time, and returns what citizens were mailed by a little
// after it: each message's address and headline, sorted, and all their bodies.
func (w mailWorld) mailAt(local string) (heads []string, bodies string) {
	w.t.Helper()
	before := len(w.smtp.Taken())
	w.jumpTo(local)
	w.advance(alertGathering)
	for _, m := range w.smtp.Taken()[before:] {
		if headline, _, _ := strings.Cut(m.Subject, " - "); m.To != operatorEmail {
			heads, bodies = append(heads, m.To+" "+headline), bodies+m.Body
		}
	}
	slices.Sort(heads)
	return heads, bodies
}

func (w mailWorld) wantMailAt(local string, want ...string) (bodies string) {
	w.t.Helper()
	heads, bodies := w.mailAt(local)
	equal(w.t, "mail at "+local, heads, want)
	return bodies
}

func TestEachReminderIsMailedOnce(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		w.jumpTo("03-20 15:00")
		w.ruleOf2037("opened,business-days:3")
		w.admin("POST", "/admin/calendar/2037/confirm", "").want(200)
		ana, bea, agent := w.reachable("ana@example.org"), w.reachable("bea@example.org"), w.reachable("agent@example.org")
		w.mandate(ana.CountryID, agent.CountryID, "read", "")
		at, opened := w.resolution(ana), w.resolution(bea)
		_, bodies := w.mailAt("03-20 15:10")
		contains(t, "the alerts", bodies, "Te damos por notificado el viernes 27 de marzo. Tenés tiempo hasta el martes 14 de abril.",
			"Damos por notificado a quien representás el viernes 27", "puede adelantar")
		w.signedIn(bea.ID).get(pageOf(opened) + "/pdf").want(200)

		w.wantMailAt("03-25 10:00")
		w.wantMailAt("03-26 08:50")
		bodies = w.wantMailAt("03-26 09:00", "agent@example.org Hay una notificación sin abrir", "ana@example.org Hay una notificación sin abrir")
		contains(t, "the reminders", bodies, "Te damos por notificado el viernes 27 de marzo.", "Para "+ana.FullName+": Damos", w.url+pageOf(at))
		lacks(t, "the reminders", bodies, "clausura", "RESO")

		w.admin("PUT", "/admin/calendar/days/2037-03-27", `{"name":"Asueto","business":false}`).want(200)
		w.shutDown()
		w.startUp()
		w.wantMailAt("03-26 12:00")
		w.wantMailAt("03-27 12:00")

		// Bea's term ends on 10 April, and Ana's on the 15th.
		w.wantMailAt("04-07 12:00")
		w.wantMailAt("04-08 20:00")
		contains(t, "the reminder", w.wantMailAt("04-09 09:00", "bea@example.org Hay un plazo por vencer"), "Tenés tiempo hasta el viernes 10 de abril.")
		w.wantMailAt("04-10 09:00")
		w.wantMailAt("04-13 09:00", "agent@example.org Hay un plazo por vencer", "ana@example.org Hay un plazo por vencer")
		w.admin("PUT", "/admin/notifications/"+path.Base(at)+"/term", `{"days":12,"reason":"Prórroga"}`).want(200)
		w.wantMailAt("04-16 09:00")
	})
}

func TestNeitherANewRuleNorTurningMailOnSendsReminders(t *testing.T) {
	for _, cause := range []string{"rule", "mail"} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			w := newMailWorld(t, dbtest.SQLite(t))
			restartWithMail := func(url, from, operator string) {
				w.shutDown()
				w.settings.SMTPURL, w.settings.SMTPFrom, w.settings.OperatorEmail = url, from, operator
				w.startUp()
				w.settle()
			}
			on := w.settings
			w.jumpTo("03-20 15:00")
			w.resolution(w.reachable("ana@example.org"))
			w.advance(time.Hour)
			if cause == "mail" {
				w.ruleOf2037("business-days:3")
				restartWithMail("", "", "")
			}
			w.jumpTo("03-26 08:00")
			if cause == "mail" {
				restartWithMail(on.SMTPURL, on.SMTPFrom, on.OperatorEmail)
			} else {
				w.ruleOf2037("business-days:3")
			}
			w.wantMailAt("03-26 09:00")
			w.wantMailAt("04-10 09:00", "ana@example.org Hay un plazo por vencer")
		})
	}
}

func TestAWithheldNoticeKeepsItsDatesAndGetsNoReminder(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	w.jumpTo("03-20 15:00")
	w.ruleOf2037("business-days:3")
	ana := w.reachable("ana@example.org")
	at := w.resolution(ana)
	w.advance(time.Hour)
	must(t, w.sim.RevokeShare(get[struct{ Case struct{ ID string } }](w.world, at).Case.ID, ana.ID))
	w.api("GET", at+"/pdf", "").want(404)

	const unread = "no se pudo leer"
	contains(t, "the page", string(w.signedIn(ana.ID).get(pageOf(at)).Body), unread, "viernes 27 de marzo")
	contains(t, "the desk's", string(w.staff("Marta", "desk").get("/admin/notificaciones/"+path.Base(at)).Body), unread, "viernes 27 de marzo")
	w.wantMailAt("03-26 09:00")
	w.wantMailAt("04-10 09:00")
}

func TestAReminderThatWaitedIsCheckedAgainAsItIsSent(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	w.jumpTo("03-20 15:00")
	w.ruleOf2037("business-days:3")
	ana, agent := w.reachable("ana@example.org"), w.reachable("agent@example.org")
	m := w.mandate(ana.CountryID, agent.CountryID, "read", "")
	at := w.resolution(ana)
	w.advance(time.Hour)

	w.jumpTo("03-26 09:00")
	w.signedIn(ana.ID).get(pageOf(at) + "/pdf").want(200)
	w.wantMailAt("03-26 09:01")

	w.jumpTo("04-10 09:00")
	w.api("DELETE", "/citizens/"+ana.ID+"/mandates/"+m.ID, "")
	w.wantMailAt("04-10 09:01", "ana@example.org Hay un plazo por vencer")
}

func TestAnAnsweredTermIsNeitherDueSoonNorReminded(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	w.jumpTo("03-20 15:00")
	w.ruleOf2037("business-days:1")
	ana := w.reachable("ana@example.org")
	answered, waiting := w.resolution(ana), w.resolution(ana)
	w.file(ana.ID, `{"document_type_acronym":"PROV","reference":"Descargo","in_reply_to":"`+path.Base(answered)+`"}`)
	w.mailAt("03-21 12:00")

	mailed := w.wantMailAt("04-08 09:00", "ana@example.org Hay un plazo por vencer")
	dueSoon := string(w.signedIn(ana.ID).get("/notificaciones?q=nada").Body)
	for what, text := range map[string]string{"the reminder": mailed, "the inbox": dueSoon} {
		contains(t, what, text, pageOf(waiting))
		lacks(t, what, text, pageOf(answered))
	}
}
