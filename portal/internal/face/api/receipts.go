package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"
)

func (s *Server) receiptRoutes(api group) {
	rawRoute(api, "get-notification-receipt", "GET /citizens/{c}/notifications/{id}/receipt", "Get a notice's receipt, in Spanish",
		func(ctx context.Context, in *citizenItem) (*huma.StreamResponse, error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return nil, err
			}
			receipt, err := s.Receipts.Make(ctx, actorOf(ctx), c, in.ID)
			return stream(receipt), err
		}, answersWithReceipt)
}

func answersWithReceipt(op *huma.Operation) {
	op.Responses = map[string]*huma.Response{
		"200": pdfResponse("Who, what, when it was available, opened and acknowledged, with the hashes and ledger entries."),
	}
}
