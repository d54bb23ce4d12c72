package notice

import "context"

// CallbackID returns the ID of the callback that brought a notice. It is for
// other packages, and takes no actor.
func (s *Service) CallbackID(ctx context.Context, n Notice) (id string, err error) {
	err = s.db.Get(ctx, &id, `SELECT callback_id FROM notices WHERE id = $1`, n.ID)
	return id, err
}
