package notice

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

// WithNumber returns a page of the notices whose case's or document's number
// matches a LIKE pattern in capitals. It may read the whole table. It takes no
// actor: its caller checks and records the search.
func (s *Service) WithNumber(ctx context.Context, pattern string, p page.Request) (page.List[Notice], error) {
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return page.List[Notice]{}, ctx.Err()
	}
	return s.page(ctx, p, where{}.and("(case_number LIKE ? OR official_number LIKE $1)", pattern))
}
