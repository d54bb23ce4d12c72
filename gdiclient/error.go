package gdiclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Error is the failure of a call. Apart from Unanswered, it describes the last
// try. Its text and fields hold no API key, URL or citizen's identifier.
type Error struct {
	// Op is the method that failed, such as "CreateCase".
	Op   string
	Kind Kind
	// Status is the reply's HTTP status, or 0 if there was no reply.
	Status int
	// Message is GDI's own text, in Spanish, on one line and cut to 1,000
	// characters. It is empty unless FromGDI.
	Message string
	// Code is GDI's code for the error, which it seldom gives.
	Code string
	// CorrelationID is what GDI's support asks for. The client sends one, so it
	// is known even when there was no reply.
	CorrelationID string
	// RetryAfter is how long the reply said to wait, or 0 if it did not say.
	RetryAfter time.Duration
	// FromGDI is true if the reply was GDI's JSON error. If it is false, Kind
	// rests on the status alone, which may be a proxy's: a 404 is then no
	// evidence that anything is missing.
	FromGDI bool
	// Unanswered is true if this try or an earlier one may have taken effect:
	// there was no reply to a request that could have been written, a 2xx could
	// not be read, or the reply was a 5xx other than GDI's own 503. A failure to
	// connect is not unanswered.
	Unanswered bool

	cause  error
	detail string // the cause's text, redacted
}

// Error implements the error interface.
func (e *Error) Error() string {
	text := fmt.Sprintf("gdiclient: %s: %s", e.Op, strings.ReplaceAll(string(e.Kind), "_", " "))
	if e.Status != 0 {
		text += fmt.Sprintf(" (HTTP %d)", e.Status)
	}
	if why := cmp.Or(e.Message, e.detail); why != "" {
		text += ": " + why
	}
	if e.Unanswered {
		text += "; it may have taken effect"
	}
	if e.CorrelationID != "" {
		text += "; correlation ID " + e.CorrelationID
	}
	return text
}

// Unwrap returns the error of the transport or the context, if there was one.
func (e *Error) Unwrap() error { return e.cause }

func invalid(op string, cause error) *Error {
	e := &Error{Op: op, Kind: KindInvalid, cause: cause}
	e.redact(nil)
	return e
}

// refusal describes a reply other than 2xx, whose body was read up to readErr.
func refusal(resp *http.Response, body []byte, readErr error) *Error {
	e := &Error{
		Status:        resp.StatusCode,
		CorrelationID: resp.Header.Get("X-Correlation-ID"),
		RetryAfter:    retryAfter(resp.Header.Get("Retry-After")),
		cause:         readErr,
	}
	var reply struct {
		Error string          `json:"error"`
		Code  json.RawMessage `json:"code"`
	}
	if json.Unmarshal(body, &reply) == nil && reply.Error != "" {
		e.FromGDI, e.Message = true, reply.Error
		if code := string(reply.Code); code != "null" {
			e.Code = strings.Trim(code, `"`)
		}
	}
	e.Kind = classify(e.Status, e.Message)
	if readErr != nil && !e.FromGDI && e.Kind != KindRateLimited {
		// Without its text, a refusal that would pass cannot be told from a final one.
		e.Kind = KindFault
	}
	e.Unanswered = e.Status >= 500 && (e.Status != http.StatusServiceUnavailable || !e.FromGDI)
	return e
}

// retryAfter reads GDI's seconds, or a proxy's date.
func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}

const (
	redacted = "[redacted]"
	maxText  = 1000
)

// urlOrCUIL catches what a call was not told is private: GDI can answer a
// request made by UUID with a text that has the CUIL.
var urlOrCUIL = regexp.MustCompile(`https?://[^\s"]+|\b\d{2}[-. ]?\d{2}\.?\d{3}\.?\d{3}[-. ]?\d\b`)

// redact makes every text that came from outside fit to log and to store.
func (e *Error) redact(private []string) {
	var pairs []string
	for _, s := range private {
		// Anything shorter identifies nobody, and would be found inside any word.
		if s = strings.TrimSpace(s); len(s) >= 4 {
			pairs = append(pairs, s, redacted, strings.ToLower(s), redacted, url.PathEscape(s), redacted)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	if e.cause != nil {
		e.detail = e.cause.Error()
	}
	for _, field := range []*string{&e.Message, &e.Code, &e.detail} {
		*field = oneLine(replacer.Replace(urlOrCUIL.ReplaceAllLiteralString(*field, redacted)))
	}
	e.CorrelationID = oneLine(e.CorrelationID)
}

func oneLine(s string) string {
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), maxText)])
}
