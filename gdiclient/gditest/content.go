package gditest

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxPDFBytes      = 20 << 20
	maxPDFPages      = 250
	maxEmbeddedFiles = 10
	maxTextLength    = 20_000
	maxMagnitude     = 1e12
)

var (
	pdfPage      = regexp.MustCompile(`/Type\s*/Page\b`)
	emailAddress = regexp.MustCompile(`^[^@\s]+@[^@\s]+\.[^@\s]+$`)
)

const (
	jpegMagic = "\xff\xd8\xff"
	oleMagic  = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	zipMagic  = "PK\x03\x04"
)

// embeddedMagic has the extensions that an embedded file may have, and how such
// a file begins. Text begins with anything.
var embeddedMagic = map[string]string{
	".csv": "", ".dxf": "", ".txt": "",
	".pdf": "%PDF", ".png": "\x89PNG\r\n\x1a\n", ".jpg": jpegMagic, ".jpeg": jpegMagic,
	".doc": oleMagic, ".xls": oleMagic,
	".docx": zipMagic, ".xlsx": zipMagic, ".odt": zipMagic, ".ods": zipMagic,
}

// checkDocument judges the body of POST /documents, and returns what the
// simulator keeps of it.
func checkDocument(raw []byte) (acronym, reference string, bad complaint) {
	body, badBody := parseObject(raw)
	acronym, badAcronym := body.text("document_type_acronym")
	reference, badReference := body.text("reference")
	if bad = cmp.Or(badBody, badAcronym, badReference); bad != "" {
		return "", "", bad
	}
	for _, t := range documentTypes {
		if t.Acronym == acronym {
			return acronym, reference, t.check(body)
		}
	}
	return "", "", complain("Tipo de documento '%s' no habilitado para firma ciudadana (TAD)", acronym)
}

func (t documentType) check(body object) complaint {
	for _, name := range []string{"content_html", "form_data", "pdf_base64"} {
		if name != t.content && body[name] != nil {
			return complain("El tipo de documento '%s' no admite '%s': use '%s'", t.Acronym, name, t.content)
		}
	}
	files, ok := body["embedded_files"].([]any)
	if !ok && body["embedded_files"] != nil {
		return "'embedded_files' debe ser una lista"
	}
	content := body[t.content]
	switch t.content {
	case "form_data":
		return cmp.Or(checkForm(t.fields, content), checkEmbedded(files))
	case "pdf_base64":
		if len(files) > 0 {
			return "'embedded_files' no está soportado en documentos importados"
		}
		return checkImported(content)
	}
	if _, ok := content.(string); !ok && content != nil {
		return "'content_html' debe ser un texto"
	}
	return checkEmbedded(files)
}

// decodeFile returns nothing unless v is a string of padded base64.
func decodeFile(v any) []byte {
	text, _ := v.(string)
	file, err := base64.StdEncoding.DecodeString(text)
	if err != nil || strings.ContainsAny(text, "\r\n") {
		return nil
	}
	return file
}

func isPDF(file []byte) bool { return bytes.HasPrefix(file, []byte("%PDF")) }

func checkImported(content any) complaint {
	switch file := decodeFile(content); {
	case content == nil:
		return "'pdf_base64' es requerido para un tipo de documento Importado"
	case !isPDF(file):
		return "'pdf_base64' no decodifica a un PDF valido"
	case len(file) > maxPDFBytes:
		return "El PDF supera el máximo de 20 MB"
	case len(pdfPage.FindAllIndex(file, maxPDFPages+1)) > maxPDFPages:
		return complain("El PDF supera el máximo de %d páginas", maxPDFPages)
	}
	return ""
}

func checkEmbedded(files []any) complaint {
	if len(files) > maxEmbeddedFiles {
		return complain("'embedded_files' admite hasta %d archivos", maxEmbeddedFiles)
	}
	for _, v := range files {
		entry, _ := v.(map[string]any)
		name, bad := object(entry).text("file_name")
		extension, file := strings.ToLower(path.Ext(name)), decodeFile(entry["content_base64"])
		magic, allowed := embeddedMagic[extension]
		isText := extension == ".csv" || extension == ".txt"
		switch {
		case bad != "":
			return bad
		case !allowed:
			return complain("Extensión no permitida en '%s'", name)
		case len(file) == 0:
			return complain("El 'content_base64' de '%s' está vacío o no es base64", name)
		case !bytes.HasPrefix(file, []byte(magic)), isText && bytes.Contains(file[:min(len(file), 8<<10)], []byte{0}):
			return complain("El contenido de '%s' no corresponde a su extensión", name)
		}
	}
	return ""
}

func checkForm(fields []field, content any) complaint {
	values, _ := content.(map[string]any)
	if len(values) == 0 {
		return "'form_data' es requerido y debe ser un objeto no vacío"
	}
	unknown := maps.Clone(values)
	for _, f := range fields {
		delete(unknown, f.Name)
	}
	if len(unknown) > 0 {
		return complain("Campos no definidos en el formulario: ['%s']", strings.Join(slices.Sorted(maps.Keys(unknown)), "', '"))
	}
	for _, f := range fields {
		if bad := f.check(values[f.Name]); bad != "" {
			return complain("El campo '%s' %s", f.Label, bad)
		}
	}
	return ""
}

// check returns the end of a sentence about the field.
func (f field) check(value any) complaint {
	text, isText := value.(string)
	// To GDI null, "" and [] are no value, whatever the type. White space is one.
	list, isList := value.([]any)
	if value == nil || value == "" || isList && len(list) == 0 {
		if f.Required {
			return "es requerido"
		}
		return ""
	}
	switch f.Type {
	case "number":
		return f.checkNumber(value)
	case "date":
		if date, err := time.Parse(time.DateOnly, text); err != nil || date.Year() < 1900 || date.Year() > 2200 {
			return "debe ser una fecha YYYY-MM-DD entre 1900 y 2200"
		}
	case "select":
		if !slices.Contains(f.Options, text) {
			return complain("debe ser uno de: %s", strings.Join(f.Options, ", "))
		}
	case "boolean":
		if _, ok := value.(bool); !ok {
			return "debe ser true o false"
		}
	case "file":
		return "es de tipo archivo: no disponible via TAD"
	default:
		if limit := cmp.Or(f.MaxLength, maxTextLength); !isText || utf8.RuneCountInString(text) > limit {
			return complain("debe ser un texto de hasta %d caracteres", limit)
		}
		if f.Type == "email" && !emailAddress.MatchString(text) {
			return "debe ser un email valido"
		}
	}
	return ""
}

func (f field) checkNumber(value any) complaint {
	n, ok := value.(float64)
	if text, isText := value.(string); isText {
		var err error
		n, err = strconv.ParseFloat(strings.TrimSpace(text), 64)
		ok = err == nil && !strings.ContainsAny(text, "xX") // hexadecimal is Go's own
	}
	if !ok || math.IsNaN(n) {
		return "debe ser un numero"
	}
	low, high := -maxMagnitude, maxMagnitude
	if f.Min != nil || f.Max != nil {
		low, high = *cmp.Or(f.Min, new(-math.MaxFloat64)), *cmp.Or(f.Max, new(math.MaxFloat64))
	}
	if n < low || n > high {
		return complain("debe estar entre %g y %g", low, high)
	}
	return ""
}
