package e2e

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

type auditItem struct {
	At         time.Time
	Actor      struct{ Kind, ID, Name, Role string }
	Via        string
	Action     string
	CitizenID  string `json:"citizen_id"`
	Target     string
	TargetName string `json:"target_name"`
	Reason     string
	Fields     []string
}

func (w *world) searchAudit(query ...string) []auditItem {
	w.t.Helper()
	values := url.Values{}
	for pair := range slices.Chunk(query, 2) {
		values.Set(pair[0], pair[1])
	}
	return decode[struct{ Items []auditItem }](w.admin("GET", "/admin/audit?"+values.Encode(), "").want(200)).Items
}

// watchedCitizen is Inés, whose notice a clerk, a token and her accountant have had to do with.
type watchedCitizen struct {
	ines, accountant gditest.Citizen
	noticeID         string
	clerk            member
}

func (w *world) watchedCitizen() (s watchedCitizen) {
	w.t.Helper()
	// Ten in the morning in Argentina, so that all of it happens on one day.
	w.advance(w.now().Truncate(24 * time.Hour).Add(37 * time.Hour).Sub(w.now()))
	add := func(name string) gditest.Citizen {
		c, err := w.sim.AddCitizen(gditest.Citizen{FullName: name})
		must(w.t, err)
		w.notify(sampleNotice(c, "Habilitación", "Resolución para "+name))
		w.api("PUT", "/citizens/"+c.ID, `{"full_name":"`+name+`"}`).want(200)
		return c
	}
	s.ines, s.accountant = add("Inés Ejemplo"), add("Raúl Ejemplo")
	hers := "/citizens/" + s.ines.ID
	s.noticeID = items[struct{ ID string }](w, hers+"/notifications")[0].ID

	report := w.token("Informe nocturno", "read")
	for range 3 {
		w.api("GET", hers+"/notifications/"+s.noticeID, "", report...).want(200)
		w.clock.Add(time.Minute.Milliseconds())
	}
	s.clerk = w.member("Mónica Núñez", "desk")
	s.clerk.get("/admin/notificaciones/" + s.ines.ID + "/" + s.noticeID + "/constancia").want(200)
	w.admin("POST", "/admin"+hers+"/mandates", `{"representative":"`+s.accountant.CountryID+`","scopes":["acknowledge"],"basis":"Poder reservado 12"}`).want(201)
	w.api("POST", hers+"/notifications/"+s.noticeID+"/acknowledge", "", "Portal-Actor", s.accountant.ID).want(200)
	return s
}

func TestTheAuditLogIsSearchedAsPeopleTypeIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.watchedCitizen()
		actions := func(query ...string) (names []string) {
			for _, item := range w.searchAudit(query...) {
				names = append(names, item.Action)
			}
			return names
		}
		cuil := s.ines.CountryID
		for _, who := range []string{s.ines.ID, " " + cuil[:2] + "-" + cuil[2:10] + "-" + cuil[10:]} {
			equal(t, who, actions("citizen", who, "actor", "informe"), slices.Repeat([]string{"notification.view"}, 3))
		}
		for _, who := range []string{s.clerk.id, "NUNEZ moni"} {
			equal(t, who, actions("actor", who), []string{"notification.receipt", "staff.enrol"})
		}
		equal(t, "by a representative's CUIL", actions("actor", s.accountant.CountryID), []string{"notification.acknowledge"})
		equal(t, "by nobody", actions("actor", "nadie"), nil)
		equal(t, "of nobody", actions("citizen", w.citizen().ID), nil)

		today, yesterday := w.now().Format("2/1/2006"), w.now().AddDate(0, 0, -1).Format(time.DateOnly)
		equal(t, "until yesterday", actions("until", yesterday), nil)
		found := w.searchAudit("action", "Notification.Acknowledge", "since", today, "until", today)
		equal(t, "found", len(found), 1)
		got := found[0]
		equal(t, "the row", []string{got.Actor.Kind, got.Actor.Name, got.Via, got.Target}, []string{"representative", "Raúl Ejemplo", "PORTAL_API_TOKEN", s.noticeID})
		contains(t, "its target", got.TargetName, "Resolución para Inés")
		equal(t, "the reason", w.searchAudit("citizen", got.CitizenID, "action", "mandate.grant")[0].Reason, "Poder reservado 12")
		equal(t, "the last search", w.searchAudit("action", "audit.search")[0].Target, "citizen="+got.CitizenID+" action=mandate.grant")
		w.api("PUT", "/citizens/"+s.ines.ID, `{"email":"ines@example.org"}`).want(200)
		equal(t, "the fields", w.searchAudit("citizen", cuil)[0].Fields, []string{"email"})

		refusal := w.admin("GET", "/admin/audit?citizen=ines&action=mirar&since=31/2/2026", "").want(422)
		contains(t, "the refusal", string(refusal.Body), "citizen", "must be one of", "must be a day")
		w.api("GET", "/admin/audit", "").want(401)
		contains(t, "the CSV", string(w.admin("GET", "/admin/exports/audit.csv?actor=raul", "").want(200).Body), ";Raúl Ejemplo;Representante;token PORTAL_API_TOKEN;Acusó recibo;Inés Ejemplo;")
	})
}

func TestTheConsoleSearchesTheAuditLog(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s := w.watchedCitizen()
	for _, path := range []string{"/admin/auditoria?citizen=ejemplo", "/admin/auditoria/auditoria.csv"} {
		s.clerk.get(path).want(403)
	}
	lawyer := w.staff("Laura Legal", "legal")
	several := lawyer.get("/admin/auditoria?citizen=ejemplo").says(200, "¿A quién buscás?", "Inés Ejemplo", "Raúl Ejemplo")
	page := lawyer.get(several.find(`href="([^"]+)">Inés`)[0]).says(200, "Mónica Núñez", "Informe nocturno", "Resolución para Inés", "Motivo: Poder reservado 12")
	lacks(t, "her entries", string(page.Body), "Resolución para Raúl")
	csv := string(lawyer.get(page.find(`href="([^"]+\.csv[^"]*)"`)[0]).want(200).Body)
	equal(t, "her looks in the CSV", strings.Count(csv, ";Informe nocturno;"), 3)
	equal(t, "searches recorded", len(w.searchAudit("actor", "laura", "action", "audit.search")), 3)

	lawyer.get("/admin/auditoria?action=token.create").says(200, "Informe nocturno")
	lawyer.get("/admin/auditoria?action=staff.invite").says(200, "Mónica Núñez")
	lawyer.get("/admin/auditoria?citizen=nadie").says(200, "No encontramos a esa persona")
	lawyer.get("/admin/auditoria?citizen=ines&since=ayer").says(422, `id="since-error"`, `value="ayer"`, `value="ines"`)
}

func TestACitizenSeesWhoLookedButNoClerksNameOrReason(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		s := w.watchedCitizen()
		page := w.signedIn(s.ines.ID).get("/cuenta/actividad").says(200,
			"Alguien de la mesa de entradas descargó la constancia", "Raúl Ejemplo, como tu representante, acusó recibo",
			"El sistema municipal «Informe nocturno» vio los datos de una notificación", "3 veces, entre las 10:00 y las 10:02",
			"El sitio del municipio pidió un enlace", `href="/notificaciones/`+s.noticeID+`">Resolución para Inés`)
		lacks(t, "her activity", string(page.Body), "Mónica", s.clerk.id, "Poder reservado", "Resolución para Raúl")
		lacks(t, "his activity", string(w.signedIn(s.accountant.ID).get("/cuenta/actividad").want(200).Body), "Inés", "Informe nocturno")
	})
}

func TestActivityDoesNotTellWhoseACUILIs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s, nosy := w.watchedCitizen(), w.citizen()
	w.api("POST", "/citizens/"+nosy.ID+"/mandates", `{"representative":"`+s.ines.CountryID+`","scopes":["read"]}`).want(201)
	lacks(t, "the activity", string(w.signedIn(nosy.ID).get("/cuenta/actividad").says(200, s.ines.CountryID[2:10]).Body), "Inés")
}

func TestActivityPagesLoseNoLook(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	c, report := w.citizen(), w.token("Informe nocturno", "read")
	w.notify(sampleNotice(c, "Poda", "Informe"))
	const days = 23
	w.advance(w.now().Truncate(24 * time.Hour).Add(37 * time.Hour).Sub(w.now()))
	for range days {
		for range 2 {
			w.api("GET", "/citizens/"+c.ID+"/notifications", "", report...).want(200)
		}
		w.clock.Add((24 * time.Hour).Milliseconds())
	}
	v, lines := w.signedIn(c.ID), 0
	for next := []string{"/cuenta/actividad"}; next != nil; {
		page := v.get(next[0]).want(200)
		lines += len(page.find(`(2 veces), a las 10:00`))
		next = page.find(`rel="next" href="([^"]+)"`)
	}
	equal(t, "days with two looks", lines, days)
}

func TestBrowserAuditAndActivity(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	s := w.watchedCitizen()
	b.staff(w, "Laura Legal", "legal")
	b.press("Auditoría")
	b.fill("Persona\n", "ines")
	b.press("Buscar")
	b.sees("audit", "Inés Ejemplo\nCUIL", "Mónica Núñez", "Acusó recibo")
	b.fill("Desde", "ayer")
	b.press("Buscar")
	b.sees("audit-refused", "Escribí una fecha")

	b.open(w.signInLink(s.ines.ID, ""))
	b.press("Ingresar")
	b.open(w.url + "/cuenta/actividad")
	b.sees("activity", "mesa de entradas", "3 veces")
	b.press("Resolución para Inés")
	contains(t, "the notice", b.text(), "Disponible desde")
}

func TestActivityIsOnesOwnWhileActingForAClient(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	s := w.watchedCitizen()
	w.file(s.accountant.ID, plainFiling)
	v := w.signedIn(s.accountant.ID)
	v.get("/cuenta/actividad").says(200, "presentó un trámite en tu nombre", `<p><a href="/tramites">`)
	v.post("/representados/elegir", "por="+v.get("/representados").find(`name="por" value="([^"]+)"`)[1]).says(200, "Resolución para Inés")
	page := v.get("/cuenta/actividad").says(200, "presentó un trámite en tu nombre")
	lacks(t, "his activity", string(page.Body), "Informe nocturno", "Resolución para Inés", `<p><a href="/tramites">`)
}
