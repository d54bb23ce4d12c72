package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	shopDefinition = `{
		"title": " Habilitar un  comercio", "summary": "Para abrir una **panadería** o un taller.", "category": "Comercio",
		"published": true, "document_type_acronym": "prov", "case_template_id": "` + gditest.CaseTemplateID + `",
		"steps": [
			{"title": "El local", "fields": [
				{"name": "domicilio", "type": "text", "label": "Domicilio", "required": true, "help": "Calle y número"},
				{"name": "rubro", "type": "select", "label": "Rubro", "required": true, "options": ["Tienda", "Taller"]},
				{"name": "alquila", "type": "boolean", "label": "Alquila"}]},
			{"title": "El taller", "when": {"field": "rubro", "equals": "taller"}, "fields": [
				{"name": "potencia", "type": "number", "label": "Potencia", "min": 0.5}]}],
		"attachments": [
			{"name": "plano", "label": "Plano del local", "required": true, "document_type_acronym": "IFGRA"},
			{"name": "contrato", "label": "Contrato", "when": {"field": "alquila", "equals": true}}]}`
	paymentDefinition = `{"title": "Informar un pago", "category": "Tasas", "published": true, "document_type_acronym": "PAGO"}`
)

// catalogEdit replaces a text in what the simulator says of its catalogue.
type catalogEdit struct {
	atomic.Pointer[strings.Replacer]
}

func (e *catalogEdit) option(t *testing.T) option {
	return func(c *portal.Config, _ *gditest.Config) {
		target, err := url.Parse(c.GDIURL)
		must(t, err)
		server := httptest.NewServer(&httputil.ReverseProxy{
			Transport: transport, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) },
			ModifyResponse: func(r *http.Response) error {
				body, err := io.ReadAll(r.Body)
				if edit := e.Load(); edit != nil {
					body = []byte(edit.Replace(string(body)))
				}
				r.Header.Del("Content-Length")
				r.Body = io.NopCloser(bytes.NewReader(body))
				return err
			},
		})
		t.Cleanup(server.Close)
		c.GDIURL = server.URL
	}
}

func TestAProcedureGoesInAndOutByAPI(t *testing.T) {
	type listed struct {
		Slug, Title string
		Published   bool
	}
	onBoth(t, func(t *testing.T, w *world) {
		const path = "/admin/procedures/comercio"
		w.api("PUT", path, shopDefinition).want(401)
		first := w.admin("PUT", path, shopDefinition).want(200)
		contains(t, "the reply", string(first.Body), `"title":"Habilitar un comercio"`, `"PROV"`, `"equals":"Taller"`, `"equals":"true"`, `"min":0.5`)
		again := w.admin("PUT", path, string(w.admin("GET", path, "").want(200).Body)).want(200)
		equal(t, "put back", string(again.Body)+again.Header.Get("ETag"), string(first.Body)+first.Header.Get("ETag"))
		equal(t, "audit rows", len(w.admin("GET", "/admin/audit?action=procedure.save", "").find(`("procedure.save")`)), 1)

		foreign := strings.Replace(string(first.Body), gditest.CaseTemplateID, "0e0e0e0e-0000-4000-8000-000000000000", 1)
		contains(t, "another town's", string(w.admin("PUT", "/admin/procedures/copia", foreign).want(200).Body), gditest.CaseTemplateID)
		payment := w.admin("PUT", "/admin/procedures/pago", strings.Replace(paymentDefinition, "true", "false", 1)).want(200)
		contains(t, "with no steps", string(payment.Body), `"label":"Medio de pago"`, `"name":"jubilado"`)
		lacks(t, "with no steps", string(payment.Body), "comprobante")
		equal(t, "published", items[listed](w, "/procedures"), []listed{{"comercio", "Habilitar un comercio", true}, {"copia", "Habilitar un comercio", true}})
		equal(t, "all", len(decode[struct{ Items []listed }](w.admin("GET", "/admin/procedures", "")).Items), 3)

		var begun string
		must(t, w.db.Get(t.Context(), &begun, `SELECT version_id FROM procedures WHERE slug = 'comercio'`))
		renamed, asRead := strings.Replace(shopDefinition, "El local", "Tu local", 1), append([]string{"If-Match", first.Header.Get("ETag")}, w.adminHeader...)
		current := w.api("PUT", path, renamed, asRead...).want(200)
		w.api("PUT", path, shopDefinition, asRead...).want(412)
		w.api("DELETE", path, "", asRead...).want(412)

		must(t, w.sim.SetOutage(gditest.Unavailable))
		w.shutDown() // and so forget the catalogue
		w.startUp()
		w.admin("PUT", path, shopDefinition).want(503)
		w.visitor().get("/tramites/iniciar/comercio").says(200, "Tu local")
		w.admin("PUT", path, strings.Replace(string(current.Body), `"published":true`, `"published":false`, 1)).want(200)
		w.visitor().get("/tramites/iniciar/comercio").says(404, "no está disponible")
		w.admin("DELETE", path, "").want(204)
		w.admin("GET", path, "").want(404)
		var content string
		must(t, w.db.Get(t.Context(), &content, `SELECT content FROM procedure_versions WHERE id = $1`, begun))
		contains(t, "the first version", content, "El local")
	})
}

func TestADefinitionThatCouldNotBeFiledSaysWhyAndWhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	shop := func(old, with string) string { return strings.Replace(shopDefinition, old, with, 1) }
	payment := func(steps string) string {
		return strings.Replace(paymentDefinition, "}", `, "steps": [`+steps+`]}`, 1)
	}
	const most = `{"title": "A", "fields": [{"name": "titular"}, {"name": "fecha_pago"}, {"name": "medio"}`
	var files strings.Builder
	for i := range 10 {
		fmt.Fprintf(&files, `{"name": "foto%d", "label": "Foto"},`, i)
	}
	for _, c := range []struct{ body, where, why string }{
		{shop(`"prov"`, `"NADA"`), "document_type_acronym", "not among GDI's document types"},
		{shop(gditest.CaseTemplateID, "otro"), "case_template_id", "not among GDI's case templates"},
		{shop(" Habilitar un  comercio", " "), "title", "required"},
		{shop("Habilitar", strings.Repeat("ñ", 100)), "title", "at most 100"},
		{shop(`"type": "text"`, `"type": "file"`), "steps[0].fields[0].type", "attachments"},
		{shop(`"Tienda"`, `"taller "`), "steps[0].fields[1].options", "repeated"},
		{shop(`"min": 0.5`, `"min": 2, "max": 1`), "steps[1].fields[0].max", "min cannot exceed max"},
		{shop(`"min": 0.5`, `"min": "NaN"`), "steps[1].fields[0].min", "must be a number"},
		{shop(`"field": "rubro"`, `"field": "nada"`), "steps[1].when.field", "not a field"},
		{shop(`"field": "rubro"`, `"field": "potencia"`), "steps[1].when.field", "earlier step"},
		{shop(`"field": "rubro"`, `"field": "domicilio"`), "steps[1].when.field", "select or a boolean"},
		{shop(`"equals": "taller"`, `"equals": "bar"`), "steps[1].when.equals", "options"},
		{shop(`"name": "plano"`, `"name": "domicilio"`), "attachments[0].name", "repeats domicilio"},
		{shop(`"name": "plano"`, `"name": "once"`), "attachments[0].name", "for themselves"},
		{shop(`"name": "plano"`, `"name": "el plano"`), "attachments[0].name", "must be a letter"},
		{shop(`"IFGRA"`, `"PAGO"`), "attachments[0].document_type_acronym", "imported"},
		{shop(`"attachments": [`, `"attachments": [`+files.String()), "attachments", "10 files"},
		{strings.Replace(paymentDefinition, "PAGO", gditest.FileFormType, 1), "document_type_acronym", "requires the file plano"},
		{payment(most + `]}`), "steps", "leave out monto"},
		{payment(most + `, {"name": "monto"}, {"name": "nada"}]}`), "steps[0].fields[4].name", "not a field of GDI's"},
		{payment(most + `, {"name": "monto"}, {"name": "comprobante"}]}`), "steps[0].fields[4].name", "file field"},
		{payment(most + `, {"name": "monto"}]}, {"title": "B", "fields": []}`), "steps[1].fields", "at least one"},
		{payment(most + `]}, {"title": "B", "when": {"field": "medio", "equals": "Débito"}, "fields": [{"name": "monto"}]}`), "steps[1].fields[0].name", "with a condition"},
	} {
		got := decode[struct {
			Errors []struct{ Location, Message string }
		}](w.admin("PUT", "/admin/procedures/x", c.body).want(422)).Errors
		if len(got) != 1 || got[0].Location != "body."+c.where || !strings.Contains(got[0].Message, c.why) {
			t.Errorf("got %v, want only %s: %s", got, c.where, c.why)
		}
	}
	contains(t, "a bad slug", string(w.admin("PUT", "/admin/procedures/a%20b", shopDefinition).want(422).Body), "path.slug")
	w.admin("GET", "/admin/procedures/x", "").want(404)
}

func TestTheCatalogueIsPublicAndSearchable(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.admin("PUT", "/admin/procedures/comercio", shopDefinition).want(200)
	w.admin("PUT", "/admin/procedures/pago", paymentDefinition).want(200)
	w.admin("PUT", "/admin/procedures/descargo", `{"title": "Descargo", "reply": true, "published": true, "document_type_acronym": "PROV"}`).want(200)
	v := w.visitor()
	for query, want := range map[string][]string{"": {"comercio", "pago"}, "PANADERIA  habilitár": {"comercio"}, "tasas": {"pago"}, "descargo": nil} {
		equal(t, "found by "+query, v.get("/tramites/iniciar?q="+url.QueryEscape(query)).want(200).find(`href="/tramites/iniciar/(\w+)"`), want)
	}
	v.get("/").says(200, `href="/tramites/iniciar"`)
	v.get("/tramites/iniciar/Comercio").says(200, "<strong>panadería</strong>", "Plano del local", "Solo si en «Alquila» la respuesta es «Sí»", "Ingresar para iniciar")
	v.get("/tramites/iniciar/descargo").says(200, "elegí Responder")
	c := w.citizen()
	w.signedIn(c.ID).get("/tramites/iniciar/pago").says(200, `method="post" action="/tramites/iniciar/pago"`, `name="por"`)
}

// editor presses a button, or sends a form, of a procedure's editor as it is now.
func (v visitor) editor(slug, action string, form url.Values) response {
	v.w.t.Helper()
	path := "/admin/formularios/editar/" + slug
	revision := v.get(path).want(200).find(`name="revision" value="([^"]*)"`)[0]
	return v.post(path+action, "revision="+revision+"&"+form.Encode())
}

func TestAChangeAtGDIIsAConcernUntilItIsTakenInAndPublished(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		var edit catalogEdit
		w := newWorld(t, db, edit.option(t))
		w.admin("PUT", "/admin/procedures/pago", paymentDefinition).want(200)
		w.admin("PUT", "/admin/procedures/otro-pago", paymentDefinition).want(200)
		w.admin("PUT", "/admin/procedures/comercio", shopDefinition).want(200)
		asked := len(w.sent("GET /document-types"))
		w.advance(16 * time.Minute)
		w.concerned()
		equal(t, "requests for three procedures", len(w.sent("GET /document-types"))-asked, 1)

		edit.Store(strings.NewReplacer(`"name":"titular"`, `"name":"pagador"`, `"Efectivo"`, `"QR"`))
		w.advance(16 * time.Minute)
		w.concerned(concern{"procedures_outdated", 2, w.now()}).says(200, "2 formularios publicados cambiaron en GDI")
		admin := w.staff("Ada Ejemplo", "admin")
		admin.editor("otro-pago", "/retirar", nil).says(200, "Quedó retirado")
		admin.editor("pago", "/publicar", nil).says(422, "El campo «Titular» ya no existe", "Cambiaron las opciones de «Medio de pago»")
		admin.editor("pago", "/incorporar", nil).says(200, "Otros datos", "Publicar los cambios")
		w.concerned(concern{"procedures_outdated", 1, w.now()})
		admin.editor("pago", "/publicar", nil).says(200, "Quedó publicado")
		w.advance(16 * time.Minute)
		w.concerned()
		contains(t, "what is published", string(w.api("GET", "/procedures", "").Body), `"pagador"`, `"QR"`)
	})
}

func TestTheEditorKeepsHalfMadeChangesFromCitizensAndFromOtherAdmins(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	const path = "/admin/formularios/editar/comercio"
	w.admin("PUT", "/admin/procedures/comercio", shopDefinition).want(200)
	admin, published := w.staff("Ada Ejemplo", "admin"), string(w.api("GET", "/procedures", "").Body)
	seen := admin.get(path).want(200).find(`name="revision" value="([^"]*)"`)[0]
	clerk := w.staff("Beto Ejemplo", "desk")
	for _, page := range []string{"/admin/formularios", "/admin/formularios/nuevo", "/admin/formularios/importar", path, path + "/json", path + "/vista", path + "/datos"} {
		clerk.get(page).want(403)
	}
	clerk.post(path+"/retirar", "revision="+seen).want(403)

	admin.editor("comercio", "/mover?subir&paso=1", nil).says(200, "1. El taller", "todavía no se preguntó", "con cambios sin publicar")
	admin.editor("comercio", "/publicar", nil).says(422, "Primero corregí")
	equal(t, "what citizens get", string(w.api("GET", "/procedures", "").Body), published)
	admin.post(path+"/paso?paso=0", "title=Lo+mío&when=&revision="+seen).says(412, "cambió desde que abriste", `value="Lo mío"`)
	admin.post(path+"/eliminar", "revision="+seen).says(409, "cambió desde que abriste")
	w.admin("PUT", "/admin/procedures/comercio", shopDefinition).want(409)
	lacks(t, "after discarding", string(admin.editor("comercio", "/descartar", nil).says(200, "1. El local").Body), "con cambios")

	field := url.Values{"label": {"Superficie"}, "type": {"number"}, "min": {"1.500"}, "max": {""}, "step": {"0"}}
	admin.editor("comercio", "/campo?paso=0", field).says(422, `id="min-error"`, `value="Superficie"`)
	field.Set("min", "1,5")
	admin.editor("comercio", "/campo?paso=0", field).says(200, "Superficie")
	admin.editor("comercio", "/quitar?paso=1", nil).says(200, "Potencia")
	file := admin.get(path + "/json").want(200)
	equal(t, "fields", file.find(`"name": "(\w+)"`), []string{"domicilio", "rubro", "alquila", "superficie", "potencia", "plano", "contrato"})

	upload := func(content string) response {
		body := "--x\r\nContent-Disposition: form-data; name=\"archivo\"; filename=\"a.json\"\r\n\r\n" + content + "\r\n--x--\r\n"
		return admin.follow(admin.send("POST", "/admin/formularios/importar", body, "Content-Type", "multipart/form-data; boundary=x"))
	}
	upload("\uFEFF"+string(file.Body)).says(200, "Sin publicar", "Superficie")
	upload(`{"titel": 1}`).says(422, "no es un formulario", "titel")
	upload(strings.Repeat(" ", 70_000)).says(422, "60 KB")
	admin.editor("habilitar-un-comercio", "/eliminar", nil).says(200, "quedó eliminado")
}

func TestBrowserAnAdminBuildsPreviewsAndPublishesAProcedure(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	w.admin("PUT", "/admin/procedures/comercio", shopDefinition).want(200)
	b.staff(w, "Ada Ejemplo", "admin")
	b.press("Formularios")
	b.sees("procedures", "Habilitar un comercio")
	b.press("Crear un formulario")
	b.fill("Tipo de documento", "Constancia")
	b.fill("Expediente", "Reclamo")
	b.press("Crear el formulario")
	b.sees("procedure-new", "Completá este dato")
	b.fill("Nombre del trámite", "Informar un pago")
	b.press("Crear el formulario")
	b.press("Agregar un paso")
	b.fill("Título", "Las cuotas")
	b.fill("Cuándo se pide", "Solo si")
	b.press("Guardar")
	b.open(w.url + "/admin/formularios/editar/informar-un-pago/campo?campo=cuotas")
	b.fill("Paso en el que", "2")
	b.press("Guardar")
	b.press("Pedir un archivo")
	b.fill("Qué se pide", "Foto del comprobante")
	b.fill("Cómo llega", "Aparte, como Informe")
	b.sees("procedure-attachment")
	b.press("Guardar")
	b.open(w.url + "/admin/formularios/editar/informar-un-pago")
	b.sees("procedure-editor", "2. Las cuotas", "la respuesta es «Efectivo»", "PDF con número propio (IFGRA)")
	b.press("Vista previa")
	b.press("Iniciar el trámite")
	b.sees("procedure-preview", "Medio de pago", "Es jubilado (opcional)")
	b.fill("Efectivo", " ")
	b.press("Continuar")
	contains(t, "the conditional step", b.text(), "Las cuotas", "entre 1 y 12")
	b.press("Continuar")
	contains(t, "the attachments", b.text(), "Foto del comprobante")
	b.press("Volver al editor")
	b.press("Publicar")
	b.open(w.url + "/admin/formularios/editar/comercio/campo?campo=potencia")
	b.sees("procedure-field", "Límites")
	b.open(w.url + "/tramites/iniciar")
	b.sees("catalog", "Comercio", "Para abrir una panadería o un taller.", "Informar un pago")
	b.press("Habilitar un comercio")
	b.sees("catalog-entry", "Qué vas a necesitar")
}
