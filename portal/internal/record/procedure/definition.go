package procedure

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/store"
)

// Document is a procedure in the format in which towns exchange it, by API or as
// a file. Versions are stored in that format too, so its names never change.
type Document struct {
	ID   string `json:"id,omitempty" readOnly:"true"`
	Slug string `json:"slug,omitempty" readOnly:"true"`
	Definition
	Published          bool       `json:"published" required:"false" doc:"Whether citizens can start it."`
	UnpublishedChanges bool       `json:"unpublished_changes,omitempty" readOnly:"true" doc:"The console's editor holds changes that citizens do not get yet, and that are not shown here."`
	OutdatedSince      *time.Time `json:"outdated_since,omitempty" readOnly:"true" doc:"GDI's catalogue has changed under it. Publishing it again clears this."`
}

// Definition is what staff say of a procedure.
type Definition struct {
	Title               string       `json:"title"`
	Summary             string       `json:"summary" required:"false" doc:"Markdown: what it is, and what a citizen needs."`
	Category            string       `json:"category" required:"false"`
	Reply               bool         `json:"reply" required:"false" doc:"It is offered as a reply to a notice, and then files into that notice's case."`
	DocumentTypeAcronym string       `json:"document_type_acronym" doc:"A type with a form at GDI, or a plain one."`
	CaseTemplateID      string       `json:"case_template_id,omitempty" doc:"The kind of case that it opens. Left out, it opens none."`
	CaseTemplateAcronym string       `json:"case_template_acronym,omitempty" doc:"Finds the template when case_template_id is another town's."`
	Steps               []Step       `json:"steps" required:"false" nullable:"false" doc:"Left out for a type with a form, all of GDI's fields are asked."`
	Attachments         []Attachment `json:"attachments" required:"false" nullable:"false"`
}

// Step is one page of the form.
type Step struct {
	Title  string     `json:"title"`
	When   *Condition `json:"when,omitempty"`
	Fields []Field    `json:"fields" nullable:"false"`
}

// Field is one question. In a type with a form at GDI, all but its name, its
// help and whether it is required come from there.
type Field struct {
	Name        string   `json:"name"`
	Help        string   `json:"help,omitempty"`
	Type        string   `json:"type,omitempty" doc:"text, textarea, email, number, date, select or boolean."`
	Label       string   `json:"label,omitempty"`
	Required    bool     `json:"required,omitempty" doc:"It can require a field that GDI does not, but not the reverse."`
	Options     []string `json:"options,omitempty"`
	Min         *float64 `json:"min,omitempty"`
	Max         *float64 `json:"max,omitempty"`
	MaxLength   int      `json:"max_length,omitempty"`
	Placeholder string   `json:"placeholder,omitempty"`
}

// The types of a field, as GDI names them. Its other one, file, cannot be asked.
const (
	Text     = "text"
	Textarea = "textarea"
	Email    = "email"
	Number   = "number"
	Date     = "date"
	Select   = "select"
	Boolean  = "boolean"

	file = "file"
)

// The answers to a boolean field.
const (
	Yes = "true"
	No  = "false"
)

// Attachment is one file to add.
type Attachment struct {
	Name                string     `json:"name"`
	Label               string     `json:"label"`
	Help                string     `json:"help,omitempty"`
	Required            bool       `json:"required" required:"false"`
	DocumentTypeAcronym string     `json:"document_type_acronym,omitempty" doc:"An imported type, for a PDF with its own number. Left out, the file is embedded in the main document."`
	When                *Condition `json:"when,omitempty"`
}

// Condition holds when an earlier field, a select or a boolean, has one answer.
type Condition struct {
	Field  string `json:"field"`
	Equals Choice `json:"equals" doc:"One of the field's options; for a boolean, true or false."`
}

// Choice is an option of a select, or [Yes] or [No].
type Choice string

// UnmarshalJSON also takes a boolean or a number, as its text.
func (c *Choice) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return errors.New("must be a text or a boolean")
	case '"', 'n':
		return json.Unmarshal(data, (*string)(c))
	}
	*c = Choice(data)
	return nil
}

// Choices returns the answers that a condition can test. Most types have none.
func (f Field) Choices() []string {
	switch f.Type {
	case Select:
		return f.Options
	case Boolean:
		return []string{Yes, No}
	}
	return nil
}

// GDI returns the field as GDI's catalogue would have it.
func (f Field) GDI() gdiclient.Field {
	return gdiclient.Field{
		Name: f.Name, Type: f.Type, Label: f.Label, Required: f.Required,
		Options: f.Options, Min: f.Min, Max: f.Max, MaxLength: f.MaxLength, Placeholder: f.Placeholder,
	}
}

// IsPart reports whether the attachment is filed as a PDF with a number of its own.
func (a Attachment) IsPart() bool { return a.DocumentTypeAcronym != "" }

// Standalone reports whether it can be started from the catalogue. A reply can
// only if it has a case to open in place of a notice's.
func (d Definition) Standalone() bool { return !d.Reply || d.CaseTemplateID != "" }

// Field returns the field with a name, and the index of its step, which is -1 if there is none.
func (d Definition) Field(name string) (f Field, step int) {
	for i, s := range d.Steps {
		for _, f := range s.Fields {
			if f.Name == name {
				return f, i
			}
		}
	}
	return f, -1
}

// tidy returns a copy without what typing adds.
func (d Definition) tidy() Definition {
	d.Title, d.Category, d.Summary = line(d.Title), line(d.Category), paragraphs(d.Summary)
	d.DocumentTypeAcronym, d.CaseTemplateAcronym = line(d.DocumentTypeAcronym), line(d.CaseTemplateAcronym)
	d.CaseTemplateID = gdiid.Clean(d.CaseTemplateID)
	d.Steps = each(d.Steps, func(s Step) Step { return Step{line(s.Title), s.When.clone(), each(s.Fields, Field.tidy)} })
	d.Attachments = each(d.Attachments, func(a Attachment) Attachment {
		return Attachment{line(a.Name), line(a.Label), paragraphs(a.Help), a.Required, line(a.DocumentTypeAcronym), a.When.clone()}
	})
	return d
}

// tidy leaves the name and the options be: GDI's must be repeated exactly.
func (f Field) tidy() Field {
	f.Type, f.Label, f.Help, f.Placeholder = strings.ToLower(line(f.Type)), line(f.Label), paragraphs(f.Help), line(f.Placeholder)
	f.Options = slices.Clone(f.Options)
	return f
}

func (c *Condition) clone() *Condition {
	if c == nil {
		return nil
	}
	return new(*c)
}

func line(text string) string { return strings.Join(strings.Fields(paragraphs(text)), " ") }

func paragraphs(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(norm.NFC.String(store.Text(text)), "\r\n", "\n"))
}

// each never returns nil, which would be written as null.
func each[T, R any](items []T, convert func(T) R) []R {
	converted := make([]R, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
