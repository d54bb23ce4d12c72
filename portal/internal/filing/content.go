package filing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// smallRequest is the size up to which a request stays in memory and in a row.
	smallRequest = 256 << 10
	// maxArriving is how many larger requests one process receives at a time.
	maxArriving = 64
)

var errTooLarge = &fault.Error{Status: http.StatusRequestEntityTooLarge, Message: "a filing may be 36 MB at most"}

// receive reads a request's body. A large one goes to disk first and into
// memory only when there is room, so that neither a crowd nor a slow sender can
// take it all. The caller releases the room when done with the bytes.
func (s *Service) receive(ctx context.Context, body io.Reader, size int64) (raw []byte, release func(), err error) {
	if size > MaxRequest {
		return nil, nil, errTooLarge
	}
	body = sender{body}
	head, err := io.ReadAll(io.LimitReader(body, smallRequest))
	if err != nil || len(head) < smallRequest {
		return head, func() {}, err
	}
	if !s.arriving.TryAcquire(1) {
		return nil, nil, fault.Unavailable("too many large filings are arriving at once; try again", 10*time.Second)
	}
	defer s.arriving.Release(1)

	spool, err := os.CreateTemp(s.cfg.SpoolDir, "filing-")
	if err != nil {
		return nil, nil, err
	}
	// Unlinked while open, it is gone even if the process is killed.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	size, err = io.Copy(spool, io.LimitReader(io.MultiReader(bytes.NewReader(head), body), MaxRequest+1))
	if err != nil {
		return nil, nil, err
	} else if size > MaxRequest {
		return nil, nil, errTooLarge
	}
	if err := s.inMemory.Acquire(ctx, size); err != nil {
		return nil, nil, err
	}
	release = func() { s.inMemory.Release(size) }
	raw = make([]byte, size)
	if _, err := spool.ReadAt(raw, 0); err != nil {
		release()
		return nil, nil, err
	}
	return raw, release, nil
}

// sender lays a failure to read at the caller's door, not the disk's.
type sender struct{ io.Reader }

func (s sender) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = &fault.Error{Status: http.StatusBadRequest, Message: "the body did not arrive whole"}
	}
	return n, err
}

// keep stores a new filing with the bytes that GDI will be sent, and reports
// false if the caller's key was taken meanwhile.
func (s *Service) keep(ctx context.Context, f *filing, clientKey string, r Request) (added bool, err error) {
	document, size, err := r.document()
	if err != nil {
		return false, err
	}
	var (
		blobKey string
		body    []byte
	)
	if size <= smallRequest {
		body, err = io.ReadAll(document)
	} else {
		blobKey = "filings/" + f.ID[len(f.ID)-2:] + "/" + f.ID
		err = s.cfg.Blobs.Put(ctx, blobKey, document, size)
	}
	if err != nil {
		return false, fmt.Errorf("store a filing's content: %w", err)
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if added, err = insert(ctx, tx, f, clientKey, blobKey, body); err != nil || !added {
			return err
		}
		return s.queue.Wake(ctx, tx, f.ID)
	})
	// After an error the blob stays: the commit may have gone through all the same.
	if err == nil && !added && blobKey != "" {
		err = s.cfg.Blobs.Delete(ctx, blobKey)
	}
	return added, err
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
		// The blob goes first: if its row went first, a failure would leave it for good.
		if c.BlobKey != nil {
			if err := s.cfg.Blobs.Delete(ctx, *c.BlobKey); err != nil {
				return false, err
			}
		}
		err := s.changeTx(ctx, c.FilingID, func(tx *store.Tx, f *filing) error {
			if f.standing() != finished {
				return errOvertaken
			}
			return deleteContent(ctx, tx, f.ID)
		})
		if err != nil && !errors.Is(err, errOvertaken) {
			return false, err
		}
	}
	return len(expired) == batch, nil
}
