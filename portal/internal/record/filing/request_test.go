package filing

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

// What GDI is sent is put together by hand, so it must say what the request said.
func FuzzRequest(f *testing.F) {
	const head = `{"document_type_acronym":"prov","reference":"<\"ñ\">",`
	f.Add([]byte(head + `"pdf_base64":"JVBE\nRg=="}`))
	f.Add([]byte(head + `"form_data":{"a":1.50,"b":null,"\"":"\u00e9"},"embedded_files":[{"file_name":"\".txt","content_base64":"QQ=="},{"file_name":"b.png","content_base64":"\""}]}`))
	f.Add([]byte(head + `"content_html":"<p>\ud83d` + strings.Repeat("€", 20_000) + `</p>","new_case":{"case_template_id":"t","reference":"r"}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var r, sent Request
		if json.Unmarshal(body, &r) != nil {
			return
		}
		var document bytes.Buffer
		if err := r.writeDocument(&document, false); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(document.Bytes(), &sent); err != nil {
			t.Fatalf("%v in %s", err, &document)
		}
		r.CaseID, r.NewCase = "", nil
		sameAnswer := cmp.Comparer(func(a, b Answer) bool { return a.text == b.text && a.isText == b.isText })
		if diff := cmp.Diff(r, sent, sameAnswer, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("(-request +sent):\n%s", diff)
		}
	})
}

func firstCode(bad faults) string {
	if bad == nil {
		return ""
	}
	return bad[0].Code
}

func TestAFileMustBeWhatItsExtensionSays(t *testing.T) {
	zipped := func(name string, method uint16) string {
		var file bytes.Buffer
		w := zip.NewWriter(&file)
		if _, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method}); err != nil || w.Close() != nil {
			t.Fatal("cannot make a ZIP:", err)
		}
		return file.String()
	}
	word, writer := zipped("[Content_Types].xml", zip.Deflate), zipped("mimetype", zip.Store)
	for _, c := range []struct{ extensions, good, bad string }{
		{"pdf PDF", "%PDF-1.7", "\n%PDF-1.7"},
		{"png", "\x89PNG\r\n\x1a\n", "\xff\xd8\xff\xe0"},
		{"jpg jpeg", "\xff\xd8\xff\xe1", "\x00\x00\x00\x18ftypheic"},
		{"doc xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "<html><table>"},
		{"docx xlsx", word, writer},
		{"odt ods", writer, zipped("mimetype", zip.Deflate)},
		{"odt", writer, "PK\x03\x04"},
		{"dxf", "  0\r\nSECTION", "AC1032"},
		{"dxf", "\uFEFF 999\ncomment", "99"},
		{"csv txt", "<a>A\xf1o</a>", "\xff\xfeA\x00"},
	} {
		for extension := range strings.FieldsSeq(c.extensions) {
			for content, want := range map[string]string{c.good: "", c.bad: FieldWrongContent} {
				var bad faults
				r := Request{EmbeddedFiles: []File{{"a." + extension, base64.StdEncoding.EncodeToString([]byte(content))}}}
				if r.checkFiles(&bad); firstCode(bad) != want {
					t.Errorf("%.20q as %s: %v, want %q", content, extension, bad, want)
				}
			}
		}
	}
}

func TestAnAnswerMustFitItsField(t *testing.T) {
	for _, c := range []struct {
		field        gdiclient.Field
		answer, want string
	}{
		{gdiclient.Field{Type: "file", Required: true}, `null`, FieldRequiredFile},
		{gdiclient.Field{Type: "file"}, `null`, ""},
		{gdiclient.Field{Type: "file"}, `"plano.pdf"`, FieldIsFile},
		{gdiclient.Field{Type: "text", Required: true}, `" "`, FieldRequired},
		{gdiclient.Field{Type: "text"}, `""`, ""},
		{gdiclient.Field{Type: "text"}, `2.7281234566e10`, FieldNotText},
		{gdiclient.Field{Type: "text", MaxLength: 2}, `"año"`, FieldTooLong},
		{gdiclient.Field{Type: "date"}, `""`, ""},
		{gdiclient.Field{Type: "date"}, `" "`, FieldBlank},
		{gdiclient.Field{Type: "date"}, `"2026-11-03T00:00:00.000"`, ""},
		{gdiclient.Field{Type: "date"}, `"2026-11-03T00:00:00Z"`, FieldNotDate},
		{gdiclient.Field{Type: "email"}, `"a.b@example"`, FieldNotEmail},
		{gdiclient.Field{Type: "number"}, `2e12`, FieldTooHigh},
		{gdiclient.Field{Type: "number", Max: new(5.0)}, `-2e12`, ""},
		{gdiclient.Field{Type: "number", Min: new(5.0)}, `"4"`, FieldTooLow},
		{gdiclient.Field{Type: "boolean", Required: true}, `0`, ""},
		{gdiclient.Field{Type: "boolean"}, `2`, FieldNotBoolean},
		{gdiclient.Field{Type: "select", Options: []string{"1", "2"}}, `2`, ""},
	} {
		var (
			r   Request
			bad faults
		)
		if err := json.Unmarshal([]byte(`{"form_data":{"":`+c.answer+`}}`), &r); err != nil {
			t.Fatal(err)
		}
		if r.checkForm(&bad, []gdiclient.Field{c.field}); firstCode(bad) != c.want {
			t.Errorf("%s for %+v: %v, want %q", c.answer, c.field, bad, c.want)
		}
	}
}
