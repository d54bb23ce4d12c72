package api

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
)

// PDFQuery is what the routes for PDFs share. It is exported as CitizenPath is.
type PDFQuery struct {
	CitizenPath
}

// Resolve refuses "viewer" in the body: it would be ignored, and the notice
// recorded for good as opened by the citizen.
func (q *PDFQuery) Resolve(ctx huma.Context) []error {
	body, _ := io.ReadAll(io.LimitReader(ctx.BodyReader(), 1024)) // what cannot be read names no viewer
	if bytes.Contains(body, []byte("viewer")) {
		return []error{&huma.ErrorDetail{Location: "body.viewer", Message: "goes in the query, as ?viewer=staff"}}
	}
	return nil
}

type noticePDF struct {
	PDFQuery
	ID string `path:"id"`
}

type signedPDF struct {
	PDFQuery
	DocumentID string `path:"document_id"`
}

type casePDF struct {
	PDFQuery
	ID         string `path:"id"`
	DocumentID string `path:"document_id"`
}

func (in noticePDF) target() download.Target { return download.Target{Citizen: in.C, NoticeID: in.ID} }

func (in signedPDF) target() download.Target {
	return download.Target{Citizen: in.C, DocumentID: in.DocumentID}
}

func (in casePDF) target() download.Target {
	return download.Target{Citizen: in.C, CaseID: in.ID, DocumentID: in.DocumentID}
}

// pdfRequest is a request for one kind of target.
type pdfRequest interface {
	target() download.Target
}

type downloadLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

func (s *Server) pdfRoutes(api group) {
	pdfRoute[noticePDF](s, api, "notification", "/citizens/{c}/notifications/{id}", "a notice")
	pdfRoute[signedPDF](s, api, "document", "/citizens/{c}/documents/{document_id}", "a document that the citizen signed")
	pdfRoute[casePDF](s, api, "case-document", "/citizens/{c}/cases/{id}/documents/{document_id}", "a document in a case")
}

// pdfRoute declares the /pdf and the /pdf-link of one kind of target.
func pdfRoute[I pdfRequest](s *Server, api group, name, path, what string) {
	for _, method := range []string{http.MethodGet, http.MethodHead} {
		rawRoute(api, strings.ToLower(method)+"-"+name+"-pdf", method+" "+path+"/pdf", "Get the PDF of "+what,
			func(ctx context.Context, in *I) (*huma.StreamResponse, error) {
				p, err := s.Downloads.Locate(ctx, actorOf(ctx), (*in).target(), method)
				return stream(p), err
			}, func(op *huma.Operation) {
				op.Hidden = method == http.MethodHead
				op.Responses = map[string]*huma.Response{
					"200": pdfResponse("The archived copy, when GDI cannot give a link promptly."),
					"302": {Description: "To a fresh link from GDI. Follow it without the token; never store it."},
					"404": {Description: "Missing, someone else's, no longer shared with the citizen, or the citizen is blocked."},
					"503": {Description: "Neither a link nor a copy can be had; obey Retry-After."},
				}
			})
	}
	route(api, "link-"+name+"-pdf", "POST "+path+"/pdf-link", "Make a link, good for 180 s without login, to the PDF of "+what,
		func(ctx context.Context, in *I) (downloadLink, error) {
			link, err := s.Downloads.Link(ctx, actorOf(ctx), (*in).target())
			return downloadLink{URL: link.URL, ExpiresAt: link.ExpiresAt}, err
		})
}

func pdfResponse(description string) *huma.Response {
	return &huma.Response{Description: description, Content: map[string]*huma.MediaType{"application/pdf": {}}}
}

// stream leaves the whole response to h.
func stream(h http.Handler) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		r, w := humachi.Unwrap(ctx)
		h.ServeHTTP(w, r)
	}}
}
