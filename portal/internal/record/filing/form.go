package filing

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

// catalogTimeout is how long a filing waits for the catalogue before it is
// accepted unchecked.
const catalogTimeout = time.Second

// GDI's limits for a field that states none.
const (
	defaultMaxLength = 20_000
	defaultMagnitude = 1e12
)

// checkCatalog holds a request against GDI's catalogue, as far as that can be
// had; what cannot be checked, GDI judges. It puts the acronym and the answers
// as the catalogue has them.
func (s *Service) checkCatalog(ctx context.Context, r *Request) faults {
	ctx, cancel := context.WithTimeout(ctx, catalogTimeout)
	defer cancel()
	if r.against(ctx, s.cfg.Gateway.Catalog(gateway.Optional, 24*time.Hour)) == nil {
		return nil
	}
	// An old copy is enough to accept by, but only a recent one to refuse by.
	return r.against(ctx, s.cfg.Gateway.Catalog(gateway.Optional, time.Minute))
}

func (r *Request) against(ctx context.Context, catalog gateway.Catalog) (bad faults) {
	types, err := catalog.DocumentTypes(ctx)
	if err != nil {
		return nil
	}
	if i := closest(types, r.DocumentTypeAcronym, func(t gdiclient.DocumentType) string { return t.Acronym }); i < 0 {
		bad.add("document_type_acronym", FieldNotInCatalog)
	} else {
		r.checkType(ctx, &bad, catalog, types[i])
	}
	if r.NewCase != nil {
		templates, err := catalog.CaseTemplates(ctx)
		if err == nil && !slices.ContainsFunc(templates, func(t gdiclient.CaseTemplate) bool { return gdiid.Clean(t.ID) == r.NewCase.CaseTemplateID }) {
			bad.add("new_case.case_template_id", FieldNotInCatalog)
		}
	}
	return bad
}

// closest finds the item named want or, failing that, named so in another letter
// case or with its accents encoded another way.
func closest[T any](items []T, want string, name func(T) string) int {
	if i := slices.IndexFunc(items, func(item T) bool { return name(item) == want }); i >= 0 {
		return i
	}
	want = norm.NFC.String(strings.TrimSpace(want))
	return slices.IndexFunc(items, func(item T) bool { return strings.EqualFold(norm.NFC.String(name(item)), want) })
}

func (r *Request) checkType(ctx context.Context, bad *faults, catalog gateway.Catalog, t gdiclient.DocumentType) {
	r.DocumentTypeAcronym = t.Acronym
	switch {
	case !t.HasFields && r.FormData != nil:
		bad.add("form_data", FieldTypeHasNoForm)
	case !t.HasFields:
	case r.ContentHTML != "":
		bad.add("content_html", FieldTypeTakesForm)
	case r.PDFBase64 != "":
		bad.add("pdf_base64", FieldTypeTakesForm)
	default:
		if r.FormData == nil {
			bad.add("form_data", FieldRequired)
		}
		if fields, err := catalog.Fields(ctx, t.ID); err == nil {
			r.checkForm(bad, fields)
		}
	}
}

// notText are the types of field in which GDI takes "" for no value, and refuses white space.
var notText = []string{"email", "number", "date", "select", "boolean", "file"}

// leaveOut drops an answer. The last one becomes null, since GDI refuses an empty form.
func (r *Request) leaveOut(name string) {
	if delete(r.FormData, name); len(r.FormData) == 0 {
		r.FormData[name] = Answer{}
	}
}

func (r *Request) checkForm(bad *faults, fields []gdiclient.Field) {
	for _, name := range slices.Sorted(maps.Keys(r.FormData)) {
		if !slices.ContainsFunc(fields, func(f gdiclient.Field) bool { return f.Name == name }) {
			bad.add("form_data."+name, FieldNotInForm)
		}
	}
	for _, field := range fields {
		name, answer := "form_data."+field.Name, r.FormData[field.Name]
		switch blank := strings.TrimSpace(answer.text) == ""; {
		case field.Required && field.Type == "file":
			bad.add(name, FieldRequiredFile)
		case field.Required && blank:
			bad.add(name, FieldRequired)
		case answer == Answer{}:
		case answer.text == "" && slices.Contains(notText, field.Type):
			r.leaveOut(field.Name)
		case blank && slices.Contains(notText, field.Type):
			bad.add(name, FieldBlank)
		default:
			if clean, why := checkAnswer(field, answer); why != nil {
				bad.add(name, why.code, why.args...)
			} else {
				r.FormData[field.Name] = clean
			}
		}
	}
}

// misfit is why an answer does not fit its field.
type misfit struct {
	code string
	args []string
}

var (
	digits      = regexp.MustCompile(`^\d+$`)
	plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	// bareMidnight is how .NET and Python end a date that they hold with a time.
	// With a zone it is left, and refused: which day that means is not plain.
	bareMidnight = regexp.MustCompile(`[T ]00:00:00(\.0+)?$`)
)

// checkAnswer returns an answer as GDI wants it, or why it does not fit. A type
// that it does not know, GDI judges.
func checkAnswer(field gdiclient.Field, answer Answer) (clean Answer, why *misfit) {
	trimmed := strings.TrimSpace(answer.text)
	switch field.Type {
	case "text", "textarea":
		// A CUIL or a street number often comes as a number.
		if !answer.isText && !digits.MatchString(answer.text) {
			return answer, &misfit{code: FieldNotText}
		}
		return Text(answer.text), checkLength(field, answer.text)
	case "email":
		_, domain, _ := strings.Cut(trimmed, "@")
		if address, err := mail.ParseAddress(trimmed); err != nil || address.Address != trimmed || !strings.Contains(domain, ".") {
			return answer, &misfit{code: FieldNotEmail}
		}
		return Text(trimmed), checkLength(field, trimmed)
	case "number":
		return Answer{text: trimmed, isText: answer.isText}, checkNumber(field, trimmed)
	case "date":
		day := bareMidnight.ReplaceAllString(trimmed, "")
		if date, err := time.Parse(time.DateOnly, day); err != nil || date.Year() < 1900 || date.Year() > 2200 {
			return answer, &misfit{code: FieldNotDate}
		}
		return Text(day), nil
	case "select":
		i := closest(field.Options, answer.text, func(option string) string { return option })
		if i < 0 {
			return answer, &misfit{FieldNotOption, field.Options}
		}
		return Text(field.Options[i]), nil
	case "boolean":
		truth, err := strconv.ParseBool(strings.ToLower(trimmed))
		if err != nil {
			return answer, &misfit{code: FieldNotBoolean}
		}
		return Answer{text: strconv.FormatBool(truth)}, nil
	case "file":
		return answer, &misfit{code: FieldIsFile}
	}
	return answer, nil
}

func checkLength(field gdiclient.Field, text string) *misfit {
	if limit := cmp.Or(field.MaxLength, defaultMaxLength); utf8.RuneCountInString(text) > limit {
		return &misfit{FieldTooLong, []string{strconv.Itoa(limit)}}
	}
	return nil
}

func checkNumber(field gdiclient.Field, text string) *misfit {
	least, most := -defaultMagnitude, defaultMagnitude
	if field.Min != nil || field.Max != nil {
		least, most = *cmp.Or(field.Min, new(math.Inf(-1))), *cmp.Or(field.Max, new(math.Inf(1)))
	}
	switch n, err := strconv.ParseFloat(text, 64); {
	case err != nil || !plainNumber.MatchString(text):
		return &misfit{code: FieldNotNumber}
	case n < least:
		return &misfit{FieldTooLow, []string{strconv.FormatFloat(least, 'f', -1, 64)}}
	case n > most:
		return &misfit{FieldTooHigh, []string{strconv.FormatFloat(most, 'f', -1, 64)}}
	}
	return nil
}
