package e2e

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func TestAnEndpointsErrorsStandBesideTheirFields(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.operator().post("/admin/destinos", "url=sin+esquema&event_types=filing.signed").says(422,
		`id="url-error"`, `aria-describedby="url-error" type="url" value="sin esquema"`, `value="filing.signed" checked`, `<details class="fold" open>`)
}

func TestBrowserRefusedEndpointAndDecision(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	w.inject(gditest.Fault{Route: postCases, Status: 504, HTML: true})
	f := w.file(w.citizen().ID, newCaseFiling)
	f.reaches("signed needs_attention case_uncertain")
	b.staff(w, "Omar Operador", "operator")

	b.press("Destinos")
	b.unfold("Agregar un destino")
	b.fill("URL", "http://ejemplo.invalid/eventos")
	b.press("Agregar")
	b.sees("endpoint-refused", "Revisá estos datos", "tiene que ser https")

	const adopt = "Usar un expediente existente"
	b.open(w.url + "/admin/tramites/" + f.id)
	b.unfold(adopt)
	b.fill("Número de expediente", "EE-9")
	b.keys("\tLo busqué")
	b.press(adopt)
	b.sees("decision-refused", "Revisá estos datos", "un expediente que GDI comparta")
}
