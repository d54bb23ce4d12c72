package gditest_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestDocumentContent(t *testing.T) {
	w := newWorld(t, gditest.Config{RateLimit: gditest.Unlimited})
	b64 := func(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }
	of := func(acronym, rest string) string {
		return `{"document_type_acronym":"` + acronym + `","reference":"r",` + rest + `}`
	}
	form := func(more string) string {
		return of("PAGO", `"form_data":{"titular":"Ana","monto":10,"fecha_pago":"2026-02-28","medio":"Débito",`+more+`}`)
	}
	pdf := func(content string) string { return of("IFGRA", `"pdf_base64":"`+b64(content)+`"`) }
	files := func(n int, name, content string) string {
		entry := fmt.Sprintf(`,{"file_name":%q,"content_base64":%q}`, name, content)
		return `"embedded_files":[` + strings.Repeat(entry, n)[1:] + `]`
	}

	for _, body := range []string{
		of("PROV", `"content_html":"<p>Hola</p>","form_data":null,"unknown":1`),
		of("PROV", `"reference":"`+strings.Repeat("ñ", 100)+`"`),
		of("PROV", files(10, "Plano.PDF", b64("%PDF"))),
		of("PROV", files(1, "foto.jpg", b64("\xff\xd8\xff\xe0"))),
		of("ENCU", `"form_data":{"comentario":""}`),
		of("ENCU", `"form_data":{"puntaje":"","correo":""}`),
		form(`"titular":" ","cuotas":[],"jubilado":"","comprobante":""`),
		form(`"monto":1e13`),
		form(`"monto":"15300.50","cuotas":12,"correo":"a@example.org","jubilado":false,"comprobante":null`),
		form(`"observaciones":"` + strings.Repeat("ñ", 20_000) + `"`),
		pdf("%PDF /Type /Pages " + strings.Repeat("/Type /Page ", 250)),
	} {
		w.api("POST /documents", body).want(202)
	}
	for body, complaint := range map[string]string{
		`[]`: "JSON",
		`{"Document_Type_Acronym":"PROV","reference":"r"}`: "document_type_acronym",
		of("PROV", `"reference":" "`):                      "reference",
		of("prov", `"x":1`):                                "no habilitado",
		of("PROV", `"form_data":{}`):                       "no admite 'form_data'",
		of("PROV", `"content_html":1`):                     "content_html",
		of("PAGO", `"x":1`):                                "'form_data' es requerido",
		of("IFGRA", `"x":1`):                               "'pdf_base64' es requerido",
		of("IFGRA", files(1, "a.txt", b64("a"))):           "no está soportado",
		of("PROV", files(11, "a.txt", b64("a"))):           "hasta 10",
		of("PROV", files(1, "a.exe", b64("a"))):            "Extensión",
		of("PROV", files(1, "a.pdf", b64("a"))):            "no corresponde",
		of("PROV", files(1, "a.png", b64("%PDF"))):         "no corresponde",
		of("PROV", files(1, "a.docx", b64("a"))):           "no corresponde",
		of("PROV", files(1, "a.txt", b64("a\x00"))):        "no corresponde",
		of("ENCU", `"form_data":{}`):                       "no vacío",
		of("ENCU", `"form_data":{"puntaje":1e13}`):         "1e+12",
		of("ENCU", `"form_data":{"puntaje":" "}`):          "numero",
		of("ENCU", `"form_data":{"correo":"ana@casa"}`):    "email",
		of("PLANO", `"form_data":{"detalle":"a"}`):         "'Plano' es requerido",
		of("PLANO", `"form_data":{"plano":"a"}`):           "archivo",
		of("PROV", files(1, "a.txt", "¡!")):                "base64",
		pdf("GIF89a"):                                      "PDF valido",
		pdf("%PDF " + strings.Repeat("/Type/Page ", 251)):  "250 páginas",
		form(`"x":1`):             "['x']",
		form(`"titular":""`):      "'Titular' es requerido",
		form(`"titular":{"a":1}`): "texto",
		form(`"titular":"` + strings.Repeat("a", 81) + `"`): "hasta 80",
		form(`"monto":true`):              "numero",
		form(`"monto":"NaN"`):             "numero",
		form(`"monto":-1`):                "entre 0",
		form(`"cuotas":13`):               "entre 1 y 12",
		form(`"fecha_pago":"2026-02-30"`): "fecha",
		form(`"fecha_pago":"1899-12-31"`): "fecha",
		form(`"medio":"Debito"`):          "uno de",
		form(`"correo":"ana"`):            "email",
		form(`"jubilado":"true"`):         "true o false",
		form(`"comprobante":"a"`):         "archivo",
	} {
		w.api("POST /documents", body).want(400, complaint)
	}
	w.api("POST /documents", of("PROV", `"reference":"`+strings.Repeat("a", 101)+`"`)).want(500)
	w.api("POST /documents", pdf("%PDF"+strings.Repeat(" ", 20<<20-3))).want(400, "20 MB")
	w.api("POST /documents", strings.Repeat(" ", 36<<20+1)).want(413)
	equal(t, len(w.State().Documents), 11)
}

func TestIdempotencyKey(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	send := func(body string) response { return w.api("POST /documents", body, "Idempotency-Key", "k") }
	send(`{}`).want(400) // leaves the key free
	w.FailNextSignatures(1, "unknown")
	first := send(plainDoc).want(202)
	equal(t, first.header.Get("Idempotent-Replay"), "")
	equal(t, w.delivered("failure_reason"), []string{"unknown"})

	w.pass(24*time.Hour - time.Second)
	spent := send(plainDoc).want(202)
	equal(t, spent.body, first.body)
	equal(t, spent.header.Get("Idempotent-Replay"), "true")
	send(plainDoc+" ").want(409, "otro contenido")
	w.api("POST /documents", plainDoc, "Idempotency-Key", "k", "X-Citizen-ID", w.citizen.ID).want(409, "otro contenido")
	w.api("POST /documents", plainDoc, "Idempotency-Key", strings.Repeat("k", 256)).want(400)
	w.api("POST /documents", plainDoc, "Idempotency-Key", "").want(400)
	equal(t, len(w.State().Documents), 1)

	w.Age(time.Second)
	send(plainDoc).want(202)
	w.file()
	w.file()
	filed := w.State().Documents
	equal(t, len(filed), 4)
	equal(t, filed[1].BodySHA256, filed[0].BodySHA256)
	equal(t, filed[1].Status, gditest.Signed)
}

func TestSimultaneousRepeatsFileOnce(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() { w.api("POST /documents", plainDoc, "Idempotency-Key", "k") })
	}
	senders.Wait()
	equal(t, len(w.State().Documents), 1)
}

func TestKeyIsInProgressDuringASlowRequest(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.ok(w.Inject(gditest.Fault{Delay: 40 * time.Second}))
	slow := make(chan response)
	go func() { slow <- w.api("POST /documents", plainDoc, "Idempotency-Key", "k") }()
	eventually(t, func() bool { return len(w.State().Documents) == 1 })
	w.api("POST /documents", plainDoc, "Idempotency-Key", "k").want(409, "solicitud en curso")
	equal(t, w.flush(), false)
	w.pass(40 * time.Second)
	equal(t, (<-slow).want(202).text("document_id"), w.file("Idempotency-Key", "k"))
}

func TestSigningTakesItsTime(t *testing.T) {
	w := newWorld(t, gditest.Config{SigningDelay: time.Minute})
	id := w.file()
	w.api("GET /documents/"+id, "").want(200, `"queued"`, `"official_number":null`, `"expires_at":"2026-11-03T14:30:00Z"`)
	equal(t, w.flush(), false)

	w.pass(time.Minute)
	eventually(t, func() bool { return len(w.deliveries()) == 1 }) // with no Flush
	equal(t, w.flush(), true)
	equal(t, w.flush(), false)
	equal(t, w.delivered("official_number"), []string{"PROV-2026-00000001-MSOL-TAD"})
	signed := w.api("GET /documents/"+id, "").want(200, `"signed"`)
	equal(t, signed.text("session_id"), "")
	w.get(signed.text("pdf_url")).want(200, "%PDF")

	other, err := w.AddCitizen(gditest.Citizen{})
	w.ok(err)
	equal(t, w.api("GET /documents/"+id, "", "X-Citizen-ID", other.ID).want(404).body, w.api("GET /documents/"+noSuchID, "").body)
}

func TestStalledSignatures(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.StallNextSignatures(2)
	a, b := w.file(), w.file()
	w.pass(48 * time.Hour)
	equal(t, w.delivered("event"), nil)
	w.ok(w.Sign(a))
	w.flush()
	w.ok(w.FailSignature(b, ""))
	equal(t, w.delivered("event"), []string{"documents.signed", "documents.signature_failed"})
	w.api("GET /documents/"+b, "").want(200, `"failed"`, "notary_business_error", "session_id")
	if w.Sign(b) == nil {
		t.Error("a failed document was signed")
	}
}

func TestRushedCallbackComesBeforeThe202(t *testing.T) {
	w := newWorld(t, gditest.Config{SigningDelay: time.Hour})
	w.RushNextSignatures(gditest.Unlimited)
	w.FailNextSignatures(1, "")
	for i := range 2 {
		w.file()
		equal(t, len(w.deliveries()), i+1)
	}
	w.HoldCallbacks()
	w.file() // does not wait for a callback that will not come
	equal(t, w.delivered("status"), []string{"failed", "signed"})
}

func TestGetCanTrailTheCallback(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.LagNextSignatures(1)
	route := "GET /documents/" + w.file()
	equal(t, w.delivered("status"), []string{"signed"})
	w.api(route, "").want(200, `"queued"`)
	w.api(route, "").want(200, `"signed"`, `"pdf_url":null`)
	w.api(route, "").want(200, `"pdf_url":"http`)
}

func TestLongNameCannotSign(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.api("POST /citizens", `{"country_id":"`+cuil+`","estado":"validado","full_name":"`+strings.Repeat("a", 101)+`"}`).want(200)
	w.file()
	equal(t, w.delivered("status"), []string{"failed"})
}
