package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/loosejson"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/spool"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

var errFilingTooLarge = &fault.Error{Status: http.StatusRequestEntityTooLarge, Message: "a filing may be 36 MB at most"}

// newFiling has no Body: huma would read all of it into memory, for every
// request at once.
type newFiling struct {
	CitizenPath
	Key  string `header:"Idempotency-Key" doc:"Optional, and never expires: the same request gives the same filing, another gives 409."`
	body io.Reader
	size int64 // -1 if unknown
}

func (in *newFiling) Resolve(ctx huma.Context) []error {
	r, w := humachi.Unwrap(ctx)
	in.body, in.size = front.Upload(w, r), r.ContentLength
	return nil
}

// submit receives and decodes a filing, and hands it over.
func (s *Server) submit(ctx context.Context, in *newFiling) (f filing.Filing, err error) {
	if in.size > filing.MaxRequest {
		return f, errFilingTooLarge
	}
	err = s.Spool.Receive(ctx, in.body, func(body []byte) error {
		var r filing.Request
		undecoded, err := loosejson.Decode(body, &r)
		if err != nil {
			return err
		} else if undecoded != nil {
			invalid, err := s.Filings.Validate(ctx, actorOf(ctx), in.C, &r)
			return cmp.Or(err, invalidBody(undecoded, invalid))
		}
		f, err = s.Filings.Submit(ctx, actorOf(ctx), in.C, in.Key, &r)
		return err
	})
	if errors.Is(err, spool.ErrTooLarge) {
		return f, errFilingTooLarge
	}
	return f, err
}

type acceptedFiling struct {
	Location string `header:"Location"`
	Body     Filing
}

type citizenFilings struct {
	CitizenPath
	page.Request
	ExternalID string `query:"external_id" doc:"Only the filings that were given this external_id."`
}

type documentPath struct {
	ID string `path:"document_id"`
}

func (s *Server) filingRoutes(api group) {
	rawRoute(api, "create-filing", "POST /citizens/{c}/filings", "File a document for signature, without waiting for GDI",
		func(ctx context.Context, in *newFiling) (*acceptedFiling, error) {
			f, err := s.submit(ctx, in)
			return &acceptedFiling{s.PortalURL + Prefix + "/citizens/" + f.CitizenID + "/filings/" + f.ID, filingOf(f)}, err
		}, withStatus(http.StatusAccepted))
	spec := api.OpenAPI()
	spec.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[filing.Answer](), reflect.TypeFor[json.RawMessage]())
	spec.Paths["/citizens/{c}/filings"].Post.RequestBody = &huma.RequestBody{
		Description: "At most 36 MB.",
		Required:    true,
		Content:     map[string]*huma.MediaType{"application/json": {Schema: spec.Components.Schemas.Schema(reflect.TypeFor[filing.Request](), true, "")}},
	}

	route(api, "list-filings", "GET /citizens/{c}/filings", "List a citizen's filings",
		func(ctx context.Context, in *citizenFilings) (page.List[Filing], error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return page.List[Filing]{}, err
			}
			list, err := s.Filings.OfCitizen(ctx, actorOf(ctx), c, filing.Only{ExternalID: in.ExternalID}, in.Request)
			return listOf(list, filingOf), err
		})
	route(api, "get-filing", "GET /citizens/{c}/filings/{id}", "Get a filing",
		func(ctx context.Context, in *citizenItem) (Filing, error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return Filing{}, err
			}
			f, err := s.Filings.Get(ctx, actorOf(ctx), c, in.ID)
			return filingOf(f), err
		})
	route(api, "get-document", "GET /documents/{document_id}", "Get the outcome of a document's signature, whoever filed it",
		func(ctx context.Context, in *documentPath) (FilingSignature, error) {
			signature, err := s.Filings.Signature(ctx, actorOf(ctx), in.ID)
			return filingSignatureOf(signature), err
		})
}
