package spool_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/spool"
)

func TestAStalledBodyHoldsOnlyWhatItSent(t *testing.T) {
	const mebibyte = 1 << 20
	s := spool.New(spool.Config{Dir: t.TempDir(), MaxBody: 3 * mebibyte, MaxDisk: 4 * mebibyte})
	receive := func(size int) error {
		sent := strings.Repeat("x", size)
		return s.Receive(t.Context(), strings.NewReader(sent), func(got []byte) error {
			if string(got) != sent {
				t.Errorf("got %d bytes of %d", len(got), size)
			}
			return nil
		})
	}
	body, sender := io.Pipe()
	stalled := make(chan error)
	go func() { stalled <- s.Receive(t.Context(), body, func([]byte) error { return nil }) }()
	if _, err := sender.Write(make([]byte, 2*mebibyte)); err != nil {
		t.Fatal(err)
	}

	if err := receive(2 * mebibyte); err != nil {
		t.Errorf("a body that fits beside it: %v", err)
	}
	if full, ok := errors.AsType[*fault.Error](receive(3 * mebibyte)); !ok || full.Status != http.StatusServiceUnavailable {
		t.Errorf("a body that does not fit: %v", full)
	}
	sender.CloseWithError(io.ErrUnexpectedEOF)
	if err := <-stalled; !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the stalled body: %v", err)
	}
	if err := receive(3*mebibyte + 1); !errors.Is(err, spool.ErrTooLarge) {
		t.Errorf("a body over the limit: %v", err)
	}
	if err := receive(3 * mebibyte); err != nil {
		t.Errorf("once the others are gone: %v", err)
	}
}
