package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

type documentTypePath struct {
	ID int `path:"id"`
}

func (s *Server) catalogRoutes(api group) {
	route(api, "list-document-types", "GET /catalog/document-types", "List the kinds of document that citizens may file",
		func(ctx context.Context, _ *struct{}) (page.List[gdiclient.DocumentType], error) {
			return onePage(s.Filings.DocumentTypes(ctx, actorOf(ctx)))
		})
	route(api, "list-document-fields", "GET /catalog/document-types/{id}/fields", "List the fields of a document type's form",
		func(ctx context.Context, in *documentTypePath) (page.List[gdiclient.Field], error) {
			return onePage(s.Filings.Fields(ctx, actorOf(ctx), in.ID))
		})
	route(api, "list-case-templates", "GET /catalog/case-templates", "List the kinds of case that citizens may open",
		func(ctx context.Context, _ *struct{}) (page.List[gdiclient.CaseTemplate], error) {
			return onePage(s.Filings.CaseTemplates(ctx, actorOf(ctx)))
		})
}

// onePage answers with a list that comes in one piece.
func onePage[T any](items []T, err error) (page.List[T], error) {
	return page.List[T]{Items: append([]T{}, items...)}, err
}
