package filing

import (
	"encoding/json"
	"errors"
	"strings"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

// MaxRequest is the size of the largest request that GDI takes, in bytes.
const MaxRequest = 36 << 20

// Request is what a caller files: GDI's document fields and, optionally, a case.
// A face decodes one from what it was sent, and gives it to [Service.Submit].
type Request struct {
	DocumentTypeAcronym string            `json:"document_type_acronym" doc:"From the catalogue's document types."`
	Reference           string            `json:"reference" doc:"What it is about, in at most 100 characters."`
	ContentHTML         string            `json:"content_html,omitempty" size:"large" doc:"For a plain type. Give at most one of content_html, form_data and pdf_base64."`
	FormData            map[string]Answer `json:"form_data,omitzero" doc:"For a type that has fields: a flat object."`
	PDFBase64           string            `json:"pdf_base64,omitempty" size:"large" doc:"For an imported type: a PDF of at most 20 MiB and 250 pages."`
	EmbeddedFiles       []File            `json:"embedded_files,omitempty" doc:"At most 10. Not with pdf_base64."`
	CaseID              string            `json:"case_id,omitempty" doc:"Propose the signed document to this case of the citizen's."`
	NewCase             *NewCase          `json:"new_case,omitempty" doc:"Open a case, and propose the signed document to it."`
	InReplyTo           string            `json:"in_reply_to,omitempty" doc:"The id of the citizen's notice that this answers. The document is proposed to that notice's case."`
	ExternalID          string            `json:"external_id,omitempty" doc:"Your own name for it, in at most 255 characters, to list by. It need not be unique."`
}

// File is an attachment.
type File struct {
	FileName      string `json:"file_name" doc:"Ending in csv, doc, docx, dxf, jpeg, jpg, ods, odt, pdf, png, txt, xls or xlsx."`
	ContentBase64 string `json:"content_base64" size:"large"`
}

// NewCase is a case to open.
type NewCase struct {
	CaseTemplateID string `json:"case_template_id" doc:"From the catalogue's case templates."`
	Reference      string `json:"reference" doc:"At most 250 characters."`
}

// Answer is the value of one field of a form. A text is good for a field of any
// type; the zero Answer is none.
type Answer struct {
	text    string // the text itself, or a number or boolean as JSON writes it
	isText  bool
	written string // a text's JSON, with its sender's own escapes
}

// Text returns the answer that says s.
func Text(s string) Answer { return Answer{text: s, isText: true} }

// UnmarshalJSON takes any value but an object or a list.
func (a *Answer) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return errors.New("must be a text, a number, a boolean or null")
	case '"':
		*a = Answer{isText: true, written: string(data)}
		return json.Unmarshal(data, &a.text)
	case 'n':
		*a = Answer{}
	default:
		*a = Answer{text: string(data)}
	}
	return nil
}

// tidy takes out what typing and tools add. Fingerprints are of the tidy
// request, so a change here can make a stored Idempotency-Key stop matching.
func (r *Request) tidy() {
	r.DocumentTypeAcronym = strings.TrimSpace(r.DocumentTypeAcronym)
	if r.DocumentTypeAcronym == strings.ToLower(r.DocumentTypeAcronym) {
		r.DocumentTypeAcronym = strings.ToUpper(r.DocumentTypeAcronym)
	}
	r.Reference, r.PDFBase64, r.CaseID = strings.TrimSpace(r.Reference), tidyBase64(r.PDFBase64), gdiid.Clean(r.CaseID)
	r.InReplyTo, r.ExternalID = gdiid.Clean(r.InReplyTo), strings.TrimSpace(r.ExternalID)
	for i, file := range r.EmbeddedFiles {
		r.EmbeddedFiles[i] = File{strings.TrimSpace(file.FileName), tidyBase64(file.ContentBase64)}
	}
	if r.NewCase != nil {
		r.NewCase = &NewCase{gdiid.Clean(r.NewCase.CaseTemplateID), strings.TrimSpace(r.NewCase.Reference)}
	}
}

// tidyBase64 drops line breaks and a data: prefix.
func tidyBase64(text string) string {
	if _, data, ok := strings.Cut(text, ";base64,"); ok && strings.HasPrefix(text, "data:") {
		text = data
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}
