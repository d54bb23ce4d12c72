// Package fault is the errors that a caller of the portal may be told about.
// Any other error is internal: it is logged, and the caller learns only whether
// trying again may work.
package fault

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// Error is a failure whose text is fit for an API client: it is in English and
// holds no secret and no personal data.
type Error struct {
	Status int // the HTTP status that stands for it
	// Type tells apart failures that share a status, where callers need that. It may be empty.
	Type       string
	Message    string
	Fields     []Field
	RetryAfter time.Duration
}

// Field names one part of a request and what is wrong with it.
type Field struct {
	Name    string
	Message string
	// Code names the fault, for a face to word in its reader's language. It may be empty.
	Code string
	// Args are what the wording needs besides, such as a limit. Each code says which it has.
	Args []string
}

func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.Message)
	for _, f := range e.Fields {
		fmt.Fprintf(&b, "; %s: %s", f.Name, f.Message)
	}
	return b.String()
}

// RetryAfterSeconds is the value for a Retry-After header, rounded up.
func (e *Error) RetryAfterSeconds() string {
	return strconv.Itoa(max(1, int(math.Ceil(e.RetryAfter.Seconds()))))
}

// ErrNotFound is the one answer for what is missing and for what is someone else's.
var ErrNotFound = &Error{Status: http.StatusNotFound, Message: "not found"}

// OrNotFound turns a missing row into ErrNotFound and leaves other errors be.
func OrNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return ErrNotFound
	}
	return err
}

// Invalid refuses a request for what its fields hold.
func Invalid(fields ...Field) *Error {
	return &Error{Status: http.StatusUnprocessableEntity, Message: "the request has invalid fields", Fields: fields}
}

// InvalidField refuses a request for what one field holds.
func InvalidField(name, message string) *Error { return Invalid(Field{Name: name, Message: message}) }

// Conflict refuses a request for the state that its subject is in.
func Conflict(message string) *Error { return &Error{Status: http.StatusConflict, Message: message} }

// Unavailable asks the caller to come back later.
func Unavailable(message string, retryAfter time.Duration) *Error {
	return &Error{Status: http.StatusServiceUnavailable, Message: message, RetryAfter: retryAfter}
}

// Public returns what a caller may know of err. An internal error should be
// logged. It is a 503 if the database or the disk is unavailable, and otherwise
// a 500: waiting will not mend it.
func Public(err error) (e *Error, internal bool) {
	if e, ok := errors.AsType[*Error](err); ok {
		return e, false
	}
	switch {
	case store.Unavailable(err):
		return Unavailable("the portal cannot do this right now; try later", 10*time.Second), true
	case store.Unencodable(err):
		return &Error{Status: http.StatusInternalServerError, Message: "the portal's database is not UTF-8, and cannot hold a character of this request"}, true
	}
	return &Error{Status: http.StatusInternalServerError, Message: "the portal failed; the cause is in its log"}, true
}
