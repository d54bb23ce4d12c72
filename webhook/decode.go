package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// decode fills v from a JSON body, leaving at zero any field whose value is of
// another type: the caller then asks for the fields it cannot do without.
// encoding/json's own errors quote the body, so they are not passed on.
func decode(body []byte, v any) error {
	err := json.Unmarshal(body, v)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return errors.New("webhook: the body is not valid JSON")
	}
	return nil
}

func missing(field string) error {
	return fmt.Errorf("webhook: the body has no usable %s", field)
}

// text takes a JSON string, or a number as it was written. Any other value
// leaves it empty.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	switch c := data[0]; {
	case c == '"' && !bytes.ContainsRune(data, '\\') && utf8.Valid(data): // as nearly all are
		*t = text(data[1 : len(data)-1])
	case c == '"':
		return json.Unmarshal(data, (*string)(t))
	case c == '-' || '0' <= c && c <= '9':
		*t = text(data)
	}
	return nil
}

// id returns t as an identifier, which is never blank unless it is empty.
func (t text) id() string { return strings.TrimSpace(string(t)) }

// time returns t as a time in UTC, or zero if it is not RFC 3339.
func (t text) time() time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(t))
	return parsed.UTC()
}
