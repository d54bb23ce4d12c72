package store

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lib/pq"
)

// Text returns s as it is stored: NUL, which PostgreSQL refuses, is dropped,
// and broken UTF-8 becomes the replacement character.
func Text(s string) string {
	if utf8.ValidString(s) && !strings.Contains(s, "\x00") {
		return s
	}
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "\uFFFD")
}

func stored(t time.Time) time.Time { return t.UTC().Truncate(time.Microsecond) }

func argument(value any) any {
	switch v := value.(type) {
	case string:
		if clean := Text(v); clean != v {
			return clean
		}
	case *string:
		if v != nil {
			return Text(*v)
		}
	case time.Time:
		return stored(v)
	case *time.Time:
		if v != nil {
			return stored(*v)
		}
	case []byte:
		if v == nil {
			return nil
		}
	}
	return value
}

// bind prepares a query's arguments. A list of one stands as it is, so that an
// index can give its rows in order. Any other goes as a single value, whatever
// its length.
func (db *DB) bind(query string, given []any) (string, []any) {
	args := make([]any, len(given))
	for i, value := range given {
		list, ok := value.([]string)
		switch {
		case !ok:
			args[i] = argument(value)
		case len(list) == 1:
			args[i] = Text(list[0])
		default:
			query, args[i] = db.bindList(query, "$"+strconv.Itoa(i+1), list)
		}
	}
	return query, args
}

// inList matches "IN ($1)" and "NOT IN ($1)", and captures the NOT and the placeholder.
var inList = regexp.MustCompile(`(?i)\b(NOT\s+)?IN\s*\(\s*(\$\d+)\s*\)`)

// bindList encodes list as one value, and has query look inside that value
// wherever placeholder is an IN list.
func (db *DB) bindList(query, placeholder string, list []string) (string, any) {
	clean := make(pq.StringArray, len(list))
	for i, element := range list {
		clean[i] = Text(element)
	}
	query = inList.ReplaceAllStringFunc(query, func(clause string) string {
		parts := inList.FindStringSubmatch(clause)
		switch not := parts[1]; {
		case parts[2] != placeholder:
			return clause
		case !db.postgres:
			return not + "IN (SELECT value FROM json_each(" + placeholder + "))"
		case not != "":
			return "<> ALL (" + placeholder + ")"
		}
		return "= ANY (" + placeholder + ")"
	})
	if db.postgres {
		return query, clean
	}
	encoded, _ := json.Marshal(clean) // strings always encode
	return query, string(encoded)
}

// Null returns nil for an empty string, which stores it as NULL.
func Null(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
