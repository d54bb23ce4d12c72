package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

func (s *Server) receiptRoutes(api group) {
	rawRoute(api, "get-notification-receipt", "GET /citizens/{c}/notifications/{id}/receipt", "Get a notice's receipt, in Spanish",
		fileOf(s, s.Receipts.Make), answersWithReceipt)
	rawRoute(api, "get-notification-evidence", "GET /citizens/{c}/notifications/{id}/evidence",
		"Get a notice's evidence package; with the PDF in it, that opens the notice", fileOf(s, s.Receipts.NoticePackage), answersWithPackage)

	filings := api.under("Filings")
	rawRoute(filings, "get-filing-receipt", "GET /citizens/{c}/filings/{id}/receipt", "Get a filing's receipt, in Spanish, from the moment it is received",
		fileOf(s, s.Receipts.FilingReceipt), func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{"200": pdfResponse("Signed: when and from whom it was received, its content's hash, and how it stands.")}
		})
	rawRoute(filings, "get-filing-evidence", "GET /citizens/{c}/filings/{id}/evidence", "Get a filing's evidence package",
		fileOf(s, s.Receipts.FilingPackage), answersWithPackage, func(op *huma.Operation) {
			op.Responses["409"] = &huma.Response{Description: "An earlier release received it, and the ledger has nothing about it yet."}
		})
}

func (s *Server) evidenceAdminRoutes(admin group) {
	rawRoute(admin, "get-any-notification-evidence", "GET /notifications/{id}/evidence", "Get the evidence package of anyone's notice; it opens nothing",
		func(ctx context.Context, in *idPath) (*huma.StreamResponse, error) {
			p, err := s.Receipts.TownPackage(ctx, actorOf(ctx), in.ID)
			return stream(p), err
		}, answersWithPackage)
}

// fileOf answers with the file that issue makes of one of a citizen's notices or filings.
func fileOf[F http.Handler](s *Server, issue func(context.Context, actor.Actor, citizen.Citizen, string) (F, error)) func(context.Context, *citizenItem) (*huma.StreamResponse, error) {
	return func(ctx context.Context, in *citizenItem) (*huma.StreamResponse, error) {
		c, err := s.Citizens.Find(ctx, in.C)
		if err != nil {
			return nil, err
		}
		file, err := issue(ctx, actorOf(ctx), c, in.ID)
		return stream(file), err
	}
}

func answersWithReceipt(op *huma.Operation) {
	op.Responses = map[string]*huma.Response{
		"200": pdfResponse("Signed: what was notified to whom, who acted and when, the legal date and the term, with the hashes and ledger entries."),
	}
}

func answersWithPackage(op *huma.Operation) {
	op.Responses = map[string]*huma.Response{
		"200": {
			Description: "A ZIP that can be checked without the portal. Its LEAME.txt says what is left out. A failure midway drops the connection.",
			Content:     map[string]*huma.MediaType{"application/zip": {}},
		},
		"429": {Description: "Too many packages of this citizen; obey Retry-After."},
	}
}
