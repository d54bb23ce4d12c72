package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/privacy"
)

type erasureRequest struct {
	Reason string `json:"reason" doc:"Such as the number of the person's request. It stays in the audit log for good, so leave out what is being erased."`
}

type erasure struct {
	Erased []heldItem `json:"erased" nullable:"false" doc:"What this call removed. Empty if there was nothing left to remove."`
	Kept   []heldItem `json:"kept" nullable:"false"`
}

type heldItem struct {
	Kind  string `json:"kind" doc:"Such as email, sessions, mandates, filing_contents or notifications."`
	Title string `json:"title" doc:"The same in Spanish, for the answer to the person."`
	Count int    `json:"count"`
	Why   string `json:"why,omitempty" doc:"Why it is kept: record (of an administrative act), expires (soon, by itself) or under_way (erase again once the filing has finished)."`
}

func heldItemsOf(items []privacy.Item) []heldItem {
	held := make([]heldItem, len(items))
	for i, item := range items {
		held[i] = heldItem{Kind: item.Kind, Title: item.Title, Count: item.Count, Why: string(item.Why)}
	}
	return held
}

func (s *Server) privacyRoutes(admin group) {
	rawRoute(admin, "export-citizen", "GET /citizens/{c}/export", "Get a ZIP of all that is held on a citizen",
		func(ctx context.Context, in *CitizenPath) (*huma.StreamResponse, error) {
			export, err := s.Privacy.Export(ctx, actorOf(ctx), in.C)
			return stream(export), err
		}, func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{"200": {
				Description: "LEAME.txt says what is in it. It has no PDFs, so it opens no notice. A failure midway drops the connection.",
				Content:     map[string]*huma.MediaType{"application/zip": {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
			}}
		})
	route(admin, "erase-citizen", "POST /citizens/{c}/erase", "Erase what need not be kept of a citizen",
		func(ctx context.Context, in *struct {
			CitizenPath
			Body erasureRequest
		},
		) (erasure, error) {
			e, err := s.Privacy.Erase(ctx, actorOf(ctx), in.C, in.Body.Reason)
			return erasure{Erased: heldItemsOf(e.Erased), Kept: heldItemsOf(e.Kept)}, err
		})
}
