package draft

import (
	"context"
	"errors"
	"path"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// Discard deletes an unsent draft with its files. One that is gone is no error.
func (s *Service) Discard(ctx context.Context, d Draft) error {
	return s.deleteIf(ctx, d.ID, func(d Draft) bool { return d.FilingID == "" })
}

// deleteIf deletes the rows first. If a blob then stays, Sweep finds it.
func (s *Service) deleteIf(ctx context.Context, id string, unwanted func(Draft) bool) error {
	var files []File
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		d, err := lockOne(ctx, tx, id)
		if err != nil || !unwanted(d) {
			return err
		}
		files = d.Files
		if err := deleteFiles(ctx, tx, files); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `DELETE FROM drafts WHERE id = $1`, id)
		return err
	})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return s.deleteBlobs(ctx, files)
}

// Prune deletes one batch of the drafts that were last changed, or sent, before a time.
func (s *Service) Prune(ctx context.Context, before time.Time) (more bool, err error) {
	const batch = 100
	var ids []string
	if err := s.db.Select(ctx, &ids, `SELECT id FROM drafts WHERE updated_at < $1 LIMIT $2`, before, batch); err != nil {
		return false, err
	}
	for _, id := range ids {
		if err := s.deleteIf(ctx, id, func(d Draft) bool { return d.UpdatedAt.Before(before) }); err != nil {
			return false, err
		}
	}
	return len(ids) == batch, nil
}

// Sweep deletes the blobs, written before a time, that are no draft's file. That
// time must be longer ago than an upload can take.
func (s *Service) Sweep(ctx context.Context, before time.Time) error {
	return s.blobs.Walk(ctx, blobDir, before, func(key string) error {
		var id string
		if err := s.db.Get(ctx, &id, `SELECT id FROM draft_files WHERE id = $1`, path.Base(key)); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return s.blobs.Delete(ctx, key)
	})
}
