package store

import (
	"encoding/json"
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
// index can give its rows in order, and an empty one is NULL, which is in no
// list. A longer one goes as a single value, whatever its length.
func (db *DB) bind(query string, given []any) (string, []any) {
	args := make([]any, len(given))
	for i, value := range given {
		list, ok := value.([]string)
		switch {
		case !ok:
			args[i] = argument(value)
		case len(list) == 1:
			args[i] = Text(list[0])
		case len(list) > 1:
			clean := make(pq.StringArray, len(list))
			for j, element := range list {
				clean[j] = Text(element)
			}
			placeholder := "$" + strconv.Itoa(i+1)
			if db.postgres {
				args[i] = clean
				query = strings.ReplaceAll(query, "IN ("+placeholder+")", "= ANY ("+placeholder+")")
			} else {
				encoded, _ := json.Marshal(clean) // strings always encode
				args[i] = string(encoded)
				query = strings.ReplaceAll(query, "IN ("+placeholder+")", "IN (SELECT value FROM json_each("+placeholder+"))")
			}
		}
	}
	return query, args
}

// Null returns nil for an empty string, which stores it as NULL.
func Null(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
