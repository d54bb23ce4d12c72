package loosejson

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// member is one item of an object or, with no name, of a list. Both parts are
// slices of the body, as written.
type member struct{ name, value jsontext.Value }

// members walks valid JSON without copying it. A scalar has none.
func members(container jsontext.Value) iter.Seq[member] {
	return func(yield func(member) bool) {
		// The decoder reads a bytes.Buffer in place. Looking for repeated names would take memory for each.
		decoder := jsontext.NewDecoder(bytes.NewBuffer(container), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		next := func() jsontext.Value {
			value, _ := decoder.ReadValue() // it fails only at the closing bracket, and is then empty
			end := int(decoder.InputOffset())
			return container[end-len(value) : end]
		}
		opening, _ := decoder.ReadToken() // the JSON is valid
		for kind := opening.Kind(); kind == '{' || kind == '['; {
			var m member
			if kind == '{' {
				m.name = next()
			}
			if m.value = next(); len(m.value) == 0 || !yield(m) {
				return
			}
		}
	}
}

func isObject(value jsontext.Value) bool {
	return value.Kind() == '{' || value.Kind() == '[' && len(bytes.TrimSpace(value[1:])) == len("]")
}

func isList(value jsontext.Value, items []member) bool {
	named := func(m member) bool { return len(bytes.Trim(m.name, `"0123456789`)) > 0 }
	return value.Kind() == '[' || value.Kind() == '{' && !slices.ContainsFunc(items, named)
}

func unquote(text jsontext.Value) string {
	if bytes.IndexByte(text, '\\') < 0 {
		return string(text[1 : len(text)-1]) // one copy instead of two, of what may be 36 MB
	}
	plain, _ := jsontext.AppendUnquote(nil, text) // half a surrogate pair becomes U+FFFD, as in encoding/json
	return string(plain)
}

// word is a number or a boolean as written, in quotes or not.
func word(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		return strings.TrimSpace(unquote(value))
	case '{', '[':
		return ""
	}
	return string(value)
}

func describe(value jsontext.Value) string {
	switch value.Kind() {
	case '"':
		return "a text"
	case '0':
		return "a number"
	case '{':
		return "an object"
	case '[':
		return "a list"
	}
	return "a boolean"
}
