package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// choosePhoto does what the system's file picker would.
func (b *chromium) choosePhoto(label, name string, n int) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	must(b.t, os.WriteFile(path, []byte(smallPhoto(b.t, n)), 0o600))
	b.tabTo(label)
	must(b.t, chromedp.Do(b.ctx, chromedp.SetUploadFiles("input[type=file]", []string{path})))
}

func TestBrowserStaffPublishAProcedureAndACitizenFilesItFromTwoBrowsers(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	c := w.citizen()
	editor := w.url + "/admin/formularios/editar/informar-un-pago"
	b.staff(w, "Ada Ejemplo", "admin")
	b.press("Formularios")
	b.press("Crear un formulario")
	b.fill("Nombre del trámite", "Informar un pago")
	b.fill("Tipo de documento", "Constancia")
	b.fill("Expediente", "Reclamo")
	b.press("Crear el formulario")
	b.press("Agregar un paso")
	b.fill("Título", "Las cuotas")
	b.fill("Cuándo se pide", "Solo si")
	b.press("Guardar")
	b.open(editor + "/campo?campo=cuotas")
	b.fill("Paso en el que", "2")
	b.press("Guardar")
	b.press("Pedir un archivo")
	b.fill("Qué se pide", "Foto del comprobante")
	b.fill("Cómo llega", "Aparte, como Informe")
	b.press("Guardar")
	b.open(editor)
	b.press("Publicar")

	enter := func(b *chromium, next string) {
		b.open(w.signInLink(c.ID, `{"next":"`+next+`"}`))
		b.load(chromedp.Click("main button"))
	}
	enter(b, "/tramites/iniciar/informar-un-pago")
	w.settle()
	b.press("Iniciar el trámite")
	b.sees("form-step", "Paso 1")
	b.fill("Monto", "1.234")
	b.fill("Fecha de pago", "3/4/2026")
	b.fill("Efectivo", " ")
	b.press("Continuar")
	b.sees("form-errors", "Completá «Titular».", "1,234")
	b.fill("Titular", "Ana Ejemplo")
	b.fill("Monto", "1.234,50") // Tab selects what the field holds
	b.press("Continuar")
	b.back()
	equal(t, "the step after Back", evaluate[string](b, `document.getElementById("monto").value`), "1.234,50")
	b.press("Continuar")
	b.fill("Cuotas", "3")
	b.press("Guardar y seguir después")
	b.sees("form-drafts", "Sin enviar", "Informar un pago")

	b = newChromium(t)
	enter(b, "/tramites")
	b.press("Continuar")
	b.choosePhoto("Foto del comprobante", "FOTO 1.JPG", 1)
	b.press("Subir y agregar más")
	b.sees("form-files", "FOTO 1.pdf")
	b.choosePhoto("Foto del comprobante", "FOTO 2.JPG", 2)
	b.press("Continuar")
	b.sees("form-review", "Ana Ejemplo", "03/04/2026", "Las cuotas", "FOTO 1.pdf", "FOTO 2.pdf")
	b.press("Enviar el trámite")
	contains(t, "the last page", b.text(), "Informar un pago")
	equal(t, "what GDI holds", w.heldByGDI(), []string{"signed PAGO: Informar un pago", "signed IFGRA: Foto del comprobante", "case with 2"})
}
