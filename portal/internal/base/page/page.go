// Package page cuts lists, newest first, into pages. IDs sort by time, so a
// cursor is the last ID of a page and the next page is what sorts before it.
package page

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// DefaultLimit is the size of a page unless the caller asks for another.
const DefaultLimit = 50

var errCursor = fault.InvalidField("cursor", "is not a next_cursor that this list gave")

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
			return List[T]{}, errCursor
		}
		before = parsed.String()
	}
	items, err := query(before, r.limit()+1)
	if err != nil {
		return List[T]{}, err
	}
	return first(r, items, id), nil
}

// Cut returns the requested page of a list that is at hand whole, in any order.
// Items may leave such a list between two pages, so its cursor names those on
// both sides of the cut. If both are gone it starts over, and so skips nothing.
func Cut[T any](r Request, items []T, id func(T) string) (List[T], error) {
	if cursor := strings.TrimSpace(r.Cursor); cursor != "" {
		index := func(wanted string) int {
			return slices.IndexFunc(items, func(item T) bool { return id(item) == wanted })
		}
		last, next, both := strings.Cut(cursor, "~")
		switch i := index(last); {
		case i >= 0:
			items = items[i+1:]
		case both:
			items = items[max(0, index(next)):]
		default:
			return List[T]{}, errCursor
		}
	}
	list := first(r, items, id)
	if list.NextCursor != nil {
		*list.NextCursor += "~" + id(items[r.limit()])
	}
	return list, nil
}

func (r Request) limit() int {
	if r.Limit <= 0 {
		return DefaultLimit
	}
	return r.Limit
}

func first[T any](r Request, items []T, id func(T) string) List[T] {
	if len(items) <= r.limit() {
		return List[T]{Items: append([]T{}, items...)}
	}
	return List[T]{Items: items[:r.limit()], NextCursor: new(id(items[r.limit()-1]))}
}
