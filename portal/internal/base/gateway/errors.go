package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// Is reports whether err is a failure of GDI's of one of the given kinds.
func Is(err error, kinds ...gdiclient.Kind) bool {
	e, ok := errors.AsType[*gdiclient.Error](err)
	return ok && slices.Contains(kinds, e.Kind)
}

// Denied reports whether GDI itself, and not a proxy before it, said that the
// citizen may not have the thing or that it does not exist.
func Denied(err error) bool {
	e, ok := errors.AsType[*gdiclient.Error](err)
	return ok && Verdict(e) && Is(e, gdiclient.KindForbidden, gdiclient.KindNotFound, gdiclient.KindInvalid)
}

// Verdict reports whether e is a judgement of the request, as opposed to
// trouble with GDI, the way to it or the API key.
func Verdict(e *gdiclient.Error) bool {
	switch e.Kind {
	case gdiclient.KindInvalid:
		return true
	case gdiclient.KindUnauthorized, gdiclient.KindStorageOutage:
		return false
	}
	return e.Status == http.StatusRequestEntityTooLarge || e.FromGDI && e.Status < 500 && e.Kind != gdiclient.KindUnexpected
}

// Describe words a failure for the operator: GDI's status and text if it gave
// them, and what to do where that is known.
func Describe(e *gdiclient.Error) string {
	var text string
	switch {
	case e.Status == 0:
		return e.Error()
	case e.FromGDI:
		text = fmt.Sprintf("GDI answered %d: %s", e.Status, e.Message)
	default:
		text = fmt.Sprintf("GDI_URL answered %d, and not as GDI does", e.Status)
	}
	switch e.Kind {
	case gdiclient.KindUnauthorized:
		text += " (if this lasts, check GDI_API_KEY)"
	case gdiclient.KindUnavailable:
		text += " (this needs GDI's team)"
	}
	return text
}

// Public turns a call's error into what a waiting person may be told. GDI's
// own words are for the operator, in [Gateway.Status].
func (g *Gateway) Public(err error) error {
	if busy, ok := errors.AsType[*Busy](err); ok {
		return fault.Unavailable("GDI's request limit is reached; try later", busy.Until.Sub(g.db.Now()))
	}
	switch {
	case Denied(err) && Is(err, gdiclient.KindForbidden):
		return &fault.Error{Status: http.StatusForbidden, Message: "GDI has this citizen as blocked"}
	case Denied(err):
		return fault.ErrNotFound
	case errors.As(err, new(*gdiclient.Error)), errors.Is(err, context.DeadlineExceeded):
		return fault.Unavailable("GDI is not answering; try later", 15*time.Second)
	}
	return err
}
