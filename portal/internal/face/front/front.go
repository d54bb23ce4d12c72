// Package front is what every request passes before it reaches its route.
package front

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"
)

// GDICallbackRoute takes GDI's callbacks, whichever path GDI was given for them.
const GDICallbackRoute = "/webhooks/gdi"

// Handler finds the route that a request means, wherever the portal is mounted
// and whatever a proxy did to the path.
type Handler struct {
	Router *chi.Mux
	// Base is the path of PORTAL_URL.
	Base string
	// CallbackPath is the path of the callback URL in GDI's BackOffice, unescaped.
	CallbackPath string
}

func (f *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if path := f.routePath(r.Method, r.URL); path != r.URL.EscapedPath() {
		u, err := url.ParseRequestURI(path)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		u.RawQuery = r.URL.RawQuery
		r = r.WithContext(r.Context())
		r.URL = u
	}
	f.Router.ServeHTTP(w, r)
}

// routePath returns the escaped path without the base and without a final slash.
func (f *Handler) routePath(method string, u *url.URL) string {
	tidy := func(path string) string { return "/" + strings.Trim(path, "/") }
	if method == http.MethodPost {
		if path, want := tidy(u.Path), tidy(f.CallbackPath); path == want || tidy(f.Base+path) == want {
			return GDICallbackRoute
		}
	}
	path := u.EscapedPath()
	rest, under := strings.CutPrefix(path, (&url.URL{Path: f.Base}).EscapedPath())
	if f.Base == "" || !under || rest != "" && rest[0] != '/' {
		return tidy(path)
	}
	// The base may be spelt like a route, as /tramites is, and a proxy may have
	// stripped it already. Then the reading that names a route is the one meant.
	known := func(path string) bool { return f.Router.Match(chi.NewRouteContext(), method, tidy(path)) }
	if known(path) && (rest == "" || !known(rest)) {
		return tidy(path)
	}
	return tidy(rest)
}
