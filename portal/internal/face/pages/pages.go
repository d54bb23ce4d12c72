// Package pages is the citizens' pages, in Spanish. It holds no rules: each page
// is a call or two into the packages that do, and the words for the result.
package pages

import (
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

//go:embed templates
var templates embed.FS

// Config is what the pages call.
type Config struct {
	*face.Services
	Site *view.Site
	// OIDC and LoginURL are nil where that way of signing in is not set up.
	OIDC     *session.OIDC
	LoginURL *url.URL
	// LogoutURL, if set, is where Salir ends.
	LogoutURL string
}

type server struct {
	Config
	pages   *view.Pages
	session view.Cookie
	// lastSignOut gets a new random value each time that someone leaves.
	lastSignOut    view.Cookie
	provider, town outsideLogin
}

const inboxPath = "/notificaciones"

var sections = []view.Link{
	{Path: inboxPath, Text: "Notificaciones"},
	{Path: "/expedientes", Text: "Expedientes"},
	{Path: "/tramites", Text: "Trámites"},
}

// Routes adds the pages to router, and answers for the paths and methods that it lacks.
func Routes(router chi.Router, cfg Config) error {
	pages, err := cfg.Site.Pages(templates, template.FuncMap{
		"caseBadge": caseBadge, "progress": progressOf, "partProgress": partProgress,
		"long": func(title string) bool { return utf8.RuneCountInString(title) > 90 },
	}, view.Frame{Home: "/", Tagline: "Notificaciones y trámites"})
	if err != nil {
		return err
	}
	lastSignOut := cfg.Site.Cookie("portal_salida", "/", signOutMemory)
	s := &server{
		Config: cfg, pages: pages,
		session:     cfg.Site.Cookie("portal_sesion", "/", 0),
		lastSignOut: lastSignOut,
		provider:    outsideLogin{lastSignOut, cfg.Site.Cookie("portal_ingreso_oidc", "/", signOutMemory)},
		town:        outsideLogin{lastSignOut, cfg.Site.Cookie("portal_ingreso_enlace", "/", signOutMemory)},
	}

	view.Get(router, "/", s.public(s.home))
	view.Get(router, signInPath, s.public(s.signIn))
	view.Get(router, session.LinkPath+"{token}", s.public(s.showLink))
	router.Post(session.LinkPath+"{token}", s.public(s.useLink))
	if cfg.OIDC != nil {
		view.Get(router, "/oidc", pages.Handle(func(v *view.Visit) error { return s.beginOIDC(v, v.Query("next")) }))
		router.Get(session.OIDCReturnPath, s.public(s.finishOIDC))
	}
	router.Post("/salir", pages.Handle(s.signOut))

	view.Get(router, inboxPath, s.private(s.inbox))
	view.Get(router, inboxPath+"/{id}", s.private(s.notice))
	view.Get(router, inboxPath+"/{id}/pdf", s.private(s.noticePDF))
	view.Get(router, inboxPath+"/{id}/constancia", s.private(s.receipt))
	router.Post(inboxPath+"/{id}/acuse", s.private(s.acknowledge))
	view.Get(router, "/expedientes", s.private(s.cases))
	view.Get(router, "/expedientes/{id}", s.private(s.oneCase))
	view.Get(router, "/expedientes/{id}/documentos/{document}/pdf", s.private(s.casePDF))
	s.filingRoutes(router)
	view.Get(router, "/documentos/{document}/pdf", s.private(s.signedPDF))
	view.Get(router, download.LinkPath+"{token}", pages.Handle(s.linkedPDF))
	s.mandateRoutes(router)
	s.evidenceRoutes(router)
	s.accountRoutes(router)
	s.activityRoutes(router)
	s.catalogRoutes(router)
	if err := s.draftRoutes(router); err != nil {
		return err
	}

	router.NotFound(s.public(func(*view.Visit, citizen.Citizen) error { return fault.ErrNotFound }))
	router.MethodNotAllowed(pages.Handle(func(v *view.Visit) error {
		v.W.Header().Set("Allow", strings.Join(front.Allowed(router, v.R.URL.EscapedPath()), ", "))
		return &fault.Error{Status: http.StatusMethodNotAllowed}
	}))
	return nil
}
