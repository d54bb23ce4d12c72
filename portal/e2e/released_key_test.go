package e2e

import (
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
)

// releasedRequests are filings with the request_sha256 that the first release
// stored for them. It accepted the last two, which are now refused.
var releasedRequests = []struct{ name, body, sum string }{
	{"plain", `{"document_type_acronym":"PROV","reference":"Poda","content_html":"<p>Hola</p>"}`,
		"d1d08007c1c895120774b92f9fea5189a5ff64ea9846e0aa69c59c287b315127"},
	{"untidy", `{ "Reference":" Año <1> \u2028", "document_type_acronym":"prov ", "case_id":" 5A1C0DE0-0000-4000-8000-00000000000A", "pdf_base64":null }`,
		"5b7475a081400c7492d833d90dd1ddfba09d8842f6df14cec16be8f8d142617d"},
	{"escapes", `{"document_type_acronym":"Prov","reference":"r","content_html":"<a href=\"\/\">\u00f1 & \b\f\t\u0001\u007f\u2029 \ud83d\ude00 \ud83d\u0041<\/a>"}`,
		"6c73af75a04f63c1366161818981e1266783cc6fbd6a5c0f0862cb046de0d7e4"},
	{"long", `{"document_type_acronym":"PROV","reference":"r","content_html":"` + strings.Repeat(`€ñ\n😀`, 40_000) + `"}`,
		"84b2dd8415719274a80d9679039ccb9635c0d29fd24ff6fa420cd777168522bd"},
	{"new case", `{"document_type_acronym":"PROV","reference":"r","new_case":{"reference":" Pérez & <Hijos>","case_template_id":"5A1C0DE0-0000-4000-8000-000000000001"}}`,
		"307c7631c2a563f0bce916f1c15fa7074a064914323382399922f55cfba28caa"},
	{"form", `{"document_type_acronym":"PAGO","reference":"r","form_data":{"titular":"In\u00e9s <\/>", "monto": 1.50,"a\u00f1o<":"2026","jubilado":true,"correo":null}}`,
		"63cd025abb83e3b9014376a9ed9748185e19a292f8b68d688a83bb2d6de933ac"},
	{"PDF", `{"document_type_acronym":"IFGRA","reference":"r","pdf_base64":"data:application\/pdf;base64,JVBE\r\nRi0\/\n"}`,
		"7e0785fb17a8d1ff72be99ff470b5514ed107da943d1f12090b440edc409b1e6"},
	{"files", `{"document_type_acronym":"PROV","reference":"r","embedded_files":[{"file_name":" a&<ñ>.TXT","content_base64":"QR=="},{"content_base64":"Qg==","file_name":"b.png"}]}`,
		"ce808ea4e6c523a2d5d3c6375cb116bde0cfdbd1b2d55c4d0585341f0f58e2a9"},
	{"empty form", `{"document_type_acronym":"PAGO","reference":"r","form_data":{},"embedded_files":[]}`,
		"54380acc050523877074af752db219305bc79b7ef0903ca1f329033f64fd0955"},
}

func TestAKeyFromTheReleaseStillMatchesItsRequest(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	path := "/citizens/" + w.citizen().ID + "/filings"
	id := decode[api.Filing](w.api("POST", path, plainFiling, "Idempotency-Key", "k").want(202)).ID
	for _, released := range releasedRequests {
		_, err := w.db.Exec(t.Context(), `UPDATE filings SET request_sha256 = $1`, released.sum)
		must(t, err)
		r := w.api("POST", path, released.body, "Idempotency-Key", "k")
		if r.Status != 202 || decode[api.Filing](r).ID != id {
			t.Errorf("%s: %d %s", released.name, r.Status, r.Body)
		}
	}
}
