package e2e

import (
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"

	"github.com/danielgtaylor/huma/v2"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

func badFields(r response) (fields []string) {
	r.t.Helper()
	for _, e := range decode[huma.ErrorModel](r.want(422)).Errors {
		fields = append(fields, strings.TrimPrefix(e.Location, "body."))
	}
	slices.Sort(fields)
	return fields
}

// withCatalogue returns a portal that has the whole catalogue at hand, since a
// filing waits for it only a moment.
func withCatalogue(t *testing.T) *world {
	w := newWorld(t, dbtest.SQLite(t))
	w.api("GET", "/catalog/case-templates", "").want(200)
	for _, documentType := range items[gdiclient.DocumentType](w, "/catalog/document-types") {
		if documentType.HasFields {
			w.api("GET", fmt.Sprintf("/catalog/document-types/%d/fields", documentType.ID), "").want(200)
		}
	}
	return w
}

func TestA422NamesEveryBadField(t *testing.T) {
	t.Parallel()
	w := withCatalogue(t)
	path := "/citizens/" + w.citizen().ID + "/filings"
	const plain = `"document_type_acronym":"PROV","reference":"r",`
	for body, want := range map[string]string{
		``: "document_type_acronym reference",
		`"document_type_acronym":"NOPE","reference":"` + strings.Repeat("ñ", 101) + `","contenido":"x"`: "contenido document_type_acronym reference",
		`"document_type_acronym":"PROV","reference":7`:                                                  "reference",
		plain + `"content_html":"x","pdf_base64":"JVBERg=="`:                                            "content_html pdf_base64",
		plain + `"pdf_base64":"aG9sYQ=="`:                                                               "pdf_base64",
		plain + `"pdf_base64":"JVBERg==\",\"x\":\""`:                                                    "pdf_base64",
		plain + `"form_data":{"a":1}`:                                                                   "form_data",
		plain + `"embedded_files":[{"file_name":"a.exe","content_base64":"*"},{}]`: "embedded_files[0].content_base64 embedded_files[0].file_name " +
			"embedded_files[1].content_base64 embedded_files[1].file_name",
		plain + `"embedded_files":[{}` + strings.Repeat(",{}", 10) + `]`:       "embedded_files",
		plain + `"case_id":"EE-2026-1","new_case":{"case_template_id":"nope"}`: "case_id new_case new_case.case_template_id new_case.reference",
		`"document_type_acronym":"PAGO","reference":"r","form_data":{"monto":"1.234,5","fecha_pago":"03/11/2026","medio":"Trueque","otro":[1]}`: "form_data.fecha_pago " +
			"form_data.medio form_data.monto form_data.otro form_data.titular",
	} {
		equal(t, body, badFields(w.api("POST", path, "{"+body+"}")), strings.Fields(want))
	}
	for _, body := range []string{"", "[1]", `{"reference":`, "{\"reference\":\"A\xf1o\"}"} {
		w.api("POST", path, body).want(400)
	}
	w.api("POST", path, strings.Repeat(" ", filing.MaxRequest+1)).want(413)
	w.api("POST", "/citizens/-/filings", plainFiling).want(422)
	equal(t, "filings", len(items[api.Filing](w, "/admin/filings")), 0)
}

func TestAFilingAsPeopleTypeItReachesGDIClean(t *testing.T) {
	t.Parallel()
	w := withCatalogue(t)
	who := w.citizen().ID
	for _, body := range []string{
		`{"document_type_acronym":"PAGO","reference":"Tasa","form_data":{"titular":"Inés","monto":"10.5","fecha_pago":"2026-11-03","medio":"Débito"},
		  "embedded_files":[{"file_name":"Año.TXT","content_base64":"aG9sYSBtdW5kbw=="}]}`,
		"\uFEFF" + `{"reference":" Tasa\n","document_type_acronym":"Pago ","case_id":null,"content_html":"",
		  "form_data":{"medio":"de\u0301bito ","titular":"Inés","monto":" 10.5","fecha_pago":"2026-11-03 "},
		  "embedded_files":[{"file_name":" Año.TXT","content_base64":"data:text/plain;base64,aG9sYSBt\r\ndW5kbw==\n"}]}`,
	} {
		w.file(who, body).reaches("signed")
	}
	documents := w.sim.State().Documents
	equal(t, "bytes sent", documents[1].BodySHA256, documents[0].BodySHA256)
}

func TestWithGDIDownFilingsAreAcceptedAndFinishWhenItReturns(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.citizen().CountryID
		must(t, w.sim.SetOutage(gditest.Disconnect))
		good, unchecked := w.file(who, newCaseFiling), w.file(who, `{"document_type_acronym":"NOPE","reference":"r"}`)
		good.reaches("pending opening gdi_unavailable")
		must(t, w.sim.SetOutage(gditest.Up))
		good.reaches("signed proposed")
		// GDI hung up without a word, so for all the portal knows it took the first send.
		unchecked.reaches("needs_attention refused_after_unanswered")
	})
}

func TestACallersKeyGivesOneFiling(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		post := func(who, body string) response {
			return w.api("POST", "/citizens/"+who+"/filings", body, "Idempotency-Key", "form-17")
		}
		var callers sync.WaitGroup
		for range 10 {
			callers.Go(func() { equal(t, "status", post(c.CountryID, plainFiling).Status, 202) })
		}
		callers.Wait()
		w.settle()
		filings := items[api.Filing](w, "/citizens/"+c.ID+"/filings")
		equal(t, "filings", len(filings), 1)
		equal(t, "the same one", decode[api.Filing](post(c.ID, strings.ReplaceAll(plainFiling, ",", ",\n ")).want(202)), filings[0])
		post(c.ID, newCaseFiling).want(409)
		post(w.citizen().ID, plainFiling).want(409)
		equal(t, "documents at GDI", len(w.sim.State().Documents), 1)
	})
}

func TestALargeFilingGoesToABlob(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(gditest.Notice{Documents: []gditest.NoticeDocument{{PDFSize: 600_000}}})
		body := `{"document_type_acronym":"IFGRA","reference":"Plano","pdf_base64":"` + base64.StdEncoding.EncodeToString(w.pdfAtGDI(n.Documents[0].ID)) + `"}`
		w.inject(gditest.Fault{Route: postDocuments, Drop: true})
		w.file(w.citizen().ID, body).reaches("signed")
		equal(t, "documents at GDI", len(w.sim.State().Documents), 1)

		blobs, err := filepath.Glob(filepath.Join(w.settings.DataDir, blobDir, "filings", "*", "*"))
		must(t, err)
		equal(t, "blobs", len(blobs), 1)
		stored, err := os.ReadFile(blobs[0])
		must(t, err)
		equal(t, "the blob is the request", string(stored) == body, true)
	})
}

func (w *world) pdfAtGDI(documentID string) []byte {
	w.t.Helper()
	r, err := w.sim.PDF(documentID)
	must(w.t, err)
	content, err := io.ReadAll(r)
	must(w.t, err)
	return content
}
