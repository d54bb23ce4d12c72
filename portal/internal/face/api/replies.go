package api

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

// What the API sends has types of its own, so that a record can change without
// breaking a caller. These help to make them.

// listOf turns a page of records into a page of replies.
func listOf[T, R any](list page.List[T], reply func(T) R) page.List[R] {
	return page.List[R]{Items: each(list.Items, reply), NextCursor: list.NextCursor}
}

// each turns records into replies. Its result is never nil, which would be sent as null.
func each[T, R any](records []T, reply func(T) R) []R {
	replies := make([]R, len(records))
	for i, record := range records {
		replies[i] = reply(record)
	}
	return replies
}

type actorRef struct {
	_    struct{}   `nullable:"true"`
	Kind actor.Kind `json:"kind" doc:"citizen, representative, staff, token or system."`
	ID   string     `json:"id"`
}

// actorRefOf is nil for an act that has not happened, or whose author was not recorded.
func actorRefOf(ref actor.Ref) *actorRef {
	if ref.Kind == "" {
		return nil
	}
	return &actorRef{Kind: ref.Kind, ID: ref.ID}
}
