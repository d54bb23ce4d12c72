package bundle

import (
	"bytes"
	_ "embed" // for LEAME.txt
	"slices"
	"strings"
	"text/template"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
)

// In LEAME.txt, commands and nothing else are indented by four spaces.
//
//go:embed LEAME.txt.tmpl
var readmeText string

var readmeTemplate = template.Must(template.New(readmeFile).Funcs(template.FuncMap{"line": oneLine}).Parse(readmeText))

// readmeData is what LEAME.txt is made from.
type readmeData struct {
	Contents
	Portal     string
	SelfSigned bool
	Seals      []readmeSeal
	// Stamped are the seals with a stamp and Unstamped the others.
	Stamped, Unstamped []readmeSeal
	Stamping           bool
	Tied               []tie
}

type readmeSeal struct {
	Name        string // without an extension
	Certificate string // a file's name
	EarlierKey  bool
	Stamp       *seal.Stamp
}

// Has reports whether the package holds that file of its subject.
func (d readmeData) Has(name string) bool {
	return slices.ContainsFunc(d.Files, func(f File) bool { return f.Name == name && f.Content != nil })
}

// IsTied reports whether an event holds the file's hash.
func (d readmeData) IsTied(name string) bool {
	return slices.ContainsFunc(d.Tied, func(t tie) bool { return t.File == name })
}

func (b *Bundle) readme(tied []tie) ([]byte, error) {
	data := readmeData{
		Contents: b.contents, Portal: b.portal, Stamping: b.stamping, Tied: tied,
		SelfSigned: seal.SelfSigned(b.key.Certificate()),
	}
	for _, s := range b.seals {
		one := readmeSeal{Name: strings.TrimSuffix(sealFile(s.Number, ""), "."), Certificate: b.certificateOf(s)}
		one.EarlierKey = one.Certificate != certificateFile
		if s.Stamp == nil {
			data.Unstamped = append(data.Unstamped, one)
		} else {
			var err error
			if one.Stamp, err = seal.ParseStamp(s.Stamp, s.Text()); err != nil {
				return nil, err
			}
			data.Stamped = append(data.Stamped, one)
		}
		data.Seals = append(data.Seals, one)
	}
	var text bytes.Buffer
	err := readmeTemplate.Execute(&text, data)
	return text.Bytes(), err
}

// oneLine keeps text that others wrote from starting a line, where it could pass for a command.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}
