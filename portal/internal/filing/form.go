package filing

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/mail"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
)

// catalogPatience is how long a filing waits for the catalogue before it is
// accepted unchecked.
const catalogPatience = time.Second

// checkCatalog holds a request against GDI's catalogue, as far as that can be
// had; what cannot be checked, GDI judges. It corrects letter case on the way.
func (s *Service) checkCatalog(ctx context.Context, r *Request) badFields {
	ctx, cancel := context.WithTimeout(ctx, catalogPatience)
	defer cancel()
	if r.against(ctx, s.cfg.Gateway.Catalog(gateway.Optional, 24*time.Hour)) == nil {
		return nil
	}
	// An old copy is enough to accept by, but only a recent one to refuse by.
	return r.against(ctx, s.cfg.Gateway.Catalog(gateway.Optional, time.Minute))
}

func (r *Request) against(ctx context.Context, catalog gateway.Catalog) (bad badFields) {
	types, err := catalog.DocumentTypes(ctx)
	if err != nil {
		return nil
	}
	if i := closest(types, r.DocumentTypeAcronym, func(t gdiclient.DocumentType) string { return t.Acronym }); i < 0 {
		bad.add("document_type_acronym", "is not among the catalogue's document types")
	} else {
		r.checkType(ctx, &bad, catalog, types[i])
	}
	if r.NewCase != nil {
		templates, err := catalog.CaseTemplates(ctx)
		if err == nil && !slices.ContainsFunc(templates, func(t gdiclient.CaseTemplate) bool { return gateway.ID(t.ID) == r.NewCase.CaseTemplateID }) {
			bad.add("new_case.case_template_id", "is not among the catalogue's case templates")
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
	return slices.IndexFunc(items, func(item T) bool {
		return strings.EqualFold(norm.NFC.String(name(item)), norm.NFC.String(strings.TrimSpace(want)))
	})
}

func (r *Request) checkType(ctx context.Context, bad *badFields, catalog gateway.Catalog, t gdiclient.DocumentType) {
	r.DocumentTypeAcronym = t.Acronym
	switch {
	case !t.HasFields && r.FormData != nil:
		bad.add("form_data", "cannot be given: this document type has no form")
	case !t.HasFields:
	case r.ContentHTML != "":
		bad.add("content_html", "cannot be given: this document type takes form_data")
	case r.PDFBase64 != "":
		bad.add("pdf_base64", "cannot be given: this document type takes form_data")
	default:
		if fields, err := catalog.Fields(ctx, t.ID); err == nil {
			r.checkForm(bad, fields)
		}
	}
}

func (r *Request) checkForm(bad *badFields, fields []gdiclient.Field) {
	for _, name := range slices.Sorted(maps.Keys(r.FormData)) {
		if !slices.ContainsFunc(fields, func(f gdiclient.Field) bool { return f.Name == name }) {
			bad.add("form_data."+name, "is not a field of this form")
		}
	}
	for _, field := range fields {
		raw := r.FormData[field.Name]
		text, isText := string(raw), false
		if strings.HasPrefix(text, `"`) {
			isText = json.Unmarshal(raw, &text) == nil
		}
		if strings.TrimSpace(text) == "" || !isText && text == "null" {
			if field.Required && field.Type != "file" {
				bad.add("form_data."+field.Name, "is required")
			}
			continue
		}
		clean, why := checkValue(field, text, isText)
		if why != "" {
			bad.add("form_data."+field.Name, "%s", why)
		} else if clean != nil {
			r.FormData[field.Name] = clean
		}
	}
}

var plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// checkValue says why a value that is present does not fit its field, or else
// gives its clean form if that differs. A type it does not know, GDI judges.
func checkValue(field gdiclient.Field, text string, isText bool) (clean json.RawMessage, why string) {
	quoted := func(s string) json.RawMessage {
		clean, _ := json.Marshal(s) // a string always encodes
		return clean
	}
	trimmed := strings.TrimSpace(text)
	switch field.Type {
	case "text", "textarea", "email":
		if limit := cmp.Or(field.MaxLength, 20_000); utf8.RuneCountInString(text) > limit {
			return nil, "must have at most " + strconv.Itoa(limit) + " characters"
		}
		if field.Type == "email" {
			if address, err := mail.ParseAddress(trimmed); err != nil || address.Address != trimmed {
				return nil, "is not an e-mail address"
			}
			return quoted(trimmed), ""
		}
		if !isText {
			return nil, "must be a text"
		}
	case "number":
		n, err := strconv.ParseFloat(trimmed, 64)
		least, most := *cmp.Or(field.Min, new(-1e12)), *cmp.Or(field.Max, new(1e12))
		switch {
		case err != nil || !plainNumber.MatchString(trimmed):
			return nil, "must be a number, with a point for decimals and no thousands separator"
		case n < least || n > most:
			return nil, "must be from " + strconv.FormatFloat(least, 'f', -1, 64) + " to " + strconv.FormatFloat(most, 'f', -1, 64)
		case isText:
			return quoted(trimmed), ""
		}
	case "date":
		if date, err := time.Parse(time.DateOnly, trimmed); err != nil || date.Year() < 1900 || date.Year() > 2200 {
			return nil, "must be a date as YYYY-MM-DD, from 1900 to 2200"
		}
		return quoted(trimmed), ""
	case "select":
		i := closest(field.Options, text, func(option string) string { return option })
		if i < 0 {
			return nil, "must be one of: " + strings.Join(field.Options, ", ")
		}
		return quoted(field.Options[i]), ""
	case "boolean":
		if word := strings.ToLower(trimmed); word == "true" || word == "false" {
			return json.RawMessage(word), ""
		}
		return nil, "must be true or false"
	case "file":
		return nil, "must be null or absent; attach files in embedded_files"
	}
	return nil, ""
}
