package api

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

type documentTypePath struct {
	ID int `path:"id"`
}

func (s *Server) catalogRoutes(api group) {
	catalog := s.Gateway.Catalog(gateway.Person, gateway.CatalogAge).OrStale()
	route(api, "list-document-types", "GET /catalog/document-types", "List the kinds of document that citizens may file",
		func(ctx context.Context, _ *struct{}) (page.List[gdiclient.DocumentType], error) {
			return fromCatalog(ctx, s, catalog.DocumentTypes)
		})
	route(api, "list-document-fields", "GET /catalog/document-types/{id}/fields", "List the fields of a document type's form",
		func(ctx context.Context, in *documentTypePath) (page.List[gdiclient.Field], error) {
			return fromCatalog(ctx, s, func(ctx context.Context) ([]gdiclient.Field, error) { return catalog.Fields(ctx, in.ID) })
		})
	route(api, "list-case-templates", "GET /catalog/case-templates", "List the kinds of case that citizens may open",
		func(ctx context.Context, _ *struct{}) (page.List[gdiclient.CaseTemplate], error) {
			return fromCatalog(ctx, s, catalog.CaseTemplates)
		})
}

// fromCatalog answers with a list that GDI gives in one piece.
func fromCatalog[T any](ctx context.Context, s *Server, read func(context.Context) ([]T, error)) (page.List[T], error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	items, err := read(ctx)
	return page.List[T]{Items: append([]T{}, items...)}, s.Gateway.Public(err)
}
