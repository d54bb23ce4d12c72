package pdf

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	maxCopy     = 256 << 20
	copyTimeout = 80 * time.Second
)

var errDamaged = errors.New("the archived file is missing, or is not the one that was stored")

// openCopy is an archived PDF that was found intact.
type openCopy struct {
	file         blob.Object
	name, sha256 string
	stop         context.CancelFunc
}

func (c *openCopy) Close() {
	c.file.Close()
	c.stop()
}

// open returns a copy once it has read all of it and found the stored hash, and
// otherwise errDamaged. ctx bounds only that: reading goes on until it is closed.
func (s *Service) open(ctx context.Context, row copyRow, name string) (PDF, error) {
	reading, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, stop)()
	file, err := s.cfg.Blobs.Get(reading, row.BlobKey)
	if err != nil {
		stop()
		if errors.Is(err, blob.ErrNotFound) {
			err = errDamaged
		}
		return nil, err
	}
	c := &openCopy{file: file, name: name, sha256: row.SHA256, stop: stop}
	sum := sha256.New()
	if _, err = io.Copy(sum, io.NewSectionReader(file, 0, file.Size())); err == nil && hex.EncodeToString(sum.Sum(nil)) != row.SHA256 {
		err = errDamaged
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (s *Service) verify(ctx context.Context, row copyRow) error {
	c, err := s.open(ctx, row, "")
	if err == nil {
		c.Close()
	}
	return err
}

func (s *Service) hasIntactCopy(ctx context.Context, documentID string) bool {
	row, err := s.selectCopy(ctx, documentID)
	return err == nil && row != nil && s.verify(ctx, *row) == nil
}

// ensureCopy archives the PDF behind a link, unless the document has an intact
// copy. That one stays even if GDI later re-seals the PDF: its hash is in the
// ledger. A replacement with other bytes gets an event of its own.
func (s *Service) ensureCopy(ctx context.Context, ref Ref, l link) error {
	var old copyRow
	if existing, err := s.selectCopy(ctx, ref.DocumentID); err != nil {
		return err
	} else if existing != nil {
		old = *existing
		if err := s.verify(ctx, old); !errors.Is(err, errDamaged) {
			return err
		}
		s.log.WarnContext(ctx, "an archived PDF is missing or damaged; fetching it again", "document_id", ref.DocumentID)
	}
	c, err := s.storeFile(ctx, ref, l)
	if err != nil {
		return err
	}
	var saved bool
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if saved, err = saveCopy(ctx, tx, c, old.BlobKey); saved && c.SHA256 != old.SHA256 {
			s.cfg.Ledger.Append(ctx, tx, ledger.Event{Type: ledger.DocumentArchived, Data: ledger.Data{
				DocumentID: ref.DocumentID, OfficialNumber: ref.OfficialNumber, PDFSHA256: c.SHA256,
			}})
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case !saved:
		return s.cfg.Blobs.Delete(ctx, c.BlobKey)
	case old.BlobKey != "":
		return s.cfg.Blobs.Delete(ctx, old.BlobKey)
	}
	return nil
}

// storeFile streams a link into a new blob. It stores nothing but a whole PDF.
func (s *Service) storeFile(ctx context.Context, ref Ref, l link) (copyRow, error) {
	ctx, cancel := context.WithTimeout(ctx, copyTimeout)
	defer cancel()
	t, err := s.download(ctx, ref, l, stallTimeout)
	if err != nil {
		return copyRow{}, err
	}
	defer t.Close()
	context.AfterFunc(ctx, t.Close)

	id := store.NewID(s.db.Now())
	c := copyRow{DocumentID: ref.DocumentID, BlobKey: "pdf/" + id[len(id)-2:] + "/" + id + ".pdf"}
	sum, size := sha256.New(), new(byteCount)
	content := io.TeeReader(http.MaxBytesReader(nil, io.NopCloser(t), maxCopy), io.MultiWriter(sum, size))
	err = s.cfg.Blobs.Put(ctx, c.BlobKey, content, t.size)
	c.Size, c.SHA256 = int64(*size), hex.EncodeToString(sum.Sum(nil))
	return c, err
}

// byteCount counts what is written to it.
type byteCount int64

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}
