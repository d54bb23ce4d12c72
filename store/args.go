package store

import (
	"strconv"
	"strings"
	"time"
)

// Text returns s as it is stored: NUL, which PostgreSQL refuses, is dropped,
// and broken UTF-8 becomes the replacement character.
func Text(s string) string {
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

// bind prepares a query's arguments. The first element of a []string takes the
// slice's own placeholder and the rest get new ones at the end, so no other
// placeholder moves. An empty slice is NULL, which is in no list.
func bind(query string, given []any) (string, []any) {
	args := make([]any, len(given))
	for i, value := range given {
		list, ok := value.([]string)
		if !ok {
			args[i] = argument(value)
			continue
		}
		if len(list) == 0 {
			continue
		}
		args[i] = Text(list[0])
		own := "($" + strconv.Itoa(i+1)
		var rest strings.Builder
		for _, element := range list[1:] {
			args = append(args, Text(element))
			rest.WriteString(",$" + strconv.Itoa(len(args)))
		}
		query = strings.ReplaceAll(query, own+")", own+rest.String()+")")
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
