package view

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// Form is what a form holds, and what is wrong with it. The zero value is an
// empty one. A template shows it so:
//
//	{{.Form.Summary}}
//	<label for="email">Correo</label>
//	{{.Form.Error "email"}}<input {{.Form.Field "email"}} value="{{.Form.Value "email"}}">
//
// A group of checkboxes is a <fieldset {{.Form.Field "roles"}}>.
type Form struct {
	Values url.Values
	// Status is the one to show the page with. It is zero until the form is refused.
	Status   int
	problems []problem
}

type problem struct{ field, text string }

// Advice words the faults of a form's fields, by "field.code" or, for any code, by "field".
type Advice map[string]string

// Typed returns the form that was sent: the body of a POST, or else the query.
func (v *Visit) Typed() Form {
	_ = v.R.ParseForm() // what cannot be read counts as left empty
	if len(v.R.PostForm) > 0 {
		return Form{Values: v.R.PostForm}
	}
	return Form{Values: v.R.URL.Query()}
}

// Refused reports whether err names fields at fault, and if so puts each one's advice beside it.
func (f *Form) Refused(err error, advice Advice) bool {
	public, ok := errors.AsType[*fault.Error](err)
	if !ok || len(public.Fields) == 0 {
		return false
	}
	f.Status = public.Status
	for _, field := range public.Fields {
		text := cmp.Or(advice[field.Name+"."+field.Code], advice[field.Name], "Revisá este dato.")
		f.problems = append(f.problems, problem{field.Name, text})
	}
	return true
}

// Refuse puts a text beside a field, and has the page shown as a 422.
func (f *Form) Refuse(field, text string) {
	f.Status, f.problems = http.StatusUnprocessableEntity, append(f.problems, problem{field, text})
}

// controlID is a field's name made fit for an ID. GDI's names may have spaces, or be the layout's own ID.
func controlID(field string) string {
	if field == "contenido" {
		return "_" + field
	}
	return strings.ReplaceAll(field, " ", "_")
}

// Value is what a field holds.
func (f Form) Value(field string) string { return f.Values.Get(field) }

// Has reports whether value is among those of a field, as a ticked checkbox's is.
func (f Form) Has(field, value string) bool { return slices.Contains(f.Values[field], value) }

// Field is the attributes that name a control and tie it to its error.
func (f Form) Field(field string) template.HTMLAttr {
	attributes := `id="%[1]s" name="%[2]s"`
	if f.Error(field) != "" {
		attributes += ` aria-invalid="true" aria-describedby="%[1]s-error"`
	}
	return template.HTMLAttr(fmt.Sprintf(attributes, html.EscapeString(controlID(field)), html.EscapeString(field)))
}

// Error is what is wrong with a field, if anything, to stand between its label and its control.
func (f Form) Error(field string) template.HTML {
	for _, p := range f.problems {
		if p.field == field {
			return template.HTML(p.fill(`<p class="error" id="%s-error">%s</p>`))
		}
	}
	return ""
}

// Summary lists all that is wrong, if anything, with a link to each field.
func (f Form) Summary() template.HTML {
	if len(f.problems) == 0 {
		return ""
	}
	var links strings.Builder
	for _, p := range f.problems {
		links.WriteString(p.fill(`<li><a href="#%s">%s</a></li>`))
	}
	return template.HTML(`<div class="note bad" role="alert"><h2>Revisá estos datos</h2><ul>` + links.String() + `</ul></div>`)
}

func (p problem) fill(markup string) string {
	return fmt.Sprintf(markup, html.EscapeString(controlID(p.field)), html.EscapeString(p.text))
}
