package filing

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"unicode/utf8"
)

// writeDocument writes the JSON that GDI is sent. It goes piece by piece, since
// encoding/json would first build all of it in a buffer that grows by doubling.
// With asWritten, a form's texts keep the escapes that they came with.
func (r Request) writeDocument(to io.Writer, asWritten bool) error {
	w := jsonWriter{bufio.NewWriter(to)}
	w.text(`{"document_type_acronym":`, r.DocumentTypeAcronym)
	w.text(`,"reference":`, r.Reference)
	if r.ContentHTML != "" {
		w.text(`,"content_html":`, r.ContentHTML)
	}
	if r.FormData != nil {
		w.raw(`,"form_data":{`)
		comma := ""
		for _, name := range slices.Sorted(maps.Keys(r.FormData)) {
			w.text(comma, name)
			switch answer := r.FormData[name]; {
			case asWritten && answer.written != "":
				w.raw(":", answer.written)
			case answer.isText:
				w.text(":", answer.text)
			default:
				w.raw(":", cmp.Or(answer.text, "null"))
			}
			comma = ","
		}
		w.raw("}")
	}
	if r.PDFBase64 != "" {
		w.text(`,"pdf_base64":`, r.PDFBase64)
	}
	opening := `,"embedded_files":[`
	for _, file := range r.EmbeddedFiles {
		name, _ := json.Marshal(file.FileName) // a string always encodes; stored fingerprints have its "&" escaped
		w.raw(opening, `{"file_name":`, string(name))
		w.text(`,"content_base64":`, file.ContentBase64)
		w.raw("}")
		opening = ","
	}
	if len(r.EmbeddedFiles) > 0 {
		w.raw("]")
	}
	w.raw("}")
	return w.Flush()
}

func (r Request) write(_ context.Context, to io.Writer) error { return r.writeDocument(to, false) }

// jsonWriter leaves errors to Flush, which reports the first.
type jsonWriter struct{ *bufio.Writer }

func (w jsonWriter) raw(parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}

// text writes what comes before a string, and then the string in quotes.
func (w jsonWriter) text(before, s string) {
	const pieceSize = 32 << 10
	var piece bytes.Buffer
	encoder := json.NewEncoder(&piece)
	encoder.SetEscapeHTML(false) // six bytes for each "<" could take it past GDI's limit
	w.raw(before, `"`)
	for s != "" {
		end := min(len(s), pieceSize)
		for end < len(s) && !utf8.RuneStart(s[end]) {
			end++
		}
		piece.Reset()
		_ = encoder.Encode(s[:end]) // a string always encodes
		_, _ = w.Write(piece.Bytes()[len(`"`) : piece.Len()-len("\"\n")])
		s = s[end:]
	}
	w.raw(`"`)
}

// fingerprints returns the hashes by which a tidy request is known. The first
// is the one to store: it is the same however the JSON was laid out or escaped.
// A form has a second, since the first release hashed its texts as written.
func (r Request) fingerprints() []string {
	sums := []string{r.fingerprint(false)}
	if len(r.FormData) > 0 {
		sums = append(sums, r.fingerprint(true))
	}
	return sums
}

func (r Request) fingerprint(asWritten bool) string {
	sum := sha256.New()
	// A hash takes every write, and strings always encode.
	_ = r.writeDocument(sum, asWritten)
	_ = json.NewEncoder(sum).Encode(Request{CaseID: r.CaseID, NewCase: r.NewCase, InReplyTo: r.InReplyTo, ExternalID: r.ExternalID})
	return hex.EncodeToString(sum.Sum(nil))
}
