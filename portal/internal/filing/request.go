package filing

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
)

// GDI's limits.
const (
	// MaxRequest is the size of the largest request, in bytes.
	MaxRequest       = 36 << 20
	maxReference     = 100
	maxCaseReference = 250
	maxPDF           = 20 << 20
	maxFiles         = 10
	fileExtensions   = "csv doc docx dxf jpeg jpg ods odt pdf png txt xls xlsx"
)

// Request is what a caller files: GDI's document fields and, optionally, a case.
type Request struct {
	DocumentTypeAcronym string                     `json:"document_type_acronym" doc:"From the catalogue's document types."`
	Reference           string                     `json:"reference" doc:"What it is about, in at most 100 characters."`
	ContentHTML         string                     `json:"content_html,omitempty" doc:"For a plain type. Give at most one of content_html, form_data and pdf_base64."`
	FormData            map[string]json.RawMessage `json:"form_data,omitzero" doc:"For a type that has fields: a flat object."`
	PDFBase64           string                     `json:"pdf_base64,omitempty" doc:"For an imported type: a PDF of at most 20 MiB and 250 pages."`
	EmbeddedFiles       []File                     `json:"embedded_files,omitempty" doc:"At most 10. Not with pdf_base64."`
	CaseID              string                     `json:"case_id,omitempty" doc:"Propose the signed document to this case of the citizen's."`
	NewCase             *NewCase                   `json:"new_case,omitempty" doc:"Open a case, and propose the signed document to it."`
}

// File is an attachment.
type File struct {
	FileName      string `json:"file_name" doc:"Ending in csv, doc, docx, dxf, jpeg, jpg, ods, odt, pdf, png, txt, xls or xlsx."`
	ContentBase64 string `json:"content_base64"`
}

// NewCase is a case to open.
type NewCase struct {
	CaseTemplateID string `json:"case_template_id" doc:"From the catalogue's case templates."`
	Reference      string `json:"reference" doc:"At most 250 characters."`
}

// badFields gathers what is wrong with a request, so that one answer names it all.
type badFields []fault.Field

func (b *badFields) add(name, format string, args ...any) {
	if len(*b) < 50 && !slices.ContainsFunc(*b, func(f fault.Field) bool { return f.Name == name }) {
		*b = append(*b, fault.Field{Name: fmt.Sprintf("%.100s", name), Message: fmt.Sprintf(format, args...)})
	}
}

func (b badFields) err() error {
	if b == nil {
		return nil
	}
	return fault.Invalid(b...)
}

// skipped lets a decoder list an object's keys without copying their values.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// parse reads and tidies a request, and checks it against GDI's limits. err is
// for a body that is not a JSON object at all.
func parse(body []byte) (r Request, bad badFields, err error) {
	if !utf8.Valid(body) {
		// Decoding would turn every accent into U+FFFD, in a document about to be signed.
		return r, nil, &fault.Error{Status: http.StatusBadRequest, Message: "the body is not UTF-8"}
	}
	var keys map[string]skipped
	if err := json.Unmarshal(body, &keys); err != nil {
		message := "the body is not a JSON object"
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			message = fmt.Sprintf("the body is not JSON: %v, at byte %d", syntax, syntax.Offset)
		}
		return r, nil, &fault.Error{Status: http.StatusBadRequest, Message: message}
	}
	fields := reflect.VisibleFields(reflect.TypeFor[Request]())
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !slices.ContainsFunc(fields, func(f reflect.StructField) bool {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			return strings.EqualFold(name, key)
		}) {
			bad.add(key, "is not a field of a filing")
		}
	}
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(body, &r)); ok {
		bad.add(mistyped.Field, "cannot be a JSON %s", mistyped.Value)
	}
	r.checkDocument(&bad)
	r.checkFiles(&bad)
	r.checkCase(&bad)
	return r, bad, nil
}

func checkLine(bad *badFields, name string, text *string, limit int) {
	*text = strings.TrimSpace(*text)
	if n := utf8.RuneCountInString(*text); n == 0 {
		bad.add(name, "is required")
	} else if n > limit {
		bad.add(name, "has %d characters, and GDI takes %d", n, limit)
	} else if strings.ContainsRune(*text, 0) {
		bad.add(name, "has a NUL character")
	}
}

func (r *Request) checkDocument(bad *badFields) {
	checkLine(bad, "document_type_acronym", &r.DocumentTypeAcronym, maxReference)
	if r.DocumentTypeAcronym == strings.ToLower(r.DocumentTypeAcronym) {
		r.DocumentTypeAcronym = strings.ToUpper(r.DocumentTypeAcronym)
	}
	checkLine(bad, "reference", &r.Reference, maxReference)

	var given []string
	for name, set := range map[string]bool{"content_html": r.ContentHTML != "", "form_data": r.FormData != nil, "pdf_base64": r.PDFBase64 != ""} {
		if set {
			given = append(given, name)
		}
	}
	if slices.Sort(given); len(given) > 1 {
		for _, name := range given {
			bad.add(name, "give only one of %s", strings.Join(given, ", "))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.FormData)) {
		if value := r.FormData[name]; bytes.HasPrefix(value, []byte("{")) || bytes.HasPrefix(value, []byte("[")) {
			bad.add("form_data."+name, "must be a text, a number, a boolean or null")
		}
	}
	if r.PDFBase64 != "" {
		switch size, head := checkBase64(bad, "pdf_base64", &r.PDFBase64); {
		case !bytes.HasPrefix(head, []byte("%PDF")):
			bad.add("pdf_base64", "is not a PDF: it does not start with %%PDF")
		case size > maxPDF:
			bad.add("pdf_base64", "is %d bytes, and GDI takes 20 MiB", size)
		}
	}
}

func (r *Request) checkFiles(bad *badFields) {
	switch {
	case len(r.EmbeddedFiles) > maxFiles:
		bad.add("embedded_files", "has %d files, and GDI takes %d", len(r.EmbeddedFiles), maxFiles)
		return
	case len(r.EmbeddedFiles) > 0 && r.PDFBase64 != "":
		bad.add("embedded_files", "cannot go with pdf_base64")
	}
	for i := range r.EmbeddedFiles {
		file, name := &r.EmbeddedFiles[i], fmt.Sprintf("embedded_files[%d].", i)
		checkLine(bad, name+"file_name", &file.FileName, 255)
		if !slices.Contains(strings.Fields(fileExtensions), strings.ToLower(strings.TrimPrefix(path.Ext(file.FileName), "."))) {
			bad.add(name+"file_name", "must end in one of: %s", fileExtensions)
		}
		if size, _ := checkBase64(bad, name+"content_base64", &file.ContentBase64); size == 0 {
			bad.add(name+"content_base64", "is empty")
		}
	}
}

func (r *Request) checkCase(bad *badFields) {
	if r.CaseID = gateway.ID(r.CaseID); r.CaseID != "" && uuid.Validate(r.CaseID) != nil {
		bad.add("case_id", "must be the case's UUID, not its number")
	}
	if r.NewCase == nil {
		return
	}
	if r.CaseID != "" {
		bad.add("new_case", "cannot go with case_id")
	}
	r.NewCase.CaseTemplateID = gateway.ID(r.NewCase.CaseTemplateID)
	checkLine(bad, "new_case.case_template_id", &r.NewCase.CaseTemplateID, maxReference)
	checkLine(bad, "new_case.reference", &r.NewCase.Reference, maxCaseReference)
}

// checkBase64 takes out of text the line breaks and the data: prefix that tools
// add, and returns the size and the first bytes of what it encodes.
func checkBase64(bad *badFields, name string, text *string) (size int64, head []byte) {
	if _, data, ok := strings.Cut(*text, ";base64,"); ok && strings.HasPrefix(*text, "data:") {
		*text = data
	}
	*text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, *text)
	decoder := base64.NewDecoder(base64.StdEncoding, strings.NewReader(*text))
	head, err := io.ReadAll(io.LimitReader(decoder, 4))
	size, restErr := io.Copy(io.Discard, decoder)
	if cmp.Or(err, restErr) != nil {
		bad.add(name, "is not standard base64")
	}
	return size + int64(len(head)), head
}

// document is the JSON that GDI is sent. Base64 needs no escaping, so the large
// values are read where they lie instead of being copied into one buffer.
func (r Request) document() (body io.Reader, size int64, err error) {
	var head strings.Builder
	encoder := json.NewEncoder(&head)
	encoder.SetEscapeHTML(false) // six bytes for each "<" could take it past GDI's limit
	if err := encoder.Encode(Request{DocumentTypeAcronym: r.DocumentTypeAcronym, Reference: r.Reference, ContentHTML: r.ContentHTML, FormData: r.FormData}); err != nil {
		return nil, 0, err
	}
	parts := []string{strings.TrimSuffix(head.String(), "}\n")}
	if r.PDFBase64 != "" {
		parts = append(parts, `,"pdf_base64":"`, r.PDFBase64, `"`)
	}
	opening := `,"embedded_files":[`
	for _, file := range r.EmbeddedFiles {
		name, err := json.Marshal(file.FileName)
		if err != nil {
			return nil, 0, err
		}
		parts = append(parts, opening+`{"file_name":`+string(name)+`,"content_base64":"`, file.ContentBase64, `"}`)
		opening = ","
	}
	if len(r.EmbeddedFiles) > 0 {
		parts = append(parts, "]")
	}
	var readers []io.Reader
	for _, part := range append(parts, "}") {
		// Hiding WriteTo keeps io.Copy from converting a whole string to bytes.
		readers, size = append(readers, struct{ io.Reader }{strings.NewReader(part)}), size+int64(len(part))
	}
	return io.MultiReader(readers...), size, nil
}
