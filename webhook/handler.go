package webhook

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
)

// GDIHandler verifies GDI's callbacks and gives each to the function for its
// event. A function may run concurrently and more than once for the same event.
// It should store the event and return well within GDI's 15 s; if it returns an
// error, GDI sends the callback again, for some hours.
//
// The handler answers:
//
//	204  taken; also a test, an unknown event, or an event with no function
//	400  the body could not be read, or is signed but not understood
//	401  the signature was refused
//	405  not a POST
//	413  larger than MaxBody
//	500  the function failed, or the Verifier has no secret
type GDIHandler struct {
	// Verifier must have the [GDI] scheme.
	Verifier Verifier

	OnSigned          func(context.Context, *Signed) error
	OnSignatureFailed func(context.Context, *SignatureFailed) error
	OnNotified        func(context.Context, *Notified) error
	// OnInvalid, if set, takes a signed body that [ParseGDI] refused, and the
	// answer is then 204 rather than 400. Keep the body: GDI cannot be asked
	// for a lost notice. The good documents of a [*PartialError] have gone to
	// OnNotified first.
	OnInvalid func(ctx context.Context, body []byte, cause error) error

	// Logger is told the cause of every answer but 204 and 405. Nil means
	// [slog.Default].
	Logger *slog.Logger
}

// ServeHTTP implements [http.Handler].
func (h GDIHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, http.StatusText(http.StatusMethodNotAllowed), http.StatusMethodNotAllowed)
		return
	}
	status, err := h.take(r)
	if err != nil {
		cmp.Or(h.Logger, slog.Default()).WarnContext(r.Context(), "GDI callback not taken", "status", status, "error", err)
		http.Error(w, http.StatusText(status), status)
		return
	}
	w.WriteHeader(status)
}

func (h GDIHandler) take(r *http.Request) (status int, err error) {
	body, err := h.Verifier.VerifyRequest(r)
	if err != nil {
		return refusalStatus(err), err
	}
	ctx := r.Context()
	event, err := ParseGDI(body)
	if partial, ok := errors.AsType[*PartialError](err); ok && len(partial.Notified.Documents) > 0 {
		if err := call(ctx, h.OnNotified, partial.Notified); err != nil {
			return http.StatusInternalServerError, err
		}
	}
	if err != nil {
		if h.OnInvalid == nil {
			return http.StatusBadRequest, err
		}
		err = h.OnInvalid(ctx, body, err)
	}
	switch event := event.(type) {
	case *Signed:
		err = call(ctx, h.OnSigned, event)
	case *SignatureFailed:
		err = call(ctx, h.OnSignatureFailed, event)
	case *Notified:
		err = call(ctx, h.OnNotified, event)
	}
	if err != nil {
		return http.StatusInternalServerError, err
	}
	return http.StatusNoContent, nil
}

func call[E GDIEvent](ctx context.Context, f func(context.Context, E) error, event E) error {
	if f == nil {
		return nil
	}
	return f(ctx, event)
}

func refusalStatus(err error) int {
	switch {
	case errors.Is(err, ErrTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, ErrNoSecret), errors.Is(err, errNoScheme):
		return http.StatusInternalServerError
	case errors.Is(err, errUnreadable):
		return http.StatusBadRequest
	}
	return http.StatusUnauthorized
}
