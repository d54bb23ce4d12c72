package procedure

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
)

const (
	// catalogAge is short, since whoever edits a procedure may just have changed its form at GDI.
	catalogAge = time.Minute
	// catalogTimeout is how long an editor waits for GDI.
	catalogTimeout = 5 * time.Second
)

// Catalog is as much of GDI's catalogue as one procedure needs.
type Catalog struct {
	Types     []gdiclient.DocumentType
	Templates []gdiclient.CaseTemplate
	// fields are those of the procedure's document type.
	fields []gdiclient.Field
}

// Catalog returns the document types and case templates to choose from.
func (s *Service) Catalog(ctx context.Context, by actor.Actor) (Catalog, error) {
	if err := by.May(actor.ViewProcedures); err != nil {
		return Catalog{}, err
	}
	return s.catalog(ctx, "")
}

// catalog is for someone who is waiting. While GDI cannot be asked, an old copy serves.
func (s *Service) catalog(ctx context.Context, acronym string) (Catalog, error) {
	ctx, cancel := context.WithTimeout(ctx, catalogTimeout)
	defer cancel()
	c, err := readCatalog(ctx, s.gateway.Catalog(gateway.Person, catalogAge).OrStale(), acronym)
	return c, s.gateway.Public(err)
}

func readCatalog(ctx context.Context, from gateway.Catalog, acronym string) (c Catalog, err error) {
	if c.Types, err = from.DocumentTypes(ctx); err != nil {
		return c, err
	}
	if c.Templates, err = from.CaseTemplates(ctx); err != nil {
		return c, err
	}
	if t, _ := c.documentType(acronym); t.HasFields {
		if c.fields, err = from.Fields(ctx, t.ID); gateway.Denied(err) {
			return c, nil // the form has gone since the types were read
		}
	}
	return c, err
}

func (c Catalog) documentType(acronym string) (gdiclient.DocumentType, bool) {
	return find(c.Types, acronym, func(t gdiclient.DocumentType) string { return t.Acronym })
}

func (c Catalog) template(id string) (gdiclient.CaseTemplate, bool) {
	return find(c.Templates, id, func(t gdiclient.CaseTemplate) string { return gdiid.Clean(t.ID) })
}

func fieldNamed(fields []gdiclient.Field, name string) (gdiclient.Field, bool) {
	return find(fields, name, func(f gdiclient.Field) string { return f.Name })
}

// find returns the item named want or, failing that, named so in other case or spacing.
func find[T any](items []T, want string, name func(T) string) (item T, ok bool) {
	i := slices.IndexFunc(items, func(item T) bool { return name(item) == want })
	if tidy := line(want); i < 0 {
		i = slices.IndexFunc(items, func(item T) bool { return strings.EqualFold(line(name(item)), tidy) })
	}
	if i < 0 || want == "" {
		return item, false
	}
	return items[i], true
}

func fromGDI(f gdiclient.Field) Field {
	return Field{
		Name: f.Name, Type: f.Type, Label: cmp.Or(line(f.Label), f.Name), Required: f.Required,
		Options: f.Options, Min: f.Min, Max: f.Max, MaxLength: f.MaxLength, Placeholder: line(f.Placeholder),
	}
}
