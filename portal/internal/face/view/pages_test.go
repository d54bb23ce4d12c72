package view

import (
	"context"
	"embed"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

func TestABugAndAnOutageHaveDifferentPages(t *testing.T) {
	site, err := NewSite(slog.New(slog.DiscardHandler), &url.URL{Scheme: "https", Host: "portal.example"}, func(context.Context) string { return "Sol" }, time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	site.TownURL = "https://sol.example/"
	pages, err := site.Pages(embed.FS{}, nil, Frame{Home: "/"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		err               error
		status            int
		title, retryAfter string
	}{
		{errors.New("CANARY"), http.StatusInternalServerError, "Algo salió mal", ""},
		{fault.Unavailable("CANARY", time.Minute), http.StatusServiceUnavailable, "No podemos atenderte", "60"},
	} {
		router, w := chi.NewRouter(), httptest.NewRecorder()
		router.Get("/", pages.Handle(func(*Visit) error { return c.err }))
		router.ServeHTTP(w, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
		page := w.Body.String()
		if w.Code != c.status || w.Header().Get("Retry-After") != c.retryAfter || !strings.Contains(page, c.title) || strings.Contains(page, "CANARY") {
			t.Errorf("want %d %q, got %d %v\n%s", c.status, c.title, w.Code, w.Header(), page)
		}
		if !strings.Contains(page, `<a href="https://sol.example/">`) {
			t.Errorf("%q does not lead back to the town's site", c.title)
		}
	}
}
