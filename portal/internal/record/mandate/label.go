package mandate

import "context"

// Label says who holds a mandate, whether or not it has ended.
type Label struct {
	ID               string `db:"id"`
	RepresentativeID string `db:"representative_id"`
	// Used is whether the representative has acted on it.
	Used bool `db:"used"`
}

// Labels returns those of the mandates among ids. It takes no actor: it is for
// naming what the audit log refers to.
func (s *Service) Labels(ctx context.Context, ids []string) (labels []Label, err error) {
	err = s.db.Select(ctx, &labels, `SELECT id, representative_id, first_used_at IS NOT NULL AS used FROM mandates WHERE id IN ($1)`, ids)
	return labels, err
}
