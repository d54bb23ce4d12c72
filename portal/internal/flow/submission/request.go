package submission

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// GDI's limits, in characters.
const (
	maxReference     = 100
	maxCaseReference = 250
)

// attached returns the files that go inside the document, and its parts.
func (f *Form) attached() (embedded []draft.File, parts []filing.Part) {
	for _, a := range f.Version.AttachmentsFor(f.choices()) {
		switch files := f.FilesOf(a.Name); {
		case !a.IsPart():
			embedded = append(embedded, files...)
		case len(files) > 0:
			parts = append(parts, filing.Part{
				Name: a.Name, Label: a.Label, DocumentTypeAcronym: a.DocumentTypeAcronym, Reference: fmt.Sprintf("%.*s", maxReference, a.Label),
				Open: func(ctx context.Context) (io.ReadCloser, error) { return f.pdfOf(ctx, files), nil },
			})
		}
	}
	return embedded, parts
}

// pdfOf makes a part's PDF as it is read.
func (f *Form) pdfOf(ctx context.Context, files []draft.File) io.ReadCloser {
	pdf, writer := io.Pipe()
	go func() {
		var err error
		defer func() { writer.CloseWithError(err) }()
		defer fault.Recover(&err)
		err = f.WriteFiles(ctx, writer, files...)
	}()
	return pdf
}

// request returns the main document, with the answers of the pages that apply and no others.
func (f *Form) request(ctx context.Context, embedded []draft.File) (*filing.Request, error) {
	v := f.Version
	r := &filing.Request{DocumentTypeAcronym: v.DocumentTypeAcronym, Reference: v.Title, InReplyTo: f.InReplyTo}
	if v.CaseTemplateID != "" && f.InReplyTo == "" {
		reference := strings.TrimSuffix(v.Title+" - "+f.Citizen.Person().Name, " - ") // GDI may have yet to say who they are
		r.NewCase = &filing.NewCase{CaseTemplateID: v.CaseTemplateID, Reference: fmt.Sprintf("%.*s", maxCaseReference, reference)}
	}
	if v.GDI.HasForm {
		r.FormData = f.formData()
	} else {
		r.ContentHTML = f.contentHTML()
	}
	for _, file := range embedded {
		var content strings.Builder
		content.Grow(base64.StdEncoding.EncodedLen(int(file.Size)))
		encoder := base64.NewEncoder(base64.StdEncoding, &content)
		if err := errors.Join(f.WriteFiles(ctx, encoder, file), encoder.Close()); err != nil {
			return nil, err
		}
		r.EmbeddedFiles = append(r.EmbeddedFiles, filing.File{FileName: freeName(r.EmbeddedFiles, file.Name), ContentBase64: content.String()})
	}
	return r, nil
}

// freeName numbers a name that is taken: a phone may call every photo "image.jpg".
func freeName(taken []filing.File, name string) string {
	free, extension := name, path.Ext(name)
	for n := 2; slices.ContainsFunc(taken, func(f filing.File) bool { return strings.EqualFold(f.FileName, free) }); n++ {
		free = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension)
	}
	return free
}

func (f *Form) formData() map[string]filing.Answer {
	data := map[string]filing.Answer{}
	for _, page := range f.Pages() {
		for _, field := range page.Fields {
			if answer, _ := f.read(field); answer.String() != "" {
				data[field.Name] = answer
			}
		}
	}
	if len(data) == 0 { // GDI refuses an empty form, and takes a null
		data[f.Version.Steps[0].Fields[0].Name] = filing.Answer{}
	}
	return data
}

// contentHTML writes the questions and answers of a plain type. All of them are text.
func (f *Form) contentHTML() string {
	var b strings.Builder
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(&b, "<p><strong>%s</strong><br>%s</p>", html.EscapeString(label), strings.ReplaceAll(html.EscapeString(text), "\n", "<br>"))
		}
	}
	fmt.Fprintf(&b, "<h2>%s</h2>", html.EscapeString(f.Title))
	for _, page := range f.Pages() {
		fmt.Fprintf(&b, "<h3>%s</h3>", html.EscapeString(page.Title))
		for _, field := range page.Fields {
			line(field.Label, f.Shown(field))
		}
		for _, a := range page.Attachments {
			var names []string
			for _, file := range f.FilesOf(a.Name) {
				names = append(names, file.Name)
			}
			line(a.Label, strings.Join(names, "\n"))
		}
	}
	return b.String()
}
