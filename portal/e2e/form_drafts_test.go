package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

func pdfOfSize(size int) string {
	return "%PDF-1.7\n1 0 obj\n<< /Type /Pages /Count 1 >>\nendobj\n" + strings.Repeat(" ", size) + "\n%%EOF\n"
}

func TestUploadsAreJudgedOnTheirStepAndTheGoodOnesKept(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.publishForm("comercio", shopProcedure)
	first := w.signedIn(w.citizen().ID).startForm("comercio")
	page := first.answer("domicilio", "Mitre 120", "rubro", "taller").answer("potencia", "3")
	photo := chosenFile{"plano", "FOTO 1.JPG", smallPhoto(t, 1)}
	page = page.upload(
		chosenFile{"plano", "pesado.pdf", pdfOfSize(20 << 20)}, chosenFile{"plano", "nota.txt", "hola"}, photo, photo,
		chosenFile{"plano", "otro.pdf", pdfOfSize(1)}, chosenFile{"ajeno", "x.txt", "x"},
	).shows(422, "«pesado.pdf»", "más de 20 MB", "«nota.txt»", "«otro.pdf»", "un solo PDF", "FOTO 1.pdf")
	equal(t, "blobs", w.draftBlobs(), 1)
	seen := page.v.get(page.find(`href="([^"]*/archivos/[^"/]*)"`)[0]).want(200)
	equal(t, "the photo as it will be sent", seen.Header.Get("Content-Type")+" "+string(seen.Body[:4]), "application/pdf %PDF")

	var lists []chosenFile
	for i := range 11 {
		lists = append(lists, chosenFile{"motores", fmt.Sprint(i, ".txt"), fmt.Sprint("motor ", i)})
	}
	page = page.upload(lists...).shows(422, "«10.txt»", "hasta 10 archivos")
	equal(t, "blobs", w.draftBlobs(), 11)
	for _, remove := range page.find(`href="([^"]*/quitar)"`) {
		page.v.get(remove).says(200, "¿Quitar este archivo?")
		page.v.post(remove, "").says(200, "Archivos")
	}
	equal(t, "blobs", w.draftBlobs(), 0)

	large := chosenFile{"plano", "grande.pdf", pdfOfSize(13 << 20)}
	page.upload(chosenFile{"motores", "motores.txt", strings.Repeat("m", 13<<20)}, large).shows(422, "25 MB en total")
	// The list is no longer asked for, so it gives way.
	first.answer("domicilio", "Mitre 120", "rubro", "kiosco").upload(large).shows(200, "Revisá antes de enviar", "grande.pdf")
	equal(t, "blobs", w.draftBlobs(), 1)

	tooLong := strings.Repeat("a", 500<<10)
	first.answer("domicilio", "Otra calle", "notas", tooLong).shows(422, "en total", "Otra calle", tooLong)
}

func TestDraftsAreLimitedDiscardedExportedErasedAndExpire(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		v := w.signedIn(c.ID)
		draft := v.startForm("comercio").reviewOfKiosk().draft()
		for i := range 20 {
			w.publishForm(fmt.Sprint("nota-", i), `{"title":"Nota","published":true,"document_type_acronym":"PROV"}`)
			if page := v.startForm(fmt.Sprint("nota-", i)); i < 19 {
				page.want(200)
			} else {
				page.shows(409, "hasta 20 trámites sin enviar")
			}
		}
		v.get(draft+"/descartar").says(200, "¿Descartar este borrador?")
		v.post(draft+"/descartar", "").want(200)
		v.get(draft).says(404, "No encontramos este borrador")
		equal(t, "blobs after discarding", w.draftBlobs(), 0)

		v.startForm("comercio").reviewOfKiosk()
		exported := slices.Collect(maps.Values(unzipped(w.admin("GET", "/admin/citizens/"+c.ID+"/export", ""))))
		contains(t, "the export", strings.Join(exported, "\n"), "Mitre 120", smallPhoto(t, 1))
		w.erase(c.ID)
		lacks(t, "what is stored", w.everything(), "Mitre 120")
		equal(t, "blobs after the erasure", w.draftBlobs(), 0)

		draft = w.signedIn(c.ID).startForm("comercio").reviewOfKiosk().draft()
		w.advance(w.settings.Retention / 2)
		w.signedIn(c.ID).get(draft).says(200, "Mitre 120")
		w.advance(w.settings.Retention)
		w.signedIn(c.ID).get(draft).want(404)
		equal(t, "blobs after retention", w.draftBlobs(), 0)
	})
}

func TestAFormIsFilledInAndSentWhileGDIIsDown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.publishForm("comercio", shopProcedure)
	c := w.citizen()
	v := w.signedIn(c.ID)
	must(t, w.sim.SetOutage(gditest.Unavailable))
	w.advance(time.Hour)
	v.startForm("comercio").reviewOfKiosk().sendForm()
	must(t, w.sim.SetOutage(gditest.Up))
	w.advanceUntil(time.Minute, time.Hour, func() bool { return slices.Equal(w.heldByGDI(), shopAtGDI) })
}

func TestARefusedFilingIsCorrectedFromACopyAndARefusedPartReplaced(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		v := w.signedIn(c.ID)
		refuseNext := func() { must(t, w.sim.Inject(gditest.Fault{Route: "POST /documents", Status: 400, Text: "No"})) }
		correct := func(id string) formPage { return formPage{v.post("/tramites/"+id+"/corregir", "por="+v.own()), v} }
		refuseNext()
		refused := v.startForm("comercio").reviewOfKiosk().sendForm()
		equal(t, "what GDI holds", w.heldByGDI(), nil)

		review := correct(refused).shows(200, "Revisá antes de enviar", "Mitre 120", "plano.pdf")
		equal(t, "the draft of a second press", correct(refused).draft(), review.draft())
		w.sim.StallNextSignatures(1) // the part waits for it, and so meets the next refusal
		id := review.sendForm()
		w.settle()
		refuseNext()
		must(t, w.sim.Sign(w.sim.State().Documents[0].ID))
		w.settle()
		contains(t, "where Corregir now leads", v.send("POST", "/tramites/"+refused+"/corregir", "por="+v.own()).Header.Get("Location"), id)
		correct(id).shows(409, "no se puede corregir")

		part := get[struct{ Parts []struct{ ID string } }](w, "/citizens/"+c.ID+"/filings/"+id).Parts[0].ID
		page := correct(part).shows(200, "reemplazo de «Plano del local»").upload().shows(422, "Subí un archivo")
		page.upload(chosenFile{"plano", "nuevo.jpg", smallPhoto(t, 5)}).sendForm()
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
	})
}

// own returns the portal's ID of whoever is signed in.
func (v visitor) own() string {
	return v.get("/tramites/iniciar/comercio").find(`name="por" value="([^"]*)"`)[0]
}
