package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

// jsonBody takes every body for JSON, as "curl -d" sends it and with the byte
// order mark that Windows adds, and keeps replies out of caches.
func jsonBody(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if r.ContentLength != 0 {
			r = r.Clone(r.Context())
			r.Header.Set("Content-Type", "application/json")
			r.Body = struct {
				io.Reader
				io.Closer
			}{transform.NewReader(r.Body, unicode.BOMOverride(transform.Nop)), r.Body}
		}
		next.ServeHTTP(w, r)
	})
}

// dropEchoes keeps the request's values out of huma's own errors, which callers log.
func dropEchoes(_ huma.Context, _ string, body any) (any, error) {
	if model, ok := body.(*huma.ErrorModel); ok {
		for _, detail := range model.Errors {
			detail.Value = nil
		}
	}
	return body, nil
}

// problem is the one place where an error becomes an RFC 9457 reply. An
// internal one is logged here, by its route's pattern: a path can hold a CUIL.
func (s *Server) problem(ctx context.Context, err error) (*huma.ErrorModel, http.Header) {
	public, internal := fault.Public(err)
	if internal && !errors.Is(ctx.Err(), context.Canceled) {
		s.Log.ErrorContext(ctx, "a request failed", "route", chi.RouteContext(ctx).RoutePattern(), "error", err)
	}
	model := &huma.ErrorModel{Status: public.Status, Title: http.StatusText(public.Status), Detail: public.Message}
	for _, field := range public.Fields {
		model.Errors = append(model.Errors, &huma.ErrorDetail{Location: location(chi.RouteContext(ctx).RouteMethod, field.Name), Message: wordField(field)})
	}
	if public.Type != "" {
		model.Type = "urn:gdi-portal:problem:" + public.Type
	}
	header := http.Header{}
	if public.Status == http.StatusUnauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if public.Status == http.StatusServiceUnavailable || public.Status == http.StatusTooManyRequests {
		header.Set("Retry-After", public.RetryAfterSeconds())
	}
	return model, header
}

// location says where a field is, in the form of huma's own errors.
func location(method, field string) string {
	switch {
	case field == "body", strings.HasPrefix(field, "body."):
		return field
	case field == "citizen", field == "country_id":
		return "path.c"
	case field == "date", field == "year", field == "slug":
		return "path." + field
	case field == "Idempotency-Key":
		return "header." + field
	case field == "viewer", method == http.MethodGet:
		return "query." + field
	}
	return "body." + field
}

func (s *Server) writeProblem(w http.ResponseWriter, r *http.Request, err error) {
	model, header := s.problem(r.Context(), err)
	for name := range header {
		w.Header().Set(name, header.Get(name))
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(model.Status)
	_ = json.NewEncoder(w).Encode(model) // only a caller who has gone can make it fail
}
