// Package api is the portal as JSON over HTTP: the routes for the
// municipality's backend and its operator, and those that take callbacks.
// It holds no rules; each handler is one call into the package that does.
package api

import (
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/spool"
	"github.com/gdi-portal/gdi-portal/portal/internal/face"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
)

// Prefix is where the API is mounted.
const Prefix = "/api/v1"

// Server answers the API's routes and the callbacks.
type Server struct {
	*face.Services
	Log *slog.Logger
	// PortalURL is where the public reaches the portal, with no final slash.
	PortalURL string
	Spool     *spool.Spool
}

// Handler returns the API, to mount at Prefix.
func (s *Server) Handler() http.Handler {
	router := chi.NewRouter()
	router.Use(jsonBody)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) { s.writeProblem(w, r, fault.ErrNotFound) })
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Allow"] = front.Allowed(router, chi.RouteContext(r.Context()).RoutePath)
		s.writeProblem(w, r, &fault.Error{Status: http.StatusMethodNotAllowed, Message: "this route does not take " + r.Method})
	})

	config := huma.DefaultConfig("gdi-portal", ledger.APIVersion)
	config.Info.Description = "Notices, PDFs and filings of a municipality's citizens, through GDI. Lists of states, codes and event types are open."
	config.Servers = []*huma.Server{{URL: s.PortalURL + Prefix}}
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"api":   {Type: "http", Scheme: "bearer", Description: "PORTAL_API_TOKEN, or a token with the scope citizens. The scope read takes the GETs, and events the feed."},
		"admin": {Type: "http", Scheme: "bearer", Description: "A token with the scope admin or, on the operator's routes, PORTAL_ADMIN_TOKEN."},
	}
	// The docs page loads scripts from another host, and $schema links are noise in a reply.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Formats = map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat}
	config.Transformers = []huma.Transformer{dropEchoes}
	root := humachi.New(router, config)

	api := s.group(root, "", "api")
	s.noticeRoutes(api.under("Notices"))
	s.receiptRoutes(api.under("Notices"))
	s.legalDateRoutes(api.under("Legal dates"))
	s.filingRoutes(api.under("Filings"))
	s.pdfRoutes(api.under("PDFs"))
	s.citizenRoutes(api.under("Citizens"))
	s.signInRoutes(api.under("Citizens"))
	s.catalogRoutes(api.under("Catalogue"))
	s.mailingRoutes(api.under("Mailings"))
	s.eventRoutes(api.under("Events"))
	s.mandateRoutes(api.under("Mandates"), "")

	admin := s.group(root, adminPrefix, "admin")
	s.adminRoutes(admin.under("Admin"))
	s.callbackRoutes(admin.under("Admin"))
	s.endpointRoutes(admin.under("Endpoints"))
	s.lawRoutes(admin.under("Legal dates"))
	s.tokenRoutes(admin.under("Tokens"))
	s.mandateRoutes(admin.under("Mandates"), "admin-")
	s.noticeAdminRoutes(admin.under("Notices"))
	s.evidenceAdminRoutes(admin.under("Notices"))
	s.deskRoutes(admin.under("Front desk"))
	s.privacyRoutes(admin.under("Citizens"))
	s.auditRoutes(admin.under("Audit"))
	s.reportRoutes(admin.under("Reports"))
	s.staffRoutes(admin.under("Staff"))
	s.procedureRoutes(api.under("Procedures"), admin.under("Procedures"))
	return router
}

// group is the routes under one prefix that take the same tokens.
type group struct {
	huma.API
	server *Server
	tag    string // the heading of its routes in the OpenAPI document
}

func (g group) under(tag string) group {
	g.tag = tag
	return g
}

func (s *Server) group(root huma.API, prefix, scheme string) group {
	g := huma.NewGroup(root, prefix)
	g.UseSimpleModifier(func(op *huma.Operation) { op.Security = []map[string][]string{{scheme: {}}} })
	g.UseSimpleModifier(documentSpeaker)
	g.UseMiddleware(s.admit)
	return group{API: g, server: s}
}

// reply is a response that is only a JSON body.
type reply[T any] struct{ Body T }

// route declares an operation, given as "METHOD /path", that answers with JSON.
// options may change the rest, such as the status.
func route[I, O any](g group, id, pattern, summary string, handle func(context.Context, *I) (O, error), options ...func(*huma.Operation)) {
	rawRoute(g, id, pattern, summary, func(ctx context.Context, in *I) (*reply[O], error) {
		body, err := handle(ctx, in)
		return &reply[O]{body}, err
	}, options...)
}

// rawRoute is route for a handler that shapes its whole response, as huma has it.
func rawRoute[I, O any](g group, id, pattern, summary string, handle func(context.Context, *I) (*O, error), options ...func(*huma.Operation)) {
	method, path, _ := strings.Cut(pattern, " ")
	op := huma.Operation{OperationID: id, Method: method, Path: path, Summary: summary, Tags: []string{g.tag}}
	if body, ok := reflect.TypeFor[I]().FieldByName("Body"); ok {
		op.SkipValidateBody, op.Middlewares = true, huma.Middlewares{g.server.checkBody(body.Type)}
	}
	for _, option := range options {
		option(&op)
	}
	huma.Register(g.API, op, func(ctx context.Context, in *I) (*O, error) {
		out, err := handle(ctx, in)
		if err != nil {
			problem, header := g.server.problem(ctx, err)
			return nil, huma.ErrorWithHeaders(problem, header)
		}
		return out, nil
	})
}

func withStatus(code int) func(*huma.Operation) {
	return func(op *huma.Operation) { op.DefaultStatus = code }
}

var qualifiedName = regexp.MustCompile(`(?:[\w.-]+/)*(\w+)\.(\w+)`)

// schemaName puts the package in a type's name where that tells it from others,
// as in NoticeCase and FilingCase.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "" {
		return huma.DefaultSchemaNamer(t, hint)
	}
	var name strings.Builder
	for _, match := range qualifiedName.FindAllStringSubmatch(t.String(), -1) {
		parts := match[1:]
		if pkg := parts[0]; pkg == "gdiclient" {
			parts[0] = "GDI"
		} else if pkg == "api" || pkg == "page" || pkg == "huma" || strings.HasPrefix(strings.ToLower(parts[1]), pkg) {
			parts = parts[1:]
		}
		for _, part := range parts {
			name.WriteString(strings.ToUpper(part[:1]) + part[1:])
		}
	}
	return name.String()
}
