package attachment

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/gabriel-vasile/mimetype"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// detect returns the usual extension of a file that starts with head, or "".
func detect(head []byte) string {
	extension := strings.TrimPrefix(mimetype.Detect(head).Extension(), ".")
	if extension == "apng" {
		return "png"
	}
	return extension
}

func isPhoto(extension string) bool {
	return extension == "jpg" || extension == "png" || extension == "webp"
}

func isUTF16(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
}

// identify returns the extension that a file should have. The one that its name
// claims counts only where the content does not settle it: among kinds of text,
// and among office files, which share their containers.
func identify(src Source, claimed string) (string, error) {
	head, err := readHead(src)
	if err != nil {
		return "", err
	} else if len(head) == 0 {
		return "", Empty
	}
	detected := detect(head)
	candidates := []string{claimed, detected}
	switch detected {
	case "pdf", "jpg", "png", "webp":
		return detected, nil
	case "heic", "heif":
		return "", HEIC
	case "dwg":
		return "", DWG
	case "doc", "docx", "xls", "xlsx", "odt", "ods":
		slices.Reverse(candidates)
	}
	if isUTF16(head) {
		// It is judged as the UTF-8 that will be sent. This decoder replaces what it cannot read.
		head, _, _ = transform.Bytes(utf.BOMOverride(transform.Nop), head)
		src = bytes.NewReader(head)
	}
	for _, extension := range candidates {
		if !Fits(extension, src) {
			continue
		}
		if extension == "pdf" || extension == "jpeg" || isPhoto(extension) {
			return "", Damaged // it starts like one, but too little of it is there to detect
		}
		return extension, nil
	}
	// Office wraps a file that has a password in its older container.
	if isCompoundFile(head) && (claimed == "docx" || claimed == "xlsx") {
		return "", Protected
	}
	return "", UnknownType
}

// maxStem keeps a name within the 255 bytes of most file systems, accents and all.
const maxStem = 80

// splitName returns a name without its folders, its extension or the characters
// that a file system or a header would trip on, and the extension in lower case.
func splitName(name string) (stem, extension string) {
	name = norm.NFC.String(name[strings.LastIndexAny(name, `/\`)+1:])
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".,-_()+°", r) {
			return r
		}
		return ' '
	}, name)
	name = strings.Join(strings.Fields(name), " ")
	// In "Nota del 3.4.2026" and "Expte. 12", what follows the last point is no extension.
	if last := path.Ext(name); len(last) <= len(".jpeg") && strings.ContainsFunc(last, unicode.IsLetter) && !strings.Contains(last, " ") {
		name, extension = strings.TrimSuffix(name, last), strings.ToLower(last[1:])
	}
	return cmp.Or(strings.Trim(fmt.Sprintf("%.*s", maxStem, name), ". "), "archivo"), extension
}
