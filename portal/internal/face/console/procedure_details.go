package console

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

func (s *server) offerDetails(v *view.Visit, page *partPage) error {
	w := page.Working
	page.fill(url.Values{
		"title": {w.Title}, "category": {w.Category}, "summary": {w.Summary}, "reply": {strconv.FormatBool(w.Reply)},
		"document_type_acronym": {w.DocumentTypeAcronym}, "case_template_id": {w.CaseTemplateID},
	})
	all, err := s.Procedures.List(v.R.Context(), v.Actor)
	if err != nil {
		return err
	}
	for _, p := range all {
		if category := p.Working.Category; category != "" && !slices.Contains(page.Categories, category) {
			page.Categories = append(page.Categories, category)
		}
	}
	catalog, err := s.Procedures.Catalog(v.R.Context(), v.Actor)
	page.Types, page.Templates = []view.Option{{Text: "Elegí un tipo"}}, []view.Option{{Text: "No abre un expediente"}}
	for _, t := range catalog.Types {
		text := fmt.Sprintf("%s (%s)", t.Name, t.Acronym)
		if t.HasFields {
			text += ", con formulario"
		}
		page.Types = append(page.Types, view.Option{Value: t.Acronym, Text: text})
	}
	for _, t := range catalog.Templates {
		page.Templates = append(page.Templates, view.Option{Value: gdiid.Clean(t.ID), Text: fmt.Sprintf("%s (%s)", t.TypeName, t.Acronym)})
	}
	page.Types = keeping(page.Types, page.Form.Value("document_type_acronym"))
	page.Templates = keeping(page.Templates, page.Form.Value("case_template_id"))
	return err
}

func applyDetails(_ url.Values, form view.Form, d *procedure.Definition) (string, error) {
	setDetails(form, d)
	return "", nil
}

func setDetails(form view.Form, d *procedure.Definition) {
	d.Title, d.Category, d.Summary, d.Reply = form.Value("title"), form.Value("category"), form.Value("summary"), form.Has("reply", "true")
	d.DocumentTypeAcronym = form.Value("document_type_acronym")
	if id := form.Value("case_template_id"); id != d.CaseTemplateID {
		d.CaseTemplateID, d.CaseTemplateAcronym = id, ""
	}
}

// keeping adds the chosen value to options that lack it, so that saving the form does not change it unasked.
func keeping(options []view.Option, chosen string) []view.Option {
	if slices.ContainsFunc(options, func(o view.Option) bool { return o.Value == chosen }) {
		return options
	}
	return append(options, view.Option{Value: chosen, Text: chosen + " (no figura en GDI)"})
}

// conditionOptions offers each answer of the steps before one, and the current condition even if it is broken.
func conditionOptions(w procedure.Version, before int, current *procedure.Condition) []view.Option {
	options := []view.Option{{Text: "Siempre"}}
	add := func(when *procedure.Condition) {
		options = append(options, view.Option{Value: conditionValue(when), Text: "Solo si " + view.ConditionText(w, when)})
	}
	for _, step := range w.Steps[:before] {
		for _, f := range step.Fields {
			for _, choice := range f.Choices() {
				add(&procedure.Condition{Field: f.Name, Equals: procedure.Choice(choice)})
			}
		}
	}
	if !slices.ContainsFunc(options, func(o view.Option) bool { return o.Value == conditionValue(current) }) {
		add(current)
	}
	return options
}

func conditionValue(when *procedure.Condition) string {
	if when == nil {
		return ""
	}
	return url.QueryEscape(when.Field) + "=" + string(when.Equals)
}

func conditionOf(value string) *procedure.Condition {
	escaped, equals, ok := strings.Cut(value, "=")
	field, err := url.QueryUnescape(escaped)
	if !ok || err != nil {
		return nil
	}
	return &procedure.Condition{Field: field, Equals: procedure.Choice(equals)}
}
