package once

import (
	"context"
	"time"
)

type sentForm struct {
	SentAt     time.Time  `db:"sent_at"`
	AnsweredAt *time.Time `db:"answered_at"`
	Reply      []byte     `db:"reply"`
}

// claim records a form as sent, and reports whether this is the first time.
func (f *Forms) claim(ctx context.Context, id string) (first bool, err error) {
	n, err := f.db.Exec(ctx, `INSERT INTO sent_forms (id, sent_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`, id, f.db.Now())
	return n > 0, err
}

func (f *Forms) find(ctx context.Context, id string) (sent sentForm, err error) {
	err = f.db.Get(ctx, &sent, `SELECT sent_at, answered_at, reply FROM sent_forms WHERE id = $1`, id)
	return sent, err
}

func (f *Forms) answer(ctx context.Context, id string, encrypted []byte) error {
	_, err := f.db.Exec(ctx, `UPDATE sent_forms SET answered_at = $2, reply = $3 WHERE id = $1`, id, f.db.Now(), encrypted)
	return err
}

func (f *Forms) release(ctx context.Context, id string) error {
	_, err := f.db.Exec(ctx, `DELETE FROM sent_forms WHERE id = $1`, id)
	return err
}

// prune erases old replies, and forgets older forms.
func (f *Forms) prune(ctx context.Context) (more bool, err error) {
	now := f.db.Now()
	if _, err := f.db.Exec(ctx, `UPDATE sent_forms SET reply = NULL WHERE reply IS NOT NULL AND answered_at <= $1`, now.Add(-replyLife)); err != nil {
		return false, err
	}
	_, err = f.db.Exec(ctx, `DELETE FROM sent_forms WHERE sent_at <= $1`, now.Add(-formLife))
	return false, err
}
