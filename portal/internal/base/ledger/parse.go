package ledger

import (
	"encoding/json"
	"errors"
	"io"
)

const (
	// maxEvent is more than any event can be: its values come from a callback
	// of at most 4 MiB, and a link can repeat one at three times its length.
	maxEvent = 32 << 20
	maxDepth = 8
)

// malformed is why some bytes are not an event, as opposed to unreadable.
type malformed string

func (m malformed) Error() string { return string(m) }

// object is parsed JSON. Verifying may not go through [Event], which would
// overlook unknown, repeated and differently capitalised keys.
type object map[string]any

// parser reads JSON objects one after another, however they are laid out.
type parser struct {
	limit   io.LimitedReader
	decoder *json.Decoder
}

func newParser(r io.Reader) *parser {
	p := &parser{limit: io.LimitedReader{R: r}}
	p.decoder = json.NewDecoder(&p.limit)
	p.decoder.UseNumber()
	return p
}

// next returns the next object, io.EOF after the last, or a [malformed].
func (p *parser) next() (object, error) {
	p.limit.N = maxEvent
	first, err := p.decoder.Token()
	if errors.Is(err, io.EOF) && p.limit.N > 0 {
		return nil, io.EOF
	}
	var o object
	if err == nil {
		if first != json.Delim('{') {
			return nil, malformed("it is not a JSON object")
		}
		o, err = p.members(1)
	}
	switch {
	case err == nil:
		return o, nil
	case p.limit.N == 0:
		return nil, malformed("it is longer than 32 MiB")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return nil, malformed("it is cut short")
	case errors.As(err, new(*json.SyntaxError)):
		return nil, malformed("it is not valid JSON: " + err.Error())
	}
	return nil, err
}

// members reads the rest of an object whose brace was just read.
func (p *parser) members(depth int) (object, error) {
	o := object{}
	for {
		token, err := p.decoder.Token()
		if err != nil {
			return nil, err
		}
		key, more := token.(string)
		if !more {
			return o, nil
		}
		if _, repeated := o[key]; repeated {
			return nil, malformed("it has the same key twice")
		}
		if token, err = p.decoder.Token(); err != nil {
			return nil, err
		}
		switch {
		case token == json.Delim('['), depth > maxDepth:
			return nil, malformed("it holds an array or deep nesting, which no event does")
		case token == json.Delim('{'):
			if o[key], err = p.members(depth + 1); err != nil {
				return nil, err
			}
		default:
			o[key] = token
		}
	}
}
