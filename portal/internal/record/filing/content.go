package filing

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"path"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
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
func (s *Service) keep(ctx context.Context, by actor.Actor, f *filing, clientKey string, r *Request) (added bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, keepTimeout)
	defer cancel()
	sum := sha256.New()
	blobKey, body, err := s.putContent(ctx, f.ID, r, sum)
	if err != nil {
		return false, fmt.Errorf("store a filing's content: %w", err)
	}
	f.ContentSHA256 = hex.EncodeToString(sum.Sum(nil))
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if added, err = insert(ctx, tx, f, clientKey, blobKey, body); err != nil || !added {
			return err
		}
		if err := audit.Change(ctx, tx, by, audit.Act{Action: actor.CreateFiling, CitizenID: f.CitizenID, Target: f.ID}); err != nil {
			return err
		}
		received := ledger.Event{Type: ledger.FilingReceived, OccurredAt: f.CreatedAt, Data: f.eventData().By(by)}
		received.Data.ContentSHA256 = f.ContentSHA256
		s.cfg.Ledger.Append(ctx, tx, received)
		return s.queue.Wake(ctx, tx, f.ID)
	})
	// After an error the blob is left to Sweep: the commit may have gone through all the same.
	if err == nil && !added && blobKey != "" {
		err = s.cfg.Blobs.Delete(ctx, blobKey)
	}
	return added, err
}

// putContent returns a small document itself, and the key of a blob for a large
// one. Either way, it writes the document to sum.
func (s *Service) putContent(ctx context.Context, id string, r *Request, sum hash.Hash) (blobKey string, body []byte, err error) {
	document, writer := io.Pipe()
	defer document.Close()
	go func() {
		var err error
		defer func() { writer.CloseWithError(err) }()
		defer fault.Recover(&err)
		err = r.writeDocument(io.MultiWriter(sum, writer), false)
	}()
	head, err := io.ReadAll(io.LimitReader(document, maxInRow+1))
	if err != nil || len(head) <= maxInRow {
		return "", head, err
	}
	blobKey = path.Join(blobDir, id[len(id)-2:], id)
	return blobKey, nil, s.cfg.Blobs.Put(ctx, blobKey, io.MultiReader(bytes.NewReader(head), document), -1)
}

// ErrContentGone says that a filing's content was erased, or is past its retention.
var ErrContentGone = errors.New("the filing's content is no longer kept")

// Content is the bytes that GDI is sent for a filing. Close it after use.
type Content struct {
	*io.SectionReader
	io.Closer
}

// OpenContent returns a filing's content, or ErrContentGone. It is for other
// packages, which check and record their own actor.
func (s *Service) OpenContent(ctx context.Context, id string) (Content, error) {
	c, err := s.selectContent(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return Content{}, ErrContentGone
	} else if err != nil {
		return Content{}, err
	}
	if c.BlobKey == nil {
		return Content{io.NewSectionReader(bytes.NewReader(c.Body), 0, int64(len(c.Body))), io.NopCloser(nil)}, nil
	}
	object, err := s.cfg.Blobs.Get(ctx, *c.BlobKey)
	if err != nil {
		return Content{}, err
	}
	return Content{io.NewSectionReader(object, 0, object.Size()), object}, nil
}

// ContentKeptUntil returns when retention may remove a filing's content, or
// ErrContentGone. Retention counts from the filing's end, so for one that is not
// finished this is the earliest that it could be. It takes no actor.
func (s *Service) ContentKeptUntil(ctx context.Context, id string) (time.Time, error) {
	var finishedAt *time.Time
	err := s.db.Get(ctx, &finishedAt, `SELECT finished_at FROM filing_bodies JOIN filings ON id = filing_id WHERE id = $1`, id)
	if errors.Is(err, store.ErrNotFound) {
		return time.Time{}, ErrContentGone
	} else if err != nil {
		return time.Time{}, err
	}
	return cmp.Or(finishedAt, new(s.db.Now())).Add(s.cfg.Retention), nil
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
