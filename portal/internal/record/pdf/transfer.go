package pdf

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	// headSize is how much of a PDF must have arrived before any is passed on. It
	// is all that a transfer holds in memory, and a PDF that fits is known to be whole.
	headSize = 256 << 10
	// stallTimeout is how long the host may send nothing once the head is in.
	stallTimeout = 30 * time.Second
	// A PDF's end-of-file marker lies within this many bytes of its end.
	trailerSize = 1024
)

var errHostSlow = errors.New("the host did not send the PDF in time")

// transfer is a PDF on its way from GDI's PDF host. It gives io.EOF only at the
// end of a whole one.
type transfer struct {
	io.Reader
	name string
	size int64 // -1 if the host did not say
	stop context.CancelCauseFunc
}

// Close ends the request, which also closes the reply's body.
func (t *transfer) Close() { t.stop(nil) }

// download follows a link, and returns once the head of the PDF is in. ctx and
// wait bound only that much. How the transfer ends is recorded against the host.
func (s *Service) download(ctx context.Context, ref Ref, l link, wait time.Duration) (*transfer, error) {
	reading, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, func() { stop(nil) })()
	defer time.AfterFunc(wait, func() { stop(errHostSlow) }).Stop()
	ended := func(failure error) error {
		switch {
		case failure == nil:
			s.logFailure(ctx, s.recordTransfer(ctx, nil))
			return io.EOF
		case reading.Err() == nil || errors.Is(context.Cause(reading), errHostSlow):
			// Otherwise it was the portal that hung up.
			s.logFailure(ctx, s.recordTransfer(ctx, failure))
		}
		return fmt.Errorf("%w: %w", errHost, failure)
	}

	body, size, err := s.request(reading, ref, l)
	if err != nil {
		defer stop(nil)
		return nil, ended(err)
	}
	rest := &wholePDF{r: body, needsTrailer: size < 0, stalled: func() { stop(errHostSlow) }, ended: ended}
	head, err := io.ReadAll(io.LimitReader(rest, headSize))
	if err != nil {
		stop(nil)
		return nil, err
	}
	return &transfer{
		Reader: io.MultiReader(bytes.NewReader(head), rest),
		name:   cmp.Or(ref.OfficialNumber, ref.DocumentID), size: size, stop: stop,
	}, nil
}

// request returns the body behind a link, if it starts as a PDF does, and its
// size. The body is closed when ctx ends.
func (s *Service) request(ctx context.Context, ref Ref, l link) (body io.Reader, size int64, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, l.url, nil)
	if err != nil {
		return nil, 0, errNoLinkYet
	}
	// Not an http.Client, whose errors quote the URL.
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, 0, fmt.Errorf("fetch the link: %w", err)
	}
	context.AfterFunc(ctx, func() { resp.Body.Close() })
	if resp.StatusCode != http.StatusOK {
		if resp.StatusCode < http.StatusInternalServerError {
			s.links.Forget(ref.key()) // it may have expired early
		}
		return nil, 0, fmt.Errorf("the link answered %d", resp.StatusCode)
	}
	buffered := bufio.NewReader(resp.Body)
	if start, err := buffered.Peek(4); string(start) != "%PDF" {
		return nil, 0, errors.Join(errors.New("the link gave something that is not a PDF"), err)
	}
	return buffered, resp.ContentLength, nil
}

// wholePDF reads a reply's body. Where no length was promised, a cut can look
// like the end, so it fails unless the end is a PDF's.
type wholePDF struct {
	r            io.Reader
	needsTrailer bool
	// stalled must make a Read that is under way fail.
	stalled func()
	// ended is called once, with nil for a whole PDF, and returns the reader's last error.
	ended func(failure error) error

	tail []byte
	err  error
}

func (w *wholePDF) Read(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	timer := time.AfterFunc(stallTimeout, w.stalled)
	n, err := w.r.Read(p)
	timer.Stop()
	w.tail = append(w.tail, p[max(0, n-trailerSize):n]...)
	w.tail = w.tail[max(0, len(w.tail)-trailerSize):]
	switch {
	case err == nil:
	case err != io.EOF:
		w.err = w.ended(fmt.Errorf("the PDF is cut off: %w", err))
	case w.needsTrailer && !bytes.Contains(w.tail, []byte("%%EOF")):
		w.err = w.ended(errors.New("the PDF is cut off"))
	default:
		w.err = w.ended(nil)
	}
	return n, w.err
}
