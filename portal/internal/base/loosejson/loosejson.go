// Package loosejson decodes a request's JSON as common clients write it, in
// memory proportional to its size whatever its shape.
//
// Besides what encoding/json takes, it takes:
//   - [] for an empty object, and an object with numeric keys for a list, as PHP writes them;
//   - fullName or FullName for full_name, as .NET does;
//   - a boolean as 1 or 0, and a boolean or a number in quotes.
//
// It does not take a number for a text, which may have lost its leading zeros.
package loosejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

const (
	// maxItems bounds each list and each object.
	maxItems = 1000
	// maxName bounds a member's name, in bytes.
	maxName = 1000
	// maxText bounds a text, in bytes, unless its field is tagged `size:"large"`.
	maxText = 1 << 20
	// maxFaults keeps a refusal short.
	maxFaults = 20
)

// Decode fills the struct that target points to, and returns the members that
// it does not have or cannot hold. A null leaves its field alone. err is a 400
// fault, for a body that is not a JSON object in UTF-8.
func Decode(body []byte, target any) (bad []fault.Field, err error) {
	if !utf8.Valid(body) {
		// Decoding would turn every accent into U+FFFD, perhaps in a document about to be signed.
		return nil, malformed("the body is not UTF-8")
	}
	// The syntax is checked once, here, so that nothing below can meet an error in it.
	if syntax, ok := errors.AsType[*json.SyntaxError](checkSyntax(body)); ok {
		return nil, malformed(fmt.Sprintf("the body is not JSON: %v, at byte %d", syntax, syntax.Offset))
	}
	value := jsontext.Value(bytes.TrimSpace(body))
	switch {
	case value.Kind() == '"':
		return nil, malformed("the body is a JSON text, not an object; was it encoded twice?")
	case value.Kind() != 'n' && !isObject(value):
		return nil, malformed("the body is not a JSON object")
	}
	var d decoder
	d.value("", value, reflect.ValueOf(target).Elem(), "")
	return d.bad, nil
}

func checkSyntax(body []byte) error {
	if json.Valid(body) {
		return nil
	}
	return json.Unmarshal(body, new(struct{})) // it says where, which Valid does not
}

func malformed(message string) error {
	return &fault.Error{Status: http.StatusBadRequest, Message: message}
}

type decoder struct{ bad []fault.Field }

func (d *decoder) refuse(path, message string) {
	if len(d.bad) < maxFaults {
		d.bad = append(d.bad, fault.Field{Name: fmt.Sprintf("%.100s", path), Message: message})
	}
}

func (d *decoder) mistyped(path, want string, got jsontext.Value) {
	d.refuse(path, "must be "+want+", not "+describe(got))
}

// value decodes the value at path into target, whose field has the given tag.
func (d *decoder) value(path string, value jsontext.Value, target reflect.Value, tag reflect.StructTag) {
	if value.Kind() == '"' && len(value) > maxText && tag.Get("size") != "large" {
		d.refuse(path, "is longer than 1 MiB")
		return
	}
	if custom, ok := reflect.TypeAssert[json.Unmarshaler](target.Addr()); ok {
		if err := custom.UnmarshalJSON(value); err != nil {
			d.refuse(path, err.Error())
		}
		return
	}
	if value.Kind() == 'n' {
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.value(path, value, target.Elem(), tag)
	case reflect.Struct, reflect.Map:
		d.object(path, value, target)
	case reflect.Slice:
		d.list(path, value, target)
	default:
		d.scalar(path, value, target)
	}
}

func (d *decoder) scalar(path string, value jsontext.Value, target reflect.Value) {
	switch target.Kind() {
	case reflect.String:
		if value.Kind() != '"' {
			d.mistyped(path, "a text", value)
			return
		}
		target.SetString(unquote(value))
	case reflect.Bool:
		truth, err := strconv.ParseBool(word(value))
		if err != nil {
			d.refuse(path, "must be true or false")
		}
		target.SetBool(truth)
	case reflect.Int, reflect.Int64:
		n, err := strconv.ParseInt(word(value), 10, target.Type().Bits())
		if err != nil {
			d.refuse(path, "must be a whole number")
		}
		target.SetInt(n)
	case reflect.Float64:
		n, err := strconv.ParseFloat(word(value), 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			d.refuse(path, "must be a number")
		}
		target.SetFloat(n)
	default:
		panic("loosejson: cannot decode into " + target.Type().String())
	}
}

// items returns the members of an object or a list, unless they are too many.
func (d *decoder) items(path string, value jsontext.Value) (items []member, ok bool) {
	for m := range members(value) {
		if len(items) == maxItems {
			d.refuse(path, fmt.Sprintf("has more than %d items", maxItems))
			return nil, false
		}
		items = append(items, m)
	}
	return items, true
}

func (d *decoder) object(path string, value jsontext.Value, target reflect.Value) {
	if !isObject(value) {
		d.mistyped(path, "an object", value)
		return
	}
	items, ok := d.items(path, value)
	if ok && target.Kind() == reflect.Map {
		target.Set(reflect.MakeMap(target.Type()))
	}
	for _, m := range items {
		if len(m.name) > maxName {
			d.refuse(path, fmt.Sprintf("has a name longer than %d bytes", maxName))
			continue
		}
		name := unquote(m.name)
		if target.Kind() == reflect.Map {
			item := reflect.New(target.Type().Elem()).Elem()
			d.value(join(path, name), m.value, item, "")
			target.SetMapIndex(reflect.ValueOf(name), item)
		} else if field, declared := fieldNamed(target.Type(), name); declared != "" {
			d.value(join(path, declared), m.value, target.FieldByIndex(field.Index), field.Tag)
		} else {
			d.refuse(join(path, name), "is not a field of this request")
		}
	}
}

func (d *decoder) list(path string, value jsontext.Value, target reflect.Value) {
	items, ok := d.items(path, value)
	if !ok {
		return
	}
	if !isList(value, items) {
		d.mistyped(path, "a list", value)
		return
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, m := range items {
		d.value(fmt.Sprintf("%s[%d]", path, i), m.value, target.Index(i), "")
	}
}

// fieldNamed returns the field that a member stands for and the name in its
// json tag, which is empty if there is no such field.
func fieldNamed(t reflect.Type, name string) (field reflect.StructField, declared string) {
	camelCase := name != strings.ToLower(name)
	for _, field := range reflect.VisibleFields(t) {
		declared, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if declared != "-" && (strings.EqualFold(name, declared) || camelCase && strings.EqualFold(name, strings.ReplaceAll(declared, "_", ""))) {
			return field, declared
		}
	}
	return field, ""
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
