package filing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// maxInRow is the size up to which a filing's content is kept in a row, not a blob.
	maxInRow = 256 << 10
	blobDir  = "filings"
	// keepTimeout bounds the time from the start of a blob to the commit of its row.
	keepTimeout = 10 * time.Minute
)

// keep stores a new filing with the bytes that GDI will be sent, and reports
// false if the caller's key was taken meanwhile.
func (s *Service) keep(ctx context.Context, f *filing, clientKey string, r *Request) (added bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, keepTimeout)
	defer cancel()
	blobKey, body, err := s.putContent(ctx, f.ID, r)
	if err != nil {
		return false, fmt.Errorf("store a filing's content: %w", err)
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if added, err = insert(ctx, tx, f, clientKey, blobKey, body); err != nil || !added {
			return err
		}
		return s.queue.Wake(ctx, tx, f.ID)
	})
	// After an error the blob is left to Sweep: the commit may have gone through all the same.
	if err == nil && !added && blobKey != "" {
		err = s.cfg.Blobs.Delete(ctx, blobKey)
	}
	return added, err
}

// putContent returns a small document itself, and the key of a blob for a large one.
func (s *Service) putContent(ctx context.Context, id string, r *Request) (blobKey string, body []byte, err error) {
	document, writer := io.Pipe()
	defer document.Close()
	go func() {
		var err error
		defer func() { writer.CloseWithError(err) }()
		defer fault.Recover(&err)
		err = r.writeDocument(writer, false)
	}()
	head, err := io.ReadAll(io.LimitReader(document, maxInRow+1))
	if err != nil || len(head) <= maxInRow {
		return "", head, err
	}
	blobKey = path.Join(blobDir, id[len(id)-2:], id)
	return blobKey, nil, s.cfg.Blobs.Put(ctx, blobKey, io.MultiReader(bytes.NewReader(head), document), -1)
}

func (s *Service) openBody(ctx context.Context, id string) (body *io.SectionReader, done func(), err error) {
	c, err := s.selectContent(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if c.BlobKey == nil {
		return io.NewSectionReader(bytes.NewReader(c.Body), 0, int64(len(c.Body))), func() {}, nil
	}
	object, err := s.cfg.Blobs.Get(ctx, *c.BlobKey)
	if err != nil {
		return nil, nil, err
	}
	return io.NewSectionReader(object, 0, object.Size()), func() { object.Close() }, nil
}

// Prune erases the content of one batch of the filings that finished before a
// time. The filings themselves, and their callers' keys, stay.
func (s *Service) Prune(ctx context.Context, before time.Time) (more bool, err error) {
	const batch = 100
	expired, err := s.selectExpiredContent(ctx, before, batch)
	if err != nil {
		return false, err
	}
	for _, c := range expired {
		// The row goes first, under the filing's lock, so that nothing can be
		// re-submitted without its blob. If the blob then stays, Sweep finds it.
		err := s.changeTx(ctx, c.FilingID, func(tx *store.Tx, f *filing) error {
			if f.FinishedAt == nil || !f.FinishedAt.Before(before) {
				return errOvertaken
			}
			return deleteContent(ctx, tx, f.ID)
		})
		if err == nil && c.BlobKey != nil {
			err = s.cfg.Blobs.Delete(ctx, *c.BlobKey)
		}
		if err != nil && !errors.Is(err, errOvertaken) {
			return false, err
		}
	}
	return len(expired) == batch, nil
}

// Sweep deletes the blobs, written before a time, that are no filing's content.
// That time must be well over ten minutes ago, or a blob's row may yet commit.
func (s *Service) Sweep(ctx context.Context, before time.Time) error {
	return s.cfg.Blobs.Walk(ctx, blobDir, before, func(key string) error {
		if _, err := s.selectContent(ctx, path.Base(key)); !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return s.cfg.Blobs.Delete(ctx, key)
	})
}
