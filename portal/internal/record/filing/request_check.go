package filing

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

// GDI's limits.
const (
	maxReference     = 100
	maxCaseReference = 250
	maxFileName      = 255
	maxPDFMiB        = 20
	maxFiles         = 10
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
		if fileTypes[extension] == nil {
			bad.add(name+"file_name", FieldBadExtension, slices.Sorted(maps.Keys(fileTypes))...)
		}
		checkContent(bad, name+"content_base64", file.ContentBase64, extension)
	}
}

// checkContent holds a file against its extension, and returns its size.
func checkContent(bad *faults, name, encoded, extension string) (size int) {
	content, err := base64.StdEncoding.DecodeString(encoded)
	switch fits := fileTypes[extension]; {
	case err != nil:
		bad.add(name, FieldNotBase64)
	case len(content) == 0:
		bad.add(name, FieldEmpty)
	case fits != nil && !fits(content):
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

// fileTypes has the extensions that GDI takes, each with GDI's own test of the
// content. A library that detects types would refuse files that GDI accepts,
// such as a .txt that holds XML.
var fileTypes = map[string]func(content []byte) bool{
	"pdf":  startsWith("%PDF"),
	"png":  startsWith("\x89PNG\r\n\x1a\n"),
	"jpg":  isJPEG,
	"jpeg": isJPEG,
	"doc":  isCompoundFile,
	"xls":  isCompoundFile,
	"docx": isOfficeZIP,
	"xlsx": isOfficeZIP,
	"odt":  isOpenDocument,
	"ods":  isOpenDocument,
	"dxf":  isDXF,
	"csv":  isPlainText,
	"txt":  isPlainText,
}

var (
	isJPEG         = startsWith("\xff\xd8\xff")
	isCompoundFile = startsWith("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	isZIP          = startsWith("PK\x03\x04")
)

func startsWith(magic string) func([]byte) bool {
	return func(content []byte) bool { return bytes.HasPrefix(content, []byte(magic)) }
}

func isOfficeZIP(content []byte) bool {
	return isZIP(content) && bytes.Contains(content, []byte("[Content_Types].xml"))
}

// isOpenDocument looks for a ZIP whose first entry is "mimetype", not compressed.
func isOpenDocument(content []byte) bool {
	const methodAt, nameAt = 8, 30
	return isZIP(content) && len(content) > nameAt && bytes.HasPrefix(content[nameAt:], []byte("mimetype")) &&
		bytes.HasPrefix(content[methodAt:], []byte{0, 0})
}

// isDXF looks for a drawing's first section, or for the code of a comment before it.
func isDXF(content []byte) bool {
	head := bytes.TrimPrefix(content[:min(len(content), 256)], []byte("\uFEFF"))
	return bytes.Contains(head, []byte("SECTION")) || bytes.HasPrefix(bytes.TrimSpace(head), []byte("999"))
}

func isPlainText(content []byte) bool { return !slices.Contains(content[:min(len(content), 8192)], 0) }
