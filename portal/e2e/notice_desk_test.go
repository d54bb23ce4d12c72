package e2e

import (
	"encoding/csv"
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// auditedTimes counts the audit log's rows of one action.
func (w *world) auditedTimes(action string) (n int) {
	w.t.Helper()
	must(w.t, w.db.Get(w.t.Context(), &n, `SELECT count(*) FROM audit_log WHERE action = $1`, action))
	return n
}

func TestTheTownsCopyOutlastsTheShareAndOpensNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, own := w.notice(gditest.Notice{})
		town := "/admin/notifications/" + path.Base(own) + "/pdf"
		must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
		w.api("GET", own+"/pdf", "").want(404)
		w.wantPDF(w.admin("GET", town, ""), 200, n.Documents[0].ID)
		equal(t, "opened_at", get[noticeReply](w, own).OpenedAt, nil)
		equal(t, "audit rows", w.auditedTimes("notification.town_copy"), 1)
		w.api("GET", town, "").want(401)
		w.admin("GET", "/admin/notifications/nothing/pdf", "").want(404)
	}, withArchive)
}

func TestWithNoCopyTheTownsPDFComesFromGDI(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	n, own := w.notice(gditest.Notice{})
	town := "/admin/notifications/" + path.Base(own) + "/pdf"
	w.wantPDF(w.admin("GET", town, ""), 200, n.Documents[0].ID)
	equal(t, "opened_at", get[noticeReply](w, own).OpenedAt, nil)

	must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
	w.advance(10 * time.Minute)
	contains(t, "the refusal", string(w.admin("GET", town, "").want(404).Body), "problem:no-town-copy")
}

func TestOnlyTheFirstHandOverCounts(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, own := w.notice(gditest.Notice{})
		_, other := w.notice(gditest.Notice{})
		route := "/admin/notifications/" + path.Base(own) + "/hand-over"
		contains(t, "the refusal", string(w.admin("POST", route, `{"note":"`+strings.Repeat("ñ", 501)+`"}`).want(422).Body), "body.note")

		first := w.now()
		for _, note := range []string{` Retiró con\nDNI `, "Otra vez"} {
			reply := w.admin("POST", route, `{"note":"`+note+`"}`).want(200)
			equal(t, "handed_over_at", decode[noticeReply](reply).HandedOverAt, &first)
			contains(t, "the reply", string(reply.Body), `"hand_over_note":"Retiró con DNI"`)
			w.advance(time.Minute)
		}
		events := w.events("notification.handed_over")
		equal(t, "events and audit rows", []int{len(events), w.auditedTimes("notification.hand_over")}, []int{1, 1})
		equal(t, "the event's actor", events[0].Data.ActorKind, "token")
		lacks(t, "the citizen's notice", string(w.api("GET", own, "").want(200).Body), "Retiró", "Administración")
		w.signedIn(n.Citizen.ID).get("/notificaciones/"+path.Base(own)).says(200, "Entrega en persona")
		contains(t, "the receipt", receiptText(t, w.admin("GET", "/admin/notifications/"+path.Base(own)+"/receipt", "")), "Entrega en persona")

		w.admin("POST", "/admin/notifications/"+path.Base(other)+"/hand-over", "").want(200) // it needs no body
	})
}

func TestTheDeskHandsOverWhatNobodyOpened(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var paths []string
		for _, name := range []string{"Vieja", "Abierta", "Acusada", "Mediana"} {
			_, own := w.notice(sampleNotice(w.citizen(), "Obra", name))
			paths = append(paths, own)
			w.advance(time.Hour)
		}
		w.api("GET", paths[1]+"/pdf", "").want(302)
		w.api("POST", paths[2]+"/acknowledge", "").want(200)
		w.advance(5 * 24 * time.Hour)
		w.notify(sampleNotice(w.citizen(), "Obra", "Nueva"))

		clerk, lawyer := w.staff("Marta Mesa", "desk"), w.staff("Luis Legal", "legal")
		listed := func(query string) []string {
			return clerk.get("/admin/notificaciones" + query).want(200).find(`<td><a [^>]+><strong class="clamp">(.*?)</strong>`)
		}
		equal(t, "after five days", listed("/pendientes"), []string{"Vieja", "Mediana"})
		equal(t, "with an acknowledgement", listed("?estado=con-acuse"), []string{"Acusada"})
		equal(t, "since yesterday", listed("?since="+w.now().AddDate(0, 0, -1).Format("2/1/06")), []string{"Nueva"})
		clerk.get("/admin/notificaciones?since=31/2/2026").says(422, `value="31/2/2026"`, "una fecha que exista")
		clerk.get("/admin/notificaciones/pendientes?dias=x").says(422, "un número entero")

		page := "/admin/notificaciones/" + path.Base(paths[0])
		lacks(t, "the legal office's page", string(lawyer.get(page).says(200, "Imprimir la copia").Body), "Registrar la entrega")
		lawyer.post(page+"/entrega", "note=").want(403)
		w.operator().get(page).want(403)
		long := strings.Repeat("a", 501)
		clerk.post(page+"/entrega", "note="+long).says(422, "muy larga", long)
		for range 2 {
			clerk.post(page+"/entrega", "once=1&note="+url.QueryEscape(markup)).says(200, "Entregada en persona", "Marta Mesa", "Nota: <script>")
		}
		clerk.post(page+"/entrega", "once=2&note=Tarde").says(409, "ya estaba registrada", "«Tarde»")
		equal(t, "once handed over", listed("/pendientes"), []string{"Mediana"})

		clerk.get("/admin/notificaciones/planilla").want(403)
		file := lawyer.get(lawyer.get("/admin/notificaciones/pendientes").find(`href="([^"]+/planilla[^"]*)"`)[0])
		rows := csvRows(file)
		equal(t, "the file of the list in view", []any{len(rows), rows[1][5]}, []any{2, "Mediana"})
	})
}

func csvRows(r response) [][]string {
	r.t.Helper()
	reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(r.want(200).Body), "\ufeff")))
	reader.Comma = ';'
	rows, err := reader.ReadAll()
	must(r.t, err)
	return rows
}

func TestAnExportHasEveryNoticeOnceAndOneAuditRow(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const many = 520 // more than one batch
		c, err := w.sim.AddCitizen(gditest.Citizen{FullName: "=Muñoz; Inés", CountryID: "27123456780"})
		must(t, err)
		var documents []string
		for i := range many {
			documents = append(documents, fmt.Sprint("Cédula ", i))
		}
		w.notify(sampleNotice(c, "Obra", documents...))
		w.notify(gditest.Notice{Citizen: w.citizen()})
		zone, err := time.LoadLocation(w.settings.Timezone)
		must(t, err)
		now := w.now().In(zone)

		for i, order := range []string{"newest", "oldest"} {
			rows := csvRows(w.admin("GET", "/admin/exports/notifications.csv?citizen=27-12345678-0&order="+order+"&until="+now.Format("02/01/2006"), ""))[1:]
			distinct := map[string]bool{}
			for _, row := range rows {
				distinct[row[5]] = true
			}
			equal(t, "rows, documents and audit rows", []int{len(rows), len(distinct), w.auditedTimes("notification.export")}, []int{many, many, i + 1})
			equal(t, "who and when", []string{rows[0][0], rows[0][1], rows[0][6]}, []string{"'=Muñoz; Inés", "27-12345678-0", now.Format("02/01/2006 15:04:05")})
		}
		for query, want := range map[string]int{
			"acknowledged=true": 0,
			"until=" + now.AddDate(0, 0, -1).Format(time.DateOnly):        0,
			"until=" + now.Format(time.RFC3339Nano):                       0,
			"until=" + now.Add(time.Microsecond).Format(time.RFC3339Nano): many + 1,
		} {
			equal(t, query, len(csvRows(w.admin("GET", "/admin/exports/notifications.csv?"+query, "")))-1, want)
		}
		contains(t, "the refusal", string(w.admin("GET", "/admin/exports/notifications.csv?until=ayer", "").want(422).Body), "query.until")
	})
}

func TestBrowserDeskFindsWhomToNotifyOnPaper(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.notify(sampleNotice(w.citizen(), "Permiso de obra en Av. Belgrano 450", "Intimación a regularizar la obra", "Resolución"))
	_, opened := w.notice(sampleNotice(w.citizen(), "Habilitación de un kiosco", "Disposición"))
	w.api("GET", opened+"/pdf", "").want(302)
	w.advance(6 * 24 * time.Hour)

	b := newChromium(t)
	b.staff(w, "Marta Mesa", "desk", "legal")
	b.open(w.url + "/admin/notificaciones?since=31/2/2026")
	b.sees("desk-notices-refused", "una fecha que exista")
	b.open(w.url + "/admin/notificaciones")
	b.sees("desk-notices", "Disposición", "Descargar esta lista")
	b.press("Ver a quiénes notificar en papel")
	b.sees("desk-paper", "6 días")
	b.press("Intimación a regularizar la obra")
	b.sees("desk-notice", "Nadie la abrió")
	b.fill("Nota", "Retiró la titular, con DNI.")
	b.press("Registrar la entrega")
	b.sees("desk-notice-handed-over", "Entregada en persona", "Retiró la titular")
}
