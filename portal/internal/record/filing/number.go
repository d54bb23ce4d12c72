package filing

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

// WithNumber returns a page of the filings whose case's or document's number
// matches a LIKE pattern in capitals. It takes no actor: its caller checks and
// records the search.
func (s *Service) WithNumber(ctx context.Context, pattern string, p page.Request) (page.List[Filing], error) {
	ids, narrowed, err := s.mayHave(ctx, pattern)
	if err != nil {
		return page.List[Filing]{}, err
	}
	condition, args := `(official_number LIKE $3 OR case_number LIKE $3)`, []any{pattern}
	if narrowed {
		condition, args = narrow(condition, args, `id IN ($%d)`, ids)
	}
	return page.Read(p, func(f Filing) string { return f.ID }, func(before string, limit int) (found []Filing, err error) {
		filings, err := s.selectPage(ctx, before, limit, condition, args...)
		for _, f := range filings {
			found = append(found, f.view())
		}
		return found, err
	})
}
