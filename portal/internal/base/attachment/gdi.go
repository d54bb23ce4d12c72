package attachment

import (
	"bytes"
	"maps"
	"slices"
)

// GDI's limits.
const (
	// MaxPDFSize bounds an imported PDF, in bytes.
	MaxPDFSize = 20 << 20
	// MaxPages bounds an imported PDF.
	MaxPages = 250
	// MaxEmbedded is the most files that one document takes.
	MaxEmbedded = 10
)

// Extensions returns those that GDI takes for an embedded file, in order.
func Extensions() []string { return slices.Sorted(maps.Keys(headTests)) }

// Fits is GDI's own test that a file is what its extension says. It is laxer
// than [Judge], and is for files that must be sent exactly as they are.
func Fits(extension string, src Source) bool {
	head, err := readHead(src)
	if test := headTests[extension]; err != nil || test == nil || !test(head) {
		return false
	}
	return extension != "docx" && extension != "xlsx" || contains(src, "[Content_Types].xml")
}

var headTests = map[string]func(head []byte) bool{
	"pdf":  startsWith("%PDF"),
	"png":  startsWith("\x89PNG\r\n\x1a\n"),
	"jpg":  isJPEG,
	"jpeg": isJPEG,
	"doc":  isCompoundFile,
	"xls":  isCompoundFile,
	"docx": isZIP,
	"xlsx": isZIP,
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
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }
}

// isOpenDocument looks for a ZIP whose first entry is "mimetype", not compressed.
func isOpenDocument(head []byte) bool {
	const methodAt, nameAt = 8, 30
	return isZIP(head) && len(head) > nameAt && bytes.HasPrefix(head[nameAt:], []byte("mimetype")) &&
		bytes.HasPrefix(head[methodAt:], []byte{0, 0})
}

// isDXF looks for a drawing's first section, or for the code of a comment before it.
func isDXF(head []byte) bool {
	head = bytes.TrimPrefix(head[:min(len(head), 256)], []byte("\uFEFF"))
	return bytes.Contains(head, []byte("SECTION")) || bytes.HasPrefix(bytes.TrimSpace(head), []byte("999"))
}

func isPlainText(head []byte) bool { return !slices.Contains(head, 0) }
