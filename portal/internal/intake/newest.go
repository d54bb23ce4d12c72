package intake

import (
	"context"
	"errors"

	"github.com/gdi-portal/gdi-portal/store"
)

// Signed is a callback as it arrived.
type Signed struct {
	ID        string `db:"id"`
	Signature string `db:"signature"`
	Body      []byte `db:"body"`
}

// Newest returns GDI's latest stored callback, which is empty if there is none.
func (s *Service) Newest(ctx context.Context) (callback Signed, err error) {
	err = s.db.Get(ctx, &callback, `SELECT id, signature, body FROM callbacks WHERE source = $1 ORDER BY id DESC LIMIT 1`, GDI)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	return callback, err
}
