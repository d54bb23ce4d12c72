package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
)

type handOver struct {
	Note string `json:"note,omitempty" doc:"Who took it, and how they were identified. At most 500 characters."`
}

type handOverRequest struct {
	ID   string `path:"id"`
	Body *handOver
}

type noticeTerm struct {
	Days   int    `json:"days" doc:"Business days after the legal date, from 1 to 365."`
	Reason string `json:"reason" doc:"At most 500 characters. Only the audit log keeps it."`
}

type termRequest struct {
	ID   string `path:"id"`
	Body noticeTerm
}

func (s *Server) noticeAdminRoutes(admin group) {
	route(admin, "list-all-notifications", "GET /notifications", "List the whole municipality's notices, with names", s.listNotices(deskNoticeOf))
	route(admin, "get-any-notification", "GET /notifications/{id}", "Get anyone's notice",
		func(ctx context.Context, in *idPath) (notification, error) {
			n, err := s.Notices.GetAny(ctx, actorOf(ctx), in.ID)
			return deskNoticeOf(n), err
		})
	route(admin, "hand-over-notification", "POST /notifications/{id}/hand-over",
		"Record that a notice was given on paper, in person; only the first time counts",
		func(ctx context.Context, in *handOverRequest) (notification, error) {
			var note string
			if in.Body != nil {
				note = in.Body.Note
			}
			n, _, err := s.Notices.HandOver(ctx, actorOf(ctx), in.ID, note)
			return deskNoticeOf(n), err
		})
	route(admin, "set-notification-term", "PUT /notifications/{id}/term", "Give a notice a term of its own, in place of its rule's",
		func(ctx context.Context, in *termRequest) (notification, error) {
			n, err := s.Notices.SetTerm(ctx, actorOf(ctx), in.ID, in.Body.Days, in.Body.Reason)
			return deskNoticeOf(n), err
		})
	rawRoute(admin, "get-town-copy", "GET /notifications/{id}/pdf", "Get the municipality's copy of a notice's PDF; it opens nothing",
		func(ctx context.Context, in *idPath) (*huma.StreamResponse, error) {
			p, err := s.Downloads.TownCopy(ctx, actorOf(ctx), in.ID)
			return stream(p), err
		}, func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{
				"200": pdfResponse("The archived copy, even if GDI no longer shares it with the citizen. With no copy, the bytes from GDI."),
				"404": {Description: "There is no such notice, or GDI withdrew the document before it was archived."},
				"503": {Description: "There is no copy, and GDI cannot give the PDF now; obey Retry-After."},
			}
		})
	rawRoute(admin, "get-any-notification-receipt", "GET /notifications/{id}/receipt", "Get the receipt of anyone's notice, in Spanish",
		func(ctx context.Context, in *idPath) (*huma.StreamResponse, error) {
			receipt, err := s.Receipts.MakeAny(ctx, actorOf(ctx), in.ID)
			return stream(receipt), err
		}, answersWithReceipt)
	rawRoute(admin, "export-notifications", "GET /exports/notifications.csv", "Export notices for a spreadsheet", s.exportNotices,
		func(op *huma.Operation) {
			op.Responses = map[string]*huma.Response{"200": {
				Description: "A row for each notice: UTF-8 with a BOM, semicolons, local times. A failure midway drops the connection.",
				Content:     map[string]*huma.MediaType{"text/csv": {}},
			}}
		})
}

func (s *Server) exportNotices(ctx context.Context, in *NoticeFilter) (*huma.StreamResponse, error) {
	filter, err := s.noticeFilter(ctx, *in)
	if err != nil {
		return nil, err
	}
	notices, err := s.Notices.Export(ctx, actorOf(ctx), filter)
	return stream(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := spreadsheet.SendNotices(s.Spreadsheets, w, r, notices); err != nil {
			s.writeProblem(w, r, err)
		}
	})), err
}
