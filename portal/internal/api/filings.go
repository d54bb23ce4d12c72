package api

import (
	"context"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/gdi-portal/gdi-portal/portal/internal/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/page"
)

// uploadTime lets 36 MB arrive over a slow line, and wait its turn.
const uploadTime = 10 * time.Minute

// newFiling has no Body: huma would read all of it into memory, for every
// request at once.
type newFiling struct {
	CitizenPath
	Key     string `header:"Idempotency-Key" doc:"Optional, and never expires: the same request gives the same filing, another gives 409."`
	request *http.Request
}

func (in *newFiling) Resolve(ctx huma.Context) []error {
	r, w := humachi.Unwrap(ctx)
	in.request = r
	controller, deadline := http.NewResponseController(w), time.Now().Add(uploadTime)
	_, _ = controller.SetReadDeadline(deadline), controller.SetWriteDeadline(deadline) // a server without deadlines needs none moved
	return nil
}

type acceptedFiling struct {
	Location string `header:"Location"`
	Body     filing.Filing
}

type documentPath struct {
	ID string `path:"document_id"`
}

func (s *Services) filingRoutes(api group) {
	rawRoute(api, "create-filing", "POST /citizens/{c}/filings", "File a document for signature, without waiting for GDI",
		func(ctx context.Context, in *newFiling) (*acceptedFiling, error) {
			f, err := s.Filings.Submit(ctx, in.C, in.Key, in.request.Body, in.request.ContentLength)
			return &acceptedFiling{s.PortalURL + Prefix + "/citizens/" + f.CitizenID + "/filings/" + f.ID, f}, err
		}, withStatus(http.StatusAccepted))
	spec := api.OpenAPI()
	spec.Paths["/citizens/{c}/filings"].Post.RequestBody = &huma.RequestBody{
		Description: "At most 36 MB.",
		Required:    true,
		Content:     map[string]*huma.MediaType{"application/json": {Schema: spec.Components.Schemas.Schema(reflect.TypeFor[filing.Request](), true, "")}},
	}

	route(api, "list-filings", "GET /citizens/{c}/filings", "List a citizen's filings",
		func(ctx context.Context, in *citizenPage) (page.List[filing.Filing], error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return page.List[filing.Filing]{}, err
			}
			return s.Filings.OfCitizen(ctx, c, in.Request)
		})
	route(api, "get-filing", "GET /citizens/{c}/filings/{id}", "Get a filing", owned(s, s.Filings.Get))
	route(api, "get-document", "GET /documents/{document_id}", "Get the outcome of a document's signature, whoever filed it",
		func(ctx context.Context, in *documentPath) (filing.Signature, error) {
			return s.Filings.Signature(ctx, in.ID)
		})
}
