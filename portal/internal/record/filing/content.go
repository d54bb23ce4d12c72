package filing

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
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

// document is a new filing, and what writes the bytes that GDI will be sent.
type document struct {
	*filing
	write func(context.Context, io.Writer) error
}

// errTaken undoes the storing of a filing that another request has made meanwhile.
var errTaken = errors.New("the filing was made already")

// keep stores new filings with their contents, all or none, and reports false
// if another request came first. prepare, if not nil, begins the transaction.
func (s *Service) keep(ctx context.Context, by actor.Actor, documents []document, prepare func(*store.Tx) error) (added bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, keepTimeout)
	defer cancel()
	contents := make([]content, len(documents))
	for i, d := range documents {
		if contents[i], err = s.putContent(ctx, d); err != nil {
			return false, errors.Join(fmt.Errorf("store a filing's content: %w", err), s.deleteBlobs(ctx, contents[:i]))
		}
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if prepare != nil {
			if err := prepare(tx); err != nil {
				return err
			}
		}
		for i, d := range documents {
			if err := s.add(ctx, tx, by, d.filing, contents[i]); err != nil {
				return err
			}
		}
		first := documents[0]
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.CreateFiling, CitizenID: first.CitizenID, Target: first.ID})
	})
	if errors.Is(err, errTaken) {
		return false, s.deleteBlobs(ctx, contents)
	}
	// After another error the blobs are left to Sweep: the commit may have gone through all the same.
	return err == nil, err
}

func (s *Service) add(ctx context.Context, tx *store.Tx, by actor.Actor, f *filing, c content) error {
	if err := insert(ctx, tx, f, c); err != nil {
		return err
	}
	received := ledger.Event{Type: ledger.FilingReceived, OccurredAt: f.CreatedAt, Data: f.eventData().By(by)}
	received.Data.ContentSHA256 = f.ContentSHA256
	s.cfg.Ledger.Append(ctx, tx, received)
	if f.following() {
		return nil
	}
	return s.queue.Wake(ctx, tx, f.ID)
}

// putContent returns a small document itself, and puts a large one in a blob.
// Either way, it notes the document's hash in its filing.
func (s *Service) putContent(ctx context.Context, d document) (c content, err error) {
	sum := sha256.New()
	written, writer := io.Pipe()
	defer written.Close()
	go func() {
		var err error
		defer func() { writer.CloseWithError(err) }()
		defer fault.Recover(&err)
		err = d.write(ctx, io.MultiWriter(sum, writer))
	}()
	head, err := io.ReadAll(io.LimitReader(written, maxInRow+1))
	if c.Body = head; err == nil && len(head) > maxInRow {
		c = content{BlobKey: new(path.Join(blobDir, d.ID[len(d.ID)-2:], d.ID))}
		err = s.cfg.Blobs.Put(ctx, *c.BlobKey, io.MultiReader(bytes.NewReader(head), written), -1)
	}
	if err != nil {
		return content{}, err
	}
	d.ContentSHA256 = hex.EncodeToString(sum.Sum(nil))
	d.RequestSHA256 = cmp.Or(d.RequestSHA256, d.ContentSHA256) // a part asks for nothing but its content
	return c, nil
}

func (s *Service) deleteBlobs(ctx context.Context, contents []content) (err error) {
	for _, c := range contents {
		if c.BlobKey != nil {
			err = errors.Join(err, s.cfg.Blobs.Delete(ctx, *c.BlobKey))
		}
	}
	return err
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
