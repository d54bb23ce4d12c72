package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// payment is a filing of the simulator's form, with more answers after the required ones.
func payment(more string) string {
	return `{"document_type_acronym":"PAGO","reference":"Tasa","form_data":{"titular":"Inés","monto":10.5,"fecha_pago":"2026-11-03","medio":"Débito"` + more + `}}`
}

func attaching(name, content string) string {
	return fmt.Sprintf(`{"document_type_acronym":"PROV","reference":"r","embedded_files":[{"file_name":%q,"content_base64":%q}]}`,
		name, base64.StdEncoding.EncodeToString([]byte(content)))
}

func TestWhatGDIMustRefuseIsA422(t *testing.T) {
	t.Parallel()
	w := withCatalogue(t)
	who := w.citizen().ID
	for body, field := range map[string]string{
		payment(`,"cuotas":" "`):                    "form_data.cuotas",
		payment(`,"jubilado":"\t"`):                 "form_data.jubilado",
		payment(`,"correo":"ines@localhost"`):       "form_data.correo",
		attaching("plano.pdf", "\x89PNG\r\n\x1a\n"): "embedded_files[0].content_base64",
		attaching("foto.JPG", "hola"):               "embedded_files[0].content_base64",
	} {
		r := w.api("POST", "/citizens/"+who+"/filings", body)
		if r.Status != http.StatusUnprocessableEntity || !strings.Contains(string(r.Body), `"body.`+field+`"`) {
			t.Errorf("%s: %d %s", body, r.Status, r.Body)
		}
	}
	empty := w.api("POST", "/citizens/"+who+"/filings", `{"document_type_acronym":"PAGO","reference":"r","form_data":[]}`)
	contains(t, "an empty form", string(empty.want(422).Body), "is empty", "body.form_data.titular")
	// GDI's bound of 10¹² is only for a field with no bound of its own.
	w.file(who, strings.Replace(payment(`,"observaciones":" "`), "10.5", "2e12", 1))
}

func TestAFilingAsClientsWriteItReachesGDIClean(t *testing.T) {
	t.Parallel()
	w := withCatalogue(t)
	who := w.citizen().ID
	const (
		form  = `"form_data":{"titular":"Inés / 2","monto":10.5,"fecha_pago":"2026-11-03","medio":"Débito","jubilado":true,"observaciones":"27281234566"}`
		files = `"embedded_files":[{"file_name":"a.txt","content_base64":"Pz8/"},{"file_name":"b.txt","content_base64":"Pj4+"}]`
		clean = `{"document_type_acronym":"PAGO","reference":"Año 1/2",` + form + `,` + files + `}`
	)
	first := decode[api.Filing](w.api("POST", "/citizens/"+who+"/filings", clean, "Idempotency-Key", "k").want(202))
	escaped := strings.NewReplacer("/", `\/`, "é", `\u00e9`, "ñ", `\u00f1`, "+", `\u002B`).Replace(clean)
	equal(t, "the same request, escaped",
		decode[api.Filing](w.api("POST", "/citizens/"+who+"/filings", escaped, "Idempotency-Key", "k").want(202)).ID, first.ID)

	variants := []string{
		escaped,
		// PHP, after array_filter, with a checkbox's value and JSON_NUMERIC_CHECK.
		strings.NewReplacer(`[{`, `{"0":{`, `},{`, `},"2":{`, `}]`, `}}`, "true", `"1"`, `"27281234566"`, "27281234566").Replace(clean),
		// .NET, with its own names, a DateTime, a bool's ToString and every null.
		strings.NewReplacer("document_type_acronym", "DocumentTypeAcronym", "file_name", "fileName", "2026-11-03", "2026-11-03T00:00:00",
			"true", `"True"`, `"form_data"`, `"NewCase":null,"ContentHtml":null,"PdfBase64":null,"FormData"`).Replace(clean),
		// Python, with a datetime's str and base64.encodebytes.
		strings.NewReplacer(`":`, `": `, "2026-11-03", "2026-11-03 00:00:00", "Pz8/", `Pz8/\n`).Replace(clean),
	}
	for _, body := range variants {
		w.file(who, body)
	}
	w.settle()
	documents := w.sim.State().Documents
	equal(t, "documents", len(documents), 1+len(variants))
	for _, d := range documents {
		equal(t, "bytes sent", d.BodySHA256, documents[0].BodySHA256)
	}
}

func TestEveryBodyIsReadAsClientsWriteIt(t *testing.T) {
	t.Parallel()
	s := newSubscriber(t, dbtest.SQLite(t))
	w, ines := s.world, "/citizens/"+inesCUIL
	contains(t, "the citizen", string(w.api("PUT", ines, `{"FullName":"In\u00e9s","email":null}`).want(200).Body), `"Inés"`)
	w.api("PUT", ines, `[]`).want(200)
	for _, body := range []string{"", "[]", "null", `{"next":null}`, `{"next":"\/tramites"}`} {
		w.api("POST", ines+"/sign-in-link", body).want(200)
	}
	changed := decode[api.RelayEndpoint](w.api("PATCH", s.route, `{"url":null,"event_types":{"1":"filing.signed"}}`).want(200))
	equal(t, "event types", changed.EventTypes, []string{"filing.signed"})
	// A 404 comes only once the body has been understood.
	w.api("POST", "/admin/filings/none/resolve", `{"action":"resubmit","reason":"r","case_id":null,"accept_duplicate_risk":"1"}`).want(404)

	for body, cause := range map[string]string{
		`{"full_name":27281234566}`:    "must be a text, not a number",
		`{"email":false}`:              "must be a text, not a boolean",
		`{"country_id":"27281234566"}`: `"body.country_id"`,
		`"{\"full_name\":\"Inés\"}"`:   "encoded twice",
		`full_name=In%C3%A9s`:          "not JSON",
	} {
		contains(t, body, string(w.api("PUT", ines, body).Body), cause)
	}
	w.request("PUT", w.url+"/api/v1"+ines, "{").want(401)
}

func TestAHugeShapeGetsAShortRefusal(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	var keys strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&keys, `"%d":0,`, i)
	}
	object, list, long := `{`+keys.String()+`"a":0}`, `[`+strings.Repeat("{},", 20_000)+`{}]`, strings.Repeat("ñ", 150_000)
	for route, fields := range map[string][]string{
		"POST /citizens/" + inesCUIL + "/filings":      {"embedded_files", "form_data", "new_case"},
		"PUT /citizens/" + inesCUIL:                    {"full_name"},
		"POST /citizens/" + inesCUIL + "/sign-in-link": {"next"},
		"POST /admin/endpoints":                        {"event_types"},
		"POST /admin/filings/none/resolve":             {"action"},
	} {
		bodies := []string{object, list, `{"` + long + `":0}`}
		for _, field := range fields {
			for _, value := range []string{object, list, `{"` + long + `":0}`, strings.Repeat("[", 50_000), strings.Repeat("[", 5000) + strings.Repeat("]", 5000)} {
				bodies = append(bodies, `{"`+field+`":`+value+`}`)
			}
		}
		method, path, _ := strings.Cut(route, " ")
		for _, body := range bodies {
			if r := w.api(method, path, body); r.Status/100 != 4 || len(r.Body) > 5000 {
				t.Errorf("%s with %.40s: %d, in %d bytes", route, body, r.Status, len(r.Body))
			}
		}
	}
}

func TestStalledUploadsDoNotBlockOtherFilings(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	who := w.citizen().ID
	var uploads sync.WaitGroup
	defer uploads.Wait()
	for range 64 {
		body, sender := io.Pipe()
		defer sender.CloseWithError(io.ErrUnexpectedEOF)
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "/api/v1/citizens/"+who+"/filings", body)
		must(t, err)
		req.ContentLength = filing.MaxRequest
		req.Header.Set("Authorization", "Bearer "+apiToken)
		// With no socket between, a write returns only once the portal has read it.
		uploads.Go(func() {
			defer body.Close()
			w.Handler().ServeHTTP(httptest.NewRecorder(), req)
		})
		_, err = io.WriteString(sender, bulkyFiling())
		must(t, err)
	}
	w.file(who, bulkyFiling()).reaches("signed")
}
