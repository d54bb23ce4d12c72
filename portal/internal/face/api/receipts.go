package api

import (
	"context"

	"github.com/danielgtaylor/huma/v2"
)

func (s *Server) receiptRoutes(api group) {
	issue := owned(s, s.Receipts.Make)
	rawRoute(api, "get-notification-receipt", "GET /citizens/{c}/notifications/{id}/receipt", "Get a notice's receipt, in Spanish",
		func(ctx context.Context, in *citizenItem) (*huma.StreamResponse, error) {
			receipt, err := issue(ctx, in)
			return stream(receipt), err
		}, func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{
				"200": pdfResponse("Who, what, when it was available, opened and acknowledged, with the hashes and ledger entries."),
			}
		})
}
