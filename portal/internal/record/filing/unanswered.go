package filing

import (
	"context"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// Unanswered removes from notices those with a reply that stands. Like
// [Service.Replies], it takes no actor.
func (s *Service) Unanswered(ctx context.Context, notices []notice.Notice) ([]notice.Notice, error) {
	if len(notices) == 0 {
		return nil, nil
	}
	ids := make([]string, len(notices))
	for i, n := range notices {
		ids[i] = n.ID
	}
	replies, err := s.Replies(ctx, ids...)
	return slices.DeleteFunc(notices, func(n notice.Notice) bool { return slices.ContainsFunc(replies[n.ID], Reply.Stands) }), err
}
