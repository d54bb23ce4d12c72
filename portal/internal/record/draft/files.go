package draft

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"path"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// MaxFiles is the most files of a draft.
	MaxFiles = 30
	// MaxBytes is the most bytes of a draft's files. In base64 they fit in one request to GDI.
	MaxBytes = 25 << 20

	blobDir = "drafts"
)

// File is an upload.
type File struct {
	ID string `db:"id"`
	// Attachment names the procedure's attachment that it is for.
	Attachment string `db:"attachment"`
	// Name and Size are those with which GDI will get it.
	Name  string `db:"name"`
	Size  int64  `db:"size"`
	Photo bool   `db:"photo"`
	// SHA256 is of the content as it was uploaded, which is how it is kept.
	SHA256 string `db:"sha256"`
}

func blobKey(fileID string) string { return path.Join(blobDir, fileID[len(fileID)-2:], fileID) }

// FilesOf returns the files of one attachment, in the order in which they came.
func (d Draft) FilesOf(attachment string) []File {
	return slices.DeleteFunc(slices.Clone(d.Files), func(f File) bool { return f.Attachment != attachment })
}

// Put streams content to a new file, which is no draft's until [Service.Attach].
func (s *Service) Put(ctx context.Context, content io.Reader) (File, error) {
	f, sum := File{ID: store.NewID(s.db.Now())}, sha256.New()
	err := s.blobs.Put(ctx, blobKey(f.ID), io.TeeReader(content, sum), -1)
	f.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return f, err
}

// Open returns a file's content, or blob.ErrNotFound if it has just been removed.
func (s *Service) Open(ctx context.Context, f File) (blob.Object, error) {
	return s.blobs.Get(ctx, blobKey(f.ID))
}

// Drop deletes a file that [Service.Put] made and no draft has, even if its sender has hung up.
func (s *Service) Drop(ctx context.Context, f File) error {
	return s.blobs.Delete(context.WithoutCancel(ctx), blobKey(f.ID))
}

// Attach adds f to d, unless admit refuses it for the draft as it then is. The
// same content twice for one attachment counts once, so a form can be sent again.
// A file that is not added is deleted.
func (s *Service) Attach(ctx context.Context, d *Draft, f File, admit func(Draft) error) error {
	wanted := false
	err := s.change(ctx, d, func(tx *store.Tx, d *Draft) (bool, error) {
		if slices.ContainsFunc(d.FilesOf(f.Attachment), func(had File) bool { return had.SHA256 == f.SHA256 }) {
			return false, nil
		}
		if err := admit(*d); err != nil {
			return false, err
		}
		wanted, d.Files = true, append(d.Files, f)
		return true, insertFile(ctx, tx, d.ID, f)
	})
	if wanted { // after an error it is left to Sweep: the commit may have gone through all the same
		return err
	}
	return errors.Join(err, s.Drop(ctx, f))
}

// Remove takes out of d the files that unwanted picks.
func (s *Service) Remove(ctx context.Context, d *Draft, unwanted func(File) bool) error {
	var removed []File
	err := s.change(ctx, d, func(tx *store.Tx, d *Draft) (bool, error) {
		removed = slices.DeleteFunc(slices.Clone(d.Files), func(f File) bool { return !unwanted(f) })
		d.Files = slices.DeleteFunc(d.Files, unwanted)
		return len(removed) > 0, deleteFiles(ctx, tx, removed)
	})
	if err != nil {
		return err
	}
	return s.deleteBlobs(ctx, removed)
}

// copyFiles gives each file a blob of its own, so that no two drafts share one.
func (s *Service) copyFiles(ctx context.Context, files []File) ([]File, error) {
	copies := slices.Clone(files)
	for i, f := range files {
		content, err := s.Open(ctx, f)
		if err != nil {
			return nil, err
		}
		copies[i].ID = store.NewID(s.db.Now())
		if err := errors.Join(s.blobs.Put(ctx, blobKey(copies[i].ID), content, content.Size()), content.Close()); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func (s *Service) deleteBlobs(ctx context.Context, files []File) (err error) {
	for _, f := range files {
		err = errors.Join(err, s.Drop(ctx, f))
	}
	return err
}
