// Package spreadsheet sends lists as CSV files that Excel opens rightly in
// Argentina: UTF-8 with a byte order mark, semicolons, CRLF and local times.
package spreadsheet

import (
	"bytes"
	"encoding/csv"
	"iter"
	"log/slog"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	byteOrderMark = "\ufeff"
	// chunkSize is how much is gathered before it is sent, and chunkTimeout how
	// long the reader then has to take it.
	chunkSize    = 64 << 10
	chunkTimeout = 2 * time.Minute

	incomplete = "ARCHIVO INCOMPLETO: la descarga se interrumpió y faltan filas. Descargalo de nuevo."
)

// Config is what all the portal's files share.
type Config struct {
	Zone *time.Location
	Log  *slog.Logger
}

// Column is a heading, and how a row fills the cell below it.
type Column[T any] struct {
	heading string
	cell    func(T, *time.Location) string
}

// Text is a column of anybody's text, which a spreadsheet will not run. Write a
// CUIL with its hyphens, or it is taken for a number.
func Text[T any](heading string, text func(T) string) Column[T] {
	return Column[T]{heading, func(row T, _ *time.Location) string { return inert(text(row)) }}
}

// Time is a column of local times. A nil one leaves its cell empty.
func Time[T any](heading string, at func(T) *time.Time) Column[T] {
	return Column[T]{heading, func(row T, zone *time.Location) string {
		if t := at(row); t != nil {
			return t.In(zone).Format("02/01/2006 15:04:05")
		}
		return ""
	}}
}

// altered matches what a spreadsheet would not show as it is: a formula, or
// digits of which it would drop the first or round the last.
var altered = regexp.MustCompile(`^(?:[=+\-@]|0\d+$|\d{12,}$)`)

// inert returns text on one line, after an apostrophe if it would be altered.
func inert(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf)
	}), " ")
	if altered.MatchString(norm.NFKC.String(text)) { // some spreadsheets take "＝" for "="
		return "'" + text
	}
	return text
}

// Send answers with rows as the file name.csv, holding few of them at a time.
//
// If rows fails before anything is sent, Send returns the error. If it fails
// later, Send logs it, ends the file with a line that says so, and drops the
// connection. The line is for proxies that hide a dropped connection.
func Send[T any](cfg Config, w http.ResponseWriter, r *http.Request, name string, columns []Column[T], rows iter.Seq2[T, error]) error {
	f := newFile(w, name)
	cells := make([]string, len(columns))
	for i, column := range columns {
		cells[i] = column.heading
	}
	f.add(cells...)
	if r.Method == http.MethodHead {
		f.begin()
		return nil
	}
	for row, err := range rows {
		if err != nil && !f.begun {
			return err
		} else if err != nil {
			if r.Context().Err() == nil {
				cfg.Log.ErrorContext(r.Context(), "a CSV file was cut short", "file", name, "error", err)
			}
			f.add(incomplete)
			f.send()
			panic(http.ErrAbortHandler)
		}
		for i, column := range columns {
			cells[i] = column.cell(row, cfg.Zone)
		}
		if f.add(cells...); f.unsent.Len() >= chunkSize {
			f.send()
		}
	}
	f.send()
	return nil
}

// file is an answer that is under way.
type file struct {
	w      http.ResponseWriter
	name   string
	csv    *csv.Writer
	unsent *bytes.Buffer
	begun  bool
}

func newFile(w http.ResponseWriter, name string) *file {
	f := &file{w: w, name: name, unsent: bytes.NewBufferString(byteOrderMark)}
	f.csv = csv.NewWriter(f.unsent)
	f.csv.Comma, f.csv.UseCRLF = ';', true
	return f
}

func (f *file) add(cells ...string) {
	_ = f.csv.Write(cells) // a bytes.Buffer takes everything
	f.csv.Flush()
}

func (f *file) begin() {
	f.begun = true
	h := f.w.Header()
	h.Set("Content-Type", "text/csv; charset=utf-8")
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": f.name + ".csv"}))
	h.Set("Cache-Control", "no-store")
}

// send ends the request if the reader has gone.
func (f *file) send() {
	if !f.begun {
		f.begin()
	}
	// Not every ResponseWriter has deadlines or a buffer, and the file is whole without them.
	control := http.NewResponseController(f.w)
	_ = control.SetWriteDeadline(time.Now().Add(chunkTimeout))
	if _, err := f.unsent.WriteTo(f.w); err != nil {
		panic(http.ErrAbortHandler)
	}
	_ = control.Flush()
}
