// Package page cuts lists, newest first, into pages. IDs sort by time, so a
// cursor is the last ID of a page and the next page is what sorts before it.
package page

import (
	"strings"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
)

// DefaultLimit is the size of a page unless the caller asks for another.
const DefaultLimit = 50

// Request asks for one page.
type Request struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"500" default:"50" doc:"Items per page."`
	Cursor string `query:"cursor" doc:"The next_cursor of the page before."`
}

// List is one page.
type List[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// Read returns the requested page. query must yield at most limit items whose
// ID is less than before, by descending ID.
func Read[T any](r Request, id func(T) string, query func(before string, limit int) ([]T, error)) (List[T], error) {
	before := "g" // sorts after every UUID
	if cursor := strings.TrimSpace(r.Cursor); cursor != "" {
		parsed, err := uuid.Parse(cursor)
		if err != nil {
			return List[T]{}, fault.InvalidField("cursor", "is not a next_cursor that this list gave")
		}
		before = parsed.String()
	}
	if r.Limit <= 0 {
		r.Limit = DefaultLimit
	}
	items, err := query(before, r.Limit+1)
	if err != nil {
		return List[T]{}, err
	}
	if len(items) <= r.Limit {
		return List[T]{Items: append([]T{}, items...)}, nil
	}
	return List[T]{Items: items[:r.Limit], NextCursor: new(id(items[r.Limit-1]))}, nil
}
