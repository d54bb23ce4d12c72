package e2e

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func (w *world) withheldAt(path string) *time.Time {
	w.t.Helper()
	return get[struct {
		At *time.Time `json:"withheld_at"`
	}](w, path).At
}

func (w *world) setEstado(c gditest.Citizen, blocked bool) {
	w.t.Helper()
	if c.Estado = gditest.Validado; blocked {
		c.Estado = gditest.Bloqueado
	}
	_, err := w.sim.AddCitizen(c)
	must(w.t, err)
}

func TestARefusedCaseWithholdsAllItsCopies(t *testing.T) {
	test := func(t *testing.T, w *world) {
		for _, route := range []string{"link", "case", "list"} {
			n, first := w.notice(gditest.Notice{Citizen: w.citizen()})
			second, secondPath := w.notice(gditest.Notice{Citizen: n.Citizen, Case: n.Case})
			_, otherCase := w.notice(gditest.Notice{Citizen: n.Citizen})
			_, neighbour := w.notice(gditest.Notice{Citizen: w.citizen(), Case: n.Case, Documents: second.Documents})
			w.api("GET", secondPath+"/pdf", "").want(302) // a link that is still good must go too

			must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
			cases := "/citizens/" + n.Citizen.CountryID + "/cases"
			w.api("GET", map[string]string{"link": first + "/pdf", "case": cases + "/" + n.Case.ID, "list": cases}[route], "")
			must(t, w.sim.SetOutage(gditest.Unavailable))
			for path, want := range map[string]int{first: 404, secondPath: 404, otherCase: 200, neighbour: 200} {
				equal(t, "status, heard by "+route, w.api("GET", path+"/pdf", "").Status, want)
				equal(t, "withheld, heard by "+route, w.withheldAt(path) != nil, want == 404)
			}
			must(t, w.sim.SetOutage(gditest.Up))
			w.api("GET", otherCase+"/pdf", "").want(302)
		}
	}
	t.Run("new", func(t *testing.T) { onBoth(t, test, withArchive) })
	t.Run("old", func(t *testing.T) {
		t.Parallel()
		test(t, newWorld(t, dbtest.SQLite(t), withArchive, withOldGDI))
	})
}

func TestARefusedDocumentWithholdsNoOtherOnceGDIHasSaidSo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	n, unlinked := w.notice(gditest.Notice{})
	_, kept := w.notice(gditest.Notice{Citizen: n.Citizen, Case: n.Case})
	must(t, w.sim.UnlinkDocument(n.Case.ID, n.Documents[0].ID))
	whileDown := func(want ...int) {
		t.Helper()
		must(t, w.sim.SetOutage(gditest.Unavailable))
		equal(t, "statuses", []int{w.api("GET", unlinked+"/pdf", "").Status, w.api("GET", kept+"/pdf", "").Status}, want)
		must(t, w.sim.SetOutage(gditest.Up))
	}

	// GDI fails before it can say whether the rest of the case is still shared.
	w.inject(gditest.Fault{Route: "GET /cases/{id}", Status: 503, Count: gditest.Unlimited})
	w.api("GET", unlinked+"/pdf", "").want(404)
	w.sim.ClearFaults()
	whileDown(404, 404)

	w.api("GET", unlinked+"/pdf", "").want(404)
	whileDown(404, 200)
	equal(t, "events", []int{len(w.events("notification.withheld")), len(w.events("notification.restored"))}, []int{1, 0})
}

func TestAWithheldNoticeIsNotNewUntilGDIGivesItAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{})
		v := w.signedIn(n.Citizen.ID)
		must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
		refused := w.now()
		for range 2 {
			v.get(pageOf(path)+"/pdf").says(404, "ya no lo comparta con vos")
			w.advance(90 * time.Minute)
			v = w.signedIn(n.Citizen.ID)
		}
		lacks(t, "the inbox", string(v.get("/notificaciones").says(200, "No tenés notificaciones nuevas", "No disponible").Body), ">Nueva<")
		lacks(t, "the notice", string(v.get(pageOf(path)).says(200, "dejó de compartir").Body), "Acusar recibo")
		equal(t, "withheld_at", w.withheldAt(path), &refused)
		equal(t, "unread", w.unread(n.Citizen.ID), 0)

		must(t, w.sim.RestoreShare(n.Case.ID, n.Citizen.ID))
		w.advance(4 * time.Hour) // nobody clicks
		v = w.signedIn(n.Citizen.ID)
		v.get("/notificaciones").says(200, "Tenés 1 notificación nueva")
		equal(t, "events", []int{len(w.events("notification.withheld")), len(w.events("notification.restored"))}, []int{1, 1})
	})
}

func TestABlockedCitizenIsToldSoAndGetsNoCopy(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, path := w.notice(gditest.Notice{Citizen: w.citizen()})
		_, other := w.notice(gditest.Notice{Citizen: n.Citizen})
		signed := "/documentos/" + *w.file(n.Citizen.ID, plainFiling).reaches("signed").DocumentID
		v := w.signedIn(n.Citizen.ID)
		w.setEstado(n.Citizen, true)
		v.get(pageOf(path)+"/pdf").says(403, "suspendió el acceso")
		must(t, w.sim.SetOutage(gditest.Unavailable))
		for _, page := range []string{pageOf(other), signed} {
			v.get(page+"/pdf").says(403, "suspendió el acceso")
		}
		v.get(pageOf(other)).says(200, "suspendió el acceso")
		contains(t, "the API's reason", string(w.api("GET", other+"/pdf", "").want(404).Body), "blocked")

		must(t, w.sim.SetOutage(gditest.Up))
		w.setEstado(n.Citizen, false)
		v.get(pageOf(path) + "/pdf").want(200)
		equal(t, "the other is new again", w.unread(n.Citizen.ID), 1)
	}, withArchive)
}
