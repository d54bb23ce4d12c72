package token

import "context"

// Label names a token, whether or not it is still good.
type Label struct {
	ID   string `db:"id"`
	Name string `db:"name"`
}

// Labels returns those of the tokens among ids. It takes no actor: it is for
// naming what the audit log refers to.
func (s *Service) Labels(ctx context.Context, ids []string) (labels []Label, err error) {
	err = s.db.Select(ctx, &labels, `SELECT id, name FROM api_tokens WHERE id IN ($1)`, ids)
	return labels, err
}
