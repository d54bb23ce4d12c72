package filing

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/attachment"
)

// GDI's limits.
const (
	maxReference     = 100
	maxCaseReference = 250
	maxFileName      = 255
	maxPDFMiB        = attachment.MaxPDFSize >> 20
	maxFiles         = attachment.MaxEmbedded
)

const maxExternalID = 255

// check holds a tidy request against the rules that need no catalogue.
func (r *Request) check() (bad faults) {
	r.checkDocument(&bad)
	r.checkFiles(&bad)
	r.checkCase(&bad)
	if r.ExternalID != "" {
		checkLine(&bad, "external_id", r.ExternalID, maxExternalID)
	}
	return bad
}

func checkLine(bad *faults, name, text string, limit int) {
	switch {
	case text == "":
		bad.add(name, FieldRequired)
	case utf8.RuneCountInString(text) > limit:
		bad.add(name, FieldTooLong, strconv.Itoa(limit))
	case strings.ContainsRune(text, 0):
		bad.add(name, FieldHasNUL)
	}
}

// contents names the fields that are given, of the three that can hold the document.
func (r *Request) contents() (names []string) {
	if r.ContentHTML != "" {
		names = append(names, "content_html")
	}
	if r.FormData != nil {
		names = append(names, "form_data")
	}
	if r.PDFBase64 != "" {
		names = append(names, "pdf_base64")
	}
	return names
}

func (r *Request) checkDocument(bad *faults) {
	checkLine(bad, "document_type_acronym", r.DocumentTypeAcronym, maxReference)
	checkLine(bad, "reference", r.Reference, maxReference)
	if r.FormData != nil && len(r.FormData) == 0 {
		bad.add("form_data", FieldEmpty)
	}
	if given := r.contents(); len(given) > 1 {
		for i, name := range given {
			bad.add(name, FieldConflicts, given[(i+1)%len(given)])
		}
	}
	if r.PDFBase64 != "" && checkContent(bad, "pdf_base64", r.PDFBase64, "pdf") > maxPDFMiB<<20 {
		bad.add("pdf_base64", FieldTooLarge, strconv.Itoa(maxPDFMiB))
	}
}

func (r *Request) checkFiles(bad *faults) {
	switch {
	case len(r.EmbeddedFiles) > maxFiles:
		bad.add("embedded_files", FieldTooManyFiles, strconv.Itoa(maxFiles))
		return
	case len(r.EmbeddedFiles) > 0 && r.PDFBase64 != "":
		bad.add("embedded_files", FieldConflicts, "pdf_base64")
	}
	for i, file := range r.EmbeddedFiles {
		name, extension := fmt.Sprintf("embedded_files[%d].", i), strings.ToLower(strings.TrimPrefix(path.Ext(file.FileName), "."))
		checkLine(bad, name+"file_name", file.FileName, maxFileName)
		if !slices.Contains(attachment.Extensions(), extension) {
			bad.add(name+"file_name", FieldBadExtension, attachment.Extensions()...)
		}
		checkContent(bad, name+"content_base64", file.ContentBase64, extension)
	}
}

// checkContent holds a file against its extension, and returns its size.
func checkContent(bad *faults, name, encoded, extension string) (size int) {
	content, err := base64.StdEncoding.DecodeString(encoded)
	switch {
	case err != nil:
		bad.add(name, FieldNotBase64)
	case len(content) == 0:
		bad.add(name, FieldEmpty)
	case slices.Contains(attachment.Extensions(), extension) && !attachment.Fits(extension, bytes.NewReader(content)):
		bad.add(name, FieldWrongContent, extension)
	}
	return len(content)
}

func (r *Request) checkCase(bad *faults) {
	if r.CaseID != "" && uuid.Validate(r.CaseID) != nil {
		bad.add("case_id", FieldNotCaseID)
	}
	if r.NewCase == nil {
		return
	}
	if r.CaseID != "" {
		bad.add("new_case", FieldConflicts, "case_id")
	} else if r.InReplyTo != "" {
		bad.add("new_case", FieldConflicts, "in_reply_to")
	}
	checkLine(bad, "new_case.case_template_id", r.NewCase.CaseTemplateID, maxReference)
	checkLine(bad, "new_case.reference", r.NewCase.Reference, maxCaseReference)
}
