package pdf

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	maxCopy     = 256 << 20
	copyTimeout = 80 * time.Second
	// A PDF's end-of-file marker lies within this many bytes of its end.
	trailerSize = 1024
)

// copyOnce archives the PDF behind a link, unless the document has a copy. The
// first copy stays even if GDI later re-seals the PDF: its hash is in the ledger.
func (s *Service) copyOnce(ctx context.Context, ref Ref, l link) error {
	if existing, err := s.selectCopy(ctx, ref.DocumentID); err != nil || existing != nil {
		return err
	}
	id := store.NewID(s.db.Now())
	c := copyRow{DocumentID: ref.DocumentID, BlobKey: "pdf/" + id[len(id)-2:] + "/" + id + ".pdf"}
	if err := s.download(ctx, l, &c); err != nil {
		return err
	}
	var first bool
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if first, err = insertCopy(ctx, tx, c); first {
			s.cfg.Ledger.Append(ctx, tx, ledger.Event{Type: ledger.DocumentArchived, Data: ledger.Data{
				DocumentID: ref.DocumentID, OfficialNumber: ref.OfficialNumber, PDFSHA256: c.SHA256,
			}})
		}
		return err
	})
	if err == nil && !first {
		err = s.cfg.Blobs.Delete(ctx, c.BlobKey)
	}
	return err
}

// download streams a link into c's blob, and fills in its size and hash. It
// stores nothing but a whole PDF.
func (s *Service) download(ctx context.Context, l link, c *copyRow) error {
	ctx, cancel := context.WithTimeout(ctx, copyTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, l.url, nil)
	if err != nil {
		return errNoLinkYet
	}
	// Not an http.Client, whose errors quote the URL.
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return fmt.Errorf("fetch the link: %w", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("the link answered %d", resp.StatusCode)
	}
	body := bufio.NewReader(resp.Body)
	if head, _ := body.Peek(4); string(head) != "%PDF" {
		return errors.New("the link gave something that is not a PDF")
	}
	checked := &wholePDF{r: body, sum: sha256.New(), needsTrailer: resp.ContentLength < 0}
	if err := s.cfg.Blobs.Put(ctx, c.BlobKey, checked, resp.ContentLength); err != nil {
		return err
	}
	c.Size, c.SHA256 = checked.size, hex.EncodeToString(checked.sum.Sum(nil))
	return nil
}

// wholePDF hashes what passes through it. Where no length was promised, a cut
// can look like the end, so it fails unless the end is a PDF's.
type wholePDF struct {
	r            io.Reader
	needsTrailer bool
	sum          hash.Hash
	size         int64
	tail         []byte
}

func (w *wholePDF) Read(p []byte) (int, error) {
	n, err := w.r.Read(p)
	w.sum.Write(p[:n])
	w.size += int64(n)
	w.tail = append(w.tail, p[max(0, n-trailerSize):n]...)
	w.tail = w.tail[max(0, len(w.tail)-trailerSize):]
	switch {
	case w.size > maxCopy:
		return n, errors.New("the PDF is larger than 256 MiB")
	case err == io.EOF && w.needsTrailer && !bytes.Contains(w.tail, []byte("%%EOF")):
		return n, errors.New("the PDF is cut off")
	}
	return n, err
}
