package filing

import (
	"encoding/json"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// What GDI is sent is put together by hand, so it must say what the request said.
func FuzzRequest(f *testing.F) {
	const head = `{"document_type_acronym":"prov","reference":"<\"ñ\">",`
	f.Add([]byte(head + `"pdf_base64":"JVBE\nRg=="}`))
	f.Add([]byte(head + `"form_data":{"a":1.50,"b":null},"embedded_files":[{"file_name":"\".txt","content_base64":"QQ=="},{"file_name":"b.png","content_base64":"Qg=="}]}`))
	f.Add([]byte(head + `"content_html":"<p>\ud83d</p>","new_case":{"case_template_id":"t","reference":"r"}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		r, bad, err := parse(body)
		if err != nil || bad != nil {
			return
		}
		reader, size, err := r.document()
		if err != nil {
			t.Fatal(err)
		}
		document, err := io.ReadAll(reader)
		if err != nil || int64(len(document)) != size {
			t.Fatalf("read %d of %d bytes: %v", len(document), size, err)
		}
		var sent Request
		if err := json.Unmarshal(document, &sent); err != nil {
			t.Fatalf("%v in %s", err, document)
		}
		r.CaseID, r.NewCase = "", nil
		sameValue := cmp.Transformer("value", func(raw json.RawMessage) string {
			text := string(raw)
			_ = json.Unmarshal(raw, &text) // what is not a string stays as written
			return text
		})
		if diff := cmp.Diff(r, sent, sameValue, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("(-request +sent):\n%s", diff)
		}
	})
}
