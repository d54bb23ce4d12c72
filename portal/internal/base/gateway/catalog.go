package gateway

import (
	"context"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

const (
	// CatalogAge is how long the catalogue is trusted without asking again.
	CatalogAge = 10 * time.Minute
	// catalogKeep is how long an older one still beats having none.
	catalogKeep = 7 * 24 * time.Hour
)

// Catalog reads GDI's catalogue through the cache.
type Catalog struct {
	g      *Gateway
	lane   Lane
	maxAge time.Duration
	stale  bool
}

// Catalog returns a view that gives only what is younger than maxAge.
func (g *Gateway) Catalog(lane Lane, maxAge time.Duration) Catalog {
	return Catalog{g: g, lane: lane, maxAge: maxAge}
}

// OrStale makes the view fall back on an older copy when GDI does not answer.
func (c Catalog) OrStale() Catalog {
	c.stale = true
	return c
}

// DocumentTypes returns the kinds of document that citizens may file.
func (c Catalog) DocumentTypes(ctx context.Context) ([]gdiclient.DocumentType, error) {
	return catalog(ctx, c, &c.g.types, "", c.g.client.DocumentTypes)
}

// Fields returns the form of a document type.
func (c Catalog) Fields(ctx context.Context, typeID int) ([]gdiclient.Field, error) {
	return catalog(ctx, c, &c.g.fields, strconv.Itoa(typeID), func(ctx context.Context) ([]gdiclient.Field, error) {
		return c.g.client.DocumentFields(ctx, typeID)
	})
}

// CaseTemplates returns the kinds of case that citizens may open.
func (c Catalog) CaseTemplates(ctx context.Context) ([]gdiclient.CaseTemplate, error) {
	return catalog(ctx, c, &c.g.templates, "", c.g.client.CaseTemplates)
}

func catalog[T any](ctx context.Context, c Catalog, cache *Cache[T], key string, request func(context.Context) (T, error)) (T, error) {
	value, err := cache.get(ctx, key, c.maxAge, catalogKeep, func(ctx context.Context) (T, error) {
		return read(ctx, c.g, Caller{Lane: c.lane}, func() (T, error) { return request(ctx) })
	})
	if err != nil && c.stale && !Denied(err) {
		if old, _, ok := cache.Peek(key); ok {
			return old, nil
		}
	}
	return value, err
}
