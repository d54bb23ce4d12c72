package api

import (
	"bytes"
	"errors"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/webhook"
)

var errCallbackTooLarge = &fault.Error{Status: http.StatusRequestEntityTooLarge, Message: "a callback may be 4 MiB at most"}

// Callbacks returns the handler that takes the callbacks of one sender.
func (s *Services) Callbacks(source string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := readCallback(w, r)
		if err == nil {
			err = s.Intake.Receive(r.Context(), source, r.Header, body)
		}
		if err != nil {
			if errors.Is(err, errCallbackTooLarge) {
				s.Log.WarnContext(r.Context(), "refused a callback of more than 4 MiB", "source", source)
			}
			s.writeProblem(w, r, err)
		}
	}
}

func readCallback(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > webhook.MaxBody {
		return nil, errCallbackTooLarge
	}
	// Room for the usual callback at once, but never on a stranger's word for more.
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 16<<10)+bytes.MinRead))
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, webhook.MaxBody)); errors.As(err, new(*http.MaxBytesError)) {
		return nil, errCallbackTooLarge
	} else if err != nil {
		return nil, &fault.Error{Status: http.StatusBadRequest, Message: "the body did not arrive whole"}
	}
	return body.Bytes(), nil
}
