package submission

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/typed"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// Page is one page of a form: a step's fields or, last, all the attachments.
type Page struct {
	// Index is the step's, or the number of steps. It does not depend on the answers.
	Index       int
	Title       string
	Fields      []procedure.Field
	Attachments []procedure.Attachment
}

// Pages returns the pages that apply, given the answers so far.
func (f *Form) Pages() (pages []Page) {
	choices := f.choices()
	for _, i := range f.Version.StepsFor(choices) {
		pages = append(pages, Page{Index: i, Title: f.Version.Steps[i].Title, Fields: f.Version.Steps[i].Fields})
	}
	if attachments := f.Version.AttachmentsFor(choices); len(attachments) > 0 {
		pages = append(pages, Page{Index: len(f.Version.Steps), Title: "Archivos", Attachments: attachments})
	}
	return pages
}

// choices returns the answers that a condition can test.
func (f *Form) choices() procedure.Answers {
	choices := procedure.Answers{}
	for _, step := range f.Version.Steps {
		for _, field := range step.Fields {
			if field.Choices() != nil {
				answer, _ := f.read(field)
				choices[field.Name] = answer.String()
			}
		}
	}
	return choices
}

// Pending returns the first page that has not been sent, or has a fault.
func (f *Form) Pending() (page Page, found bool) {
	for _, page := range f.Pages() {
		if !f.Seen(page) || f.Faults(page) != nil {
			return page, true
		}
	}
	return page, false
}

// Seen reports whether a page has been sent with all that it asks now.
func (f *Form) Seen(p Page) bool {
	return !slices.ContainsFunc(p.names(), func(name string) bool {
		_, sent := f.Answers[name]
		return !sent
	})
}

func (p Page) names() (names []string) {
	for _, field := range p.Fields {
		names = append(names, field.Name)
	}
	for _, a := range p.Attachments {
		names = append(names, a.Name)
	}
	return names
}

// Faults returns what is wrong on a page, with the codes of package filing. A
// number or a date that cannot be read has its advice as its Message instead.
func (f *Form) Faults(p Page) (faults []fault.Field) {
	for _, field := range p.Fields {
		if _, bad := f.read(field); bad != nil {
			faults = append(faults, *bad)
		}
	}
	for _, a := range p.Attachments {
		if a.Required && len(f.FilesOf(a.Name)) == 0 {
			faults = append(faults, fault.Field{Name: a.Name, Code: filing.FieldRequired})
		}
	}
	return faults
}

// Save keeps what was typed on a page, right or wrong. What texts lacks was left empty.
func (f *Form) Save(ctx context.Context, p Page, texts map[string]string) error {
	answers := draft.Answers{}
	for _, name := range p.names() {
		answers[name] = ""
	}
	for _, field := range p.Fields {
		answers[field.Name] = tidy(texts[field.Name])
	}
	return f.s.cfg.Drafts.Answer(ctx, &f.Draft, answers)
}

// tidy drops the space around a text and its control characters, but for tabs and line feeds.
func tidy(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text))
}

// read returns a field's answer as it is filed, or what is wrong with it.
func (f *Form) read(field procedure.Field) (answer filing.Answer, bad *fault.Field) {
	text, err := plain(field, f.Answers[field.Name])
	if unread, ok := errors.AsType[*typed.Error](err); ok {
		return answer, &fault.Field{Name: field.Name, Code: unread.Code, Message: unread.Advice}
	}
	if answer, bad = filing.CheckAnswer(field.GDI(), text); bad == nil && field.Type == procedure.Number && json.Valid([]byte(text)) {
		_ = answer.UnmarshalJSON([]byte(text)) // it takes every number
	}
	return answer, bad
}

// plain turns a number or a date as people type it into GDI's notation.
func plain(field procedure.Field, text string) (string, error) {
	switch {
	case text == "":
	case field.Type == procedure.Number:
		return typed.ParseNumber(text)
	case field.Type == procedure.Date:
		day, err := typed.ParseDate(text)
		return day.Format(time.DateOnly), err
	}
	return text, nil
}

// Shown returns a field's answer as it was understood, in Spanish, or nothing if it has none.
func (f *Form) Shown(field procedure.Field) string {
	answer, bad := f.read(field)
	switch text := answer.String(); {
	case bad != nil || text == "":
		return ""
	case field.Type == procedure.Number:
		return typed.FormatNumber(text)
	case field.Type == procedure.Date:
		day, _ := time.Parse(time.DateOnly, text) // read has checked it
		return typed.FormatDate(day)
	case field.Type == procedure.Select:
		return f.Version.OptionText(text)
	case field.Type == procedure.Boolean && text == procedure.Yes:
		return "Sí"
	case field.Type == procedure.Boolean:
		return "No"
	default:
		return text
	}
}
