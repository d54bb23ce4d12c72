package procedure

import (
	"encoding/json"
	"slices"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/internal/gditext"
)

// Version is a definition with all that a form needs filled in from GDI's
// catalogue, as that was. One that has an ID was published, and never changes.
type Version struct {
	ID   string `json:"-"`
	Slug string `json:"-"`
	Definition
	GDI Source `json:"gdi"`
}

// Source is what a version took from GDI's catalogue.
type Source struct {
	TypeName     string `json:"type_name"`
	TemplateName string `json:"template_name,omitempty"`
	// HasForm says that answers go as form_data, and not as content_html.
	HasForm bool `json:"has_form"`
	// Fields are all those of GDI's form, asked or not.
	Fields []gdiclient.Field `json:"fields,omitempty"`
}

// Answers holds a citizen's answers by the name of their field. A select's is
// one of its options, exactly, and a boolean's is [Yes] or [No].
type Answers map[string]string

// StepsFor returns the indexes of the steps that apply, in order.
func (v Version) StepsFor(answers Answers) []int {
	steps, _ := v.walk(answers)
	return steps
}

// Relevant returns the answers of the steps that apply. The others were given
// before an earlier answer changed: they meet no condition, and must not be filed.
func (v Version) Relevant(answers Answers) Answers {
	_, relevant := v.walk(answers)
	return relevant
}

// AttachmentsFor returns the attachments that apply.
func (v Version) AttachmentsFor(answers Answers) []Attachment {
	relevant := v.Relevant(answers)
	return slices.DeleteFunc(slices.Clone(v.Attachments), func(a Attachment) bool { return !a.When.holds(relevant) })
}

func (v Version) walk(answers Answers) (steps []int, relevant Answers) {
	relevant = Answers{}
	for i, step := range v.Steps {
		if !step.When.holds(relevant) {
			continue
		}
		steps = append(steps, i)
		for _, f := range step.Fields {
			if answer, ok := answers[f.Name]; ok {
				relevant[f.Name] = answer
			}
		}
	}
	return steps, relevant
}

func (c *Condition) holds(answers Answers) bool {
	return c == nil || answers[c.Field] == string(c.Equals)
}

// OptionText is an option as people read it. GDI's may be HTML-escaped, and are filed so.
func (v Version) OptionText(option string) string {
	if v.GDI.HasForm {
		return gditext.Unescape(option)
	}
	return option
}

// Unasked returns those of GDI's fields that could be asked, and that no step has.
func (v Version) Unasked() (fields []Field) {
	for _, f := range v.GDI.Fields {
		if _, step := v.Field(f.Name); step < 0 && f.Type != file {
			fields = append(fields, fromGDI(f))
		}
	}
	return fields
}

// RequiredByGDI reports whether GDI refuses a filing without the named field.
func (v Version) RequiredByGDI(name string) bool {
	return slices.ContainsFunc(v.GDI.Fields, func(f gdiclient.Field) bool { return f.Name == name && f.Required })
}

// encode returns the version as it is stored. Two that encode alike are the same form.
func (v Version) encode() string {
	encoded, _ := json.Marshal(v) // only a limit that is not finite could fail, and check drops those
	return string(encoded)
}
