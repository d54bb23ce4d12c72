package staff

import "context"

// Label names a member of staff.
type Label struct {
	ID   string `db:"id"`
	Name string `db:"name"`
}

// Labels returns those of the staff among ids. It takes no actor: it is for
// naming what the audit log refers to.
func (s *Service) Labels(ctx context.Context, ids []string) (labels []Label, err error) {
	err = s.db.Select(ctx, &labels, `SELECT id, name FROM staff WHERE id IN ($1)`, ids)
	return labels, err
}
