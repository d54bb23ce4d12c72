package filing

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// FindAny is [Service.Find] for whoever's filing it is.
func (s *Service) FindAny(ctx context.Context, id string) (Filing, error) {
	f, err := s.load(ctx, id)
	if err != nil {
		return Filing{}, fault.OrNotFound(err)
	}
	return s.viewOf(ctx, f)
}
