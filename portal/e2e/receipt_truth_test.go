package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

func TestAReceiptNamesWhomGDINotified(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: "27281234566", FullName: "Marta Notificada"}})
		path := onlyNoticePath(w, n.Citizen)
		w.api("POST", path+"/acknowledge", "").want(http.StatusOK)
		w.api("PUT", "/citizens/27281234566", `{"full_name":"Otra Persona"}`).want(http.StatusOK)
		text := receiptText(t, w.api("GET", path+"/receipt", ""))
		contains(t, "the receipt", text, "Nombre Marta Notificada", "en nombre de Marta Notificada")
		lacks(t, "the receipt", text, "Otra Persona")
	})
}

func TestNothingIsSignedOverAChangedCallback(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	_, path := w.notice(gditest.Notice{Citizen: gditest.Citizen{FullName: "Marta Notificada"}})
	_, err := w.db.Exec(t.Context(), `UPDATE callbacks SET body = CAST(replace(CAST(body AS text), 'Marta', 'Mirta') AS blob)`)
	must(t, err)
	w.api("GET", path+"/receipt", "").want(http.StatusInternalServerError)
	w.api("GET", path+"/evidence", "").want(http.StatusInternalServerError)
	equal(t, "unread", get[noticeReply](w, path).Unread(), true)
	contains(t, "the log", w.logs.String(), "not the one whose hash is in the ledger")
}

func TestAReceiptTellsTheDatesAndEveryAct(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	// A Friday, before a weekend, a day that the town sets, and Holy Week.
	w.clock.Store(time.Date(2032, 3, 19, 15, 0, 0, 0, time.UTC).UnixMilli())
	w.admin("POST", "/admin/notice-rules", `{"rule":"acknowledged,business-days:1","source":"Ordenanza 1234/26, art. 8","from":"2026-01-01"}`).want(201)
	w.admin("PUT", "/admin/calendar/days/2032-03-22", `{"name":"Fiesta patronal","business":false}`).want(200)
	n, path := w.notice(gditest.Notice{Citizen: gditest.Citizen{
		CountryID: "30712345671", FullName: "Cooperativa de Provisión de Obras y Servicios Públicos, Vivienda y Consumo de Villa del Sol Limitada",
	}})
	id := path[strings.LastIndex(path, "/")+1:]
	w.admin("PUT", "/admin/notifications/"+id+"/term", `{"days":5,"reason":"Motivo interno"}`).want(200)
	representative, _ := w.notifiedCitizen("Rita Representante")
	w.mandate(n.Citizen.ID, representative.ID, "read", "")
	w.api("GET", path+"/pdf", "", "Portal-Actor", representative.ID).want(http.StatusFound)
	contains(t, "the first receipt", receiptText(t, w.api("GET", path+"/receipt", "")), "Ese día todavía no llegó")

	w.advance(5 * 24 * time.Hour)
	must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
	w.api("GET", path+"/pdf", "").want(http.StatusNotFound)
	w.staff("Diego Ventanilla", "desk").post("/admin/notificaciones/"+id+"/entrega", "note=Con+DNI")

	r := w.api("GET", path+"/receipt", "")
	text := receiptText(t, r)
	contains(t, "the receipt", text,
		"Fecha de notificación martes 23 de marzo de 2032 (fecha provisoria)", "el lunes 22 de marzo (Fiesta patronal)", "Norma Ordenanza 1234/26, art. 8",
		"Vencimiento del plazo lunes 5 de abril de 2032", "5 días hábiles, fijado para esta notificación",
		"Por Rita Representante, en representación de Cooperativa", "Credencial de ese sistema: PORTAL_API_TOKEN",
		"Entrega en persona 24/03/2032", "Por personal de la mesa de entradas", "Acceso interrumpido 24/03/2032", "no está disponible para la persona",
		"firma electrónica", "No es una firma digital")
	lacks(t, "the receipt", text, "Diego", "Con DNI", "Motivo interno")

	page := w.request("GET", w.checkURL(r), "").says(200, n.Documents[0].OfficialNumber, n.Case.Number, "martes 23 de marzo de 2032",
		"Entrega en persona", w.events(ledger.NoticeAvailable)[0].Data.CallbackSHA256)
	lacks(t, "the public page", string(page.Body), "Cooperativa", "Rita", "71234567", n.Citizen.ID, n.Documents[0].Name, n.Case.Reference, id)
	equal(t, "events in the package", packageOf(w.admin("GET", "/admin/notifications/"+id+"/evidence", "")).eventTypes(), []string{
		"rule.recorded", "calendar.changed", "notification.available", "document.archived", "notification.term_set",
		"notification.opened", "notification.withheld", "notification.handed_over",
	})
}
