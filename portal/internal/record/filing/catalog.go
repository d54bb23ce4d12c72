package filing

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
)

// browseTimeout is how long a caller who asks for the catalogue waits for GDI.
const browseTimeout = 5 * time.Second

// DocumentTypes returns the kinds of document that citizens may file.
func (s *Service) DocumentTypes(ctx context.Context, by actor.Actor) ([]gdiclient.DocumentType, error) {
	return browse(ctx, s, by, s.catalog().DocumentTypes)
}

// Fields returns the fields of a document type's form.
func (s *Service) Fields(ctx context.Context, by actor.Actor, typeID int) ([]gdiclient.Field, error) {
	return browse(ctx, s, by, func(ctx context.Context) ([]gdiclient.Field, error) { return s.catalog().Fields(ctx, typeID) })
}

// CaseTemplates returns the kinds of case that citizens may open.
func (s *Service) CaseTemplates(ctx context.Context, by actor.Actor) ([]gdiclient.CaseTemplate, error) {
	return browse(ctx, s, by, s.catalog().CaseTemplates)
}

// catalog gives GDI's lists or, while GDI cannot be asked, old copies of them.
func (s *Service) catalog() gateway.Catalog {
	return s.cfg.Gateway.Catalog(gateway.Person, gateway.CatalogAge).OrStale()
}

func browse[T any](ctx context.Context, s *Service, by actor.Actor, read func(context.Context) ([]T, error)) ([]T, error) {
	if err := by.May(actor.ViewCatalog); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, browseTimeout)
	defer cancel()
	items, err := read(ctx)
	return items, s.cfg.Gateway.Public(err)
}
