// Package view is what the citizens' pages and the console share: the layout
// and its stylesheet, links, cookies, and the headers that keep a page safe.
package view

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
)

//go:embed layout.html questions.html estilo.css icono.svg
var files embed.FS

// Site is the portal as browsers reach it. Paths given to its methods start at
// "/", below PORTAL_URL.
type Site struct {
	// TownURL is the municipality's own site, which pages link to unless it is empty.
	TownURL string

	log     *slog.Logger
	url     *url.URL
	name    func(context.Context) string
	zone    *time.Location
	origins *http.CrossOriginProtection
	version string // of the stylesheet
}

// NewSite returns the site at portalURL, which has no final slash. name is the municipality's.
func NewSite(log *slog.Logger, portalURL *url.URL, name func(context.Context) string, zone *time.Location) (*Site, error) {
	css, err := files.ReadFile("estilo.css")
	if err != nil {
		return nil, err
	}
	s := &Site{log: log, url: portalURL, name: name, zone: zone, origins: http.NewCrossOriginProtection()}
	s.version = fmt.Sprintf("%.6x", sha256.Sum256(css))
	// A proxy may rewrite Host, which the check otherwise compares Origin with.
	return s, s.origins.AddTrustedOrigin(portalURL.Scheme + "://" + strings.ToLower(portalURL.Host))
}

// Routes serves the stylesheet and the icon.
func (s *Site) Routes(router chi.Router) {
	for _, name := range []string{"estilo.css", "icono.svg"} {
		Get(router, "/"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "public, max-age=604800")
			http.ServeFileFS(w, r, files, name)
		})
	}
}

// Get routes GET and HEAD.
func Get(router chi.Router, pattern string, h http.HandlerFunc) {
	router.Get(pattern, h)
	router.Head(pattern, h)
}

// Href is the link to a path.
func (s *Site) Href(path string) string { return s.url.EscapedPath() + path }

// Redirect sends the browser on to a path.
func (s *Site) Redirect(w http.ResponseWriter, path string) { Leave(w, s.Href(path)) }

// Leave sends the browser on to a URL, which may be another site's.
func Leave(w http.ResponseWriter, to string) {
	w.Header().Set("Location", to)
	w.WriteHeader(http.StatusSeeOther)
}

// Cookie is one that scripts cannot read and other sites' forms do not send.
type Cookie struct{ template http.Cookie }

// Cookie returns the cookie that is sent to path and below. With no life, it
// ends when the browser closes.
func (s *Site) Cookie(name, path string, life time.Duration) Cookie {
	c := http.Cookie{
		Name: name, Path: "/" + strings.Trim(s.Href(path), "/"), MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.url.Scheme == "https",
	}
	// These prefixes stop plain HTTP, and the first also a sibling domain, from planting it.
	if c.Secure && c.Path == "/" {
		c.Name = "__Host-" + name
	} else if c.Secure {
		c.Name = "__Secure-" + name
	}
	return Cookie{c}
}

// Read returns the cookie's value, which is empty if it was not sent.
func (c Cookie) Read(r *http.Request) string {
	sent, err := r.Cookie(c.template.Name)
	if err != nil {
		return ""
	}
	return sent.Value
}

// Set gives the browser the cookie.
func (c Cookie) Set(w http.ResponseWriter, value string) {
	c.template.Value = value
	http.SetCookie(w, &c.template)
}

// Clear has the browser forget the cookie.
func (c Cookie) Clear(w http.ResponseWriter) {
	c.template.MaxAge = -1
	c.Set(w, "")
}

// Name is the municipality's.
func (s *Site) Name(ctx context.Context) string { return s.name(ctx) }

// Zone is the one in which pages tell the time, and read the days that people type.
func (s *Site) Zone() *time.Location { return s.zone }
