package intake

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	// smallBytes is the size up to which a callback is read straight into memory,
	// and applied along with others. It holds a notice of some 200 documents.
	smallBytes = 32 << 10
	// usualBytes is the most memory that is set aside on a sender's word.
	usualBytes = 2 << 10
)

var (
	errTooLarge = &fault.Error{Status: http.StatusRequestEntityTooLarge, Message: "a callback may be 4 MiB at most"}
	errCutShort = &fault.Error{Status: http.StatusBadRequest, Message: "the body did not arrive whole"}
	errNotKept  = fault.Unavailable("the callback could not be stored; send it again", 10*time.Second)
)

// Receive reads and verifies a callback, and returns nil once it is on disk. A
// bad signature is a 401 fault, and a failure to store it a 503.
func (s *Service) Receive(source string, r *http.Request) error {
	err := s.receive(source, r)
	if errors.Is(err, errTooLarge) {
		s.log.WarnContext(r.Context(), "refused a callback of more than 4 MiB", "source", source)
	}
	return err
}

func (s *Service) receive(source string, r *http.Request) error {
	if r.ContentLength > webhook.MaxBody {
		return errTooLarge
	}
	ctx, verifier := r.Context(), s.verifiers[source]
	signature := r.Header.Get(verifier.Scheme.Header())
	body := http.MaxBytesReader(nil, r.Body, webhook.MaxBody)
	head, err := readHead(body, r.ContentLength)
	if err != nil {
		return readFault(err)
	}
	if len(head) > smallBytes {
		return s.receiveLarge(ctx, source, signature, io.MultiReader(bytes.NewReader(head), body))
	}
	if err := verifier.Verify(signature, head); err != nil {
		return s.refuse(ctx, source, err)
	}
	return s.keep(ctx, arrival{source, signature, head}, keepTimeout)
}

// readHead reads a small body whole, and of a large one enough to tell that it is.
// The announced length is only a hint: a handler in front may have replaced the body.
func readHead(body io.Reader, announced int64) ([]byte, error) {
	head := bytes.NewBuffer(make([]byte, 0, min(max(announced, 0), usualBytes)+bytes.MinRead))
	_, err := head.ReadFrom(io.LimitReader(body, smallBytes+1))
	return head.Bytes(), err
}

// receiveLarge holds a body on disk until its signature has proved true, so
// that a stranger cannot fill the memory.
func (s *Service) receiveLarge(ctx context.Context, source, signature string, body io.Reader) error {
	held := &spooled{spool: &s.spool}
	defer held.discard()
	refused := s.verifiers[source].VerifyReader(signature, io.TeeReader(body, held))
	// A bad header leaves the body unread, and a sender that is still writing would miss the answer.
	if _, err := io.Copy(io.Discard, body); err != nil {
		return readFault(err)
	}
	if refused != nil {
		return s.refuse(ctx, source, refused)
	}
	deadline := time.Now().Add(keepTimeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	raw, err := held.load(ctx)
	if err != nil {
		s.log.ErrorContext(ctx, "a large callback could not be held, and is answered 503", "source", source, "error", err)
		return errNotKept
	}
	return s.keep(ctx, arrival{source, signature, raw}, time.Until(deadline))
}

func readFault(err error) error {
	if errors.As(err, new(*http.MaxBytesError)) {
		return errTooLarge
	}
	return errCutShort
}

func (s *Service) keep(ctx context.Context, c arrival, limit time.Duration) error {
	err := s.keeper.keep(c, limit)
	if err == nil {
		return nil
	}
	// Only the first failure is logged: the cause may be a disk that the log would fill.
	if s.pulse.failedToKeep(len(c.body)) {
		s.log.ErrorContext(ctx, "callbacks cannot be kept, and are answered 503", "source", c.source, "error", err)
	}
	return errNotKept
}
