package api

import (
	"context"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
)

type feedQuery struct {
	After int64 `query:"after" minimum:"0" doc:"The last evidence.seq that you have handled; 0 starts from the first event."`
	Limit int   `query:"limit" minimum:"1" maximum:"500" default:"50" doc:"Events at most."`
}

type feed struct {
	Items []storedEvent `json:"items" nullable:"false"`
	Head  ledger.Head   `json:"head" doc:"The end of the ledger. If its seq is below your after, the ledger was restored from a backup or is another."`
}

// storedEvent is sent as the bytes that were hashed, whichever build wrote them.
type storedEvent []byte

func (e storedEvent) MarshalJSON() ([]byte, error) { return e, nil }

func (storedEvent) Schema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[ledger.Event](), true, "")
}

func (s *Server) eventRoutes(api group) {
	route(api, "list-events", "GET /events", "Follow the ledger, oldest first",
		func(ctx context.Context, in *feedQuery) (feed, error) {
			events, head, err := s.Ledger.Feed(ctx, actorOf(ctx), in.After, in.Limit)
			items := make([]storedEvent, len(events))
			for i, e := range events {
				items[i] = e.Line
			}
			return feed{items, head}, err
		})
}
