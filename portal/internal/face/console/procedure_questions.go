package console

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// These are the editor's forms for a step, a field and an attachment.

func offerStep(v *view.Visit, page *partPage) error {
	w, i := page.Working, len(page.Working.Steps)
	var step procedure.Step
	if v.R.URL.Query().Has("paso") {
		if i = index(v.Query("paso")); i < 0 || i >= len(w.Steps) {
			return fault.ErrNotFound
		}
		step, page.Remove = w.Steps[i], url.Values{"paso": {strconv.Itoa(i)}}
	}
	page.Name, page.Conditions = step.Title, conditionOptions(w, i, step.When)
	page.fill(url.Values{"title": {step.Title}, "when": {conditionValue(step.When)}})
	return nil
}

func applyStep(query url.Values, form view.Form, d *procedure.Definition) (string, error) {
	i := index(query.Get("paso"))
	if !query.Has("paso") {
		i, d.Steps = len(d.Steps), append(d.Steps, procedure.Step{})
	} else if i < 0 || i >= len(d.Steps) {
		return "", fault.ErrNotFound
	}
	d.Steps[i].Title, d.Steps[i].When = form.Value("title"), conditionOf(form.Value("when"))
	return stepAnchor(i), nil
}

func offerField(v *view.Visit, page *partPage) error {
	w, query := page.Working, v.R.URL.Query()
	f, step := w.Field(query.Get("campo"))
	if step >= 0 {
		page.Remove = url.Values{"campo": {f.Name}}
	} else if i := slices.IndexFunc(w.Unasked(), func(f procedure.Field) bool { return f.Name == query.Get("campo") }); i >= 0 {
		f, step = w.Unasked()[i], len(w.Steps)-1
	} else if query.Has("campo") || w.GDI.HasForm {
		return fault.ErrNotFound
	} else {
		f.Type, f.Required, step = procedure.Text, true, index(query.Get("paso"))
	}
	for i, step := range w.Steps {
		page.Steps = append(page.Steps, view.Option{Value: strconv.Itoa(i), Text: fmt.Sprintf("%d. %s", i+1, step.Title)})
	}
	page.Name, page.Types, page.Fixed = cmp.Or(f.Label, f.Name), fieldTypes, w.RequiredByGDI(f.Name)
	values := url.Values{
		"label": {f.Label}, "type": {f.Type}, "help": {f.Help}, "required": {strconv.FormatBool(f.Required)},
		"options": {strings.Join(f.Options, "\n")}, "min": {limitText(f.Min)}, "max": {limitText(f.Max)}, "step": {strconv.Itoa(step)},
	}
	if f.MaxLength > 0 {
		values.Set("max_length", strconv.Itoa(f.MaxLength))
	}
	page.fill(values)
	return nil
}

// applyField leaves it to the record to overrule what is GDI's to say.
func applyField(query url.Values, form view.Form, d *procedure.Definition) (string, error) {
	f, _ := d.Field(query.Get("campo"))
	f.Name = cmp.Or(query.Get("campo"), d.NewName(form.Value("label")))
	f.Help, f.Required = form.Value("help"), form.Has("required", "true")
	if form.Values.Has("type") {
		f.Label, f.Type = form.Value("label"), form.Value("type")
		f.Options = slices.DeleteFunc(strings.Split(form.Value("options"), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
		f.Min, f.Max = limitOf(form.Value("min")), limitOf(form.Value("max"))
		f.MaxLength = index(cmp.Or(strings.TrimSpace(form.Value("max_length")), "0"))
	}
	step := index(form.Value("step"))
	return stepAnchor(step), d.PutField(step, f)
}

func limitText(n *float64) string {
	if n == nil {
		return ""
	}
	return view.Decimal(*n)
}

// thousandsOrDecimals matches a number such as 1.500, which could be either.
var thousandsOrDecimals = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// limitOf gives NaN, which the record refuses along with the other fields, for what is not plainly a number.
func limitOf(typed string) *float64 {
	if typed = strings.TrimSpace(typed); typed == "" {
		return nil
	}
	n, err := strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64)
	if err != nil || thousandsOrDecimals.MatchString(typed) {
		n = math.NaN()
	}
	return &n
}

func (s *server) offerAttachment(v *view.Visit, page *partPage) error {
	w, a := page.Working, procedure.Attachment{Required: true}
	if query := v.R.URL.Query(); query.Has("adjunto") {
		i := w.AttachmentIndex(query.Get("adjunto"))
		if i < 0 {
			return fault.ErrNotFound
		}
		a, page.Remove = w.Attachments[i], url.Values{"adjunto": {query.Get("adjunto")}}
	}
	page.Name, page.Conditions = a.Label, conditionOptions(w, len(w.Steps), a.When)
	page.fill(url.Values{
		"label": {a.Label}, "help": {a.Help}, "required": {strconv.FormatBool(a.Required)},
		"document_type_acronym": {a.DocumentTypeAcronym}, "when": {conditionValue(a.When)},
	})
	catalog, err := s.Procedures.Catalog(v.R.Context(), v.Actor)
	page.Types = []view.Option{{Text: "Dentro del documento principal"}}
	for _, t := range catalog.Types {
		if !t.HasFields && t.Acronym != w.DocumentTypeAcronym {
			page.Types = append(page.Types, view.Option{Value: t.Acronym, Text: fmt.Sprintf("Aparte, como %s (%s)", t.Name, t.Acronym)})
		}
	}
	page.Types = keeping(page.Types, page.Form.Value("document_type_acronym"))
	return err
}

func applyAttachment(query url.Values, form view.Form, d *procedure.Definition) (string, error) {
	a := procedure.Attachment{
		Name: cmp.Or(query.Get("adjunto"), d.NewName(form.Value("label"))), Label: form.Value("label"), Help: form.Value("help"),
		Required: form.Has("required", "true"), DocumentTypeAcronym: form.Value("document_type_acronym"), When: conditionOf(form.Value("when")),
	}
	if i := d.AttachmentIndex(a.Name); i >= 0 {
		d.Attachments[i] = a
	} else {
		d.Attachments = append(d.Attachments, a)
	}
	return "#archivos", nil
}
