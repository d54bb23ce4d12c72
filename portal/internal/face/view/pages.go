package view

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
)

const (
	policy = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
	// maxForm is many times the largest form that a page has, but for those that call AllowBody.
	maxForm = 64 << 10
)

// Pages is a set of templates in the site's layout.
type Pages struct {
	site  *Site
	frame Frame
	// templates are parsed on first use: each has its own copy of the layout, and
	// together they would take 10 MB.
	templates map[string]func() (*template.Template, error)
}

// Frame is what surrounds a page.
type Frame struct {
	// Home is where the name in the header leads, and Tagline what stands below it.
	Home, Tagline string
	// Console pages are wider, and of another colour.
	Console bool
	// The rest is for someone who is signed in.
	Nav          []Link
	Who, SignOut string
	// Account is the path of their own account's page, if they have one.
	Account string
	// Acting is set while they act for somebody else.
	Acting *Acting
}

// Acting is the strip that tells a representative for whom they are acting.
type Acting struct {
	Name, CountryID string
	// Elsewhere is set on a page that is not about that person.
	Elsewhere bool
	// Change is the path at which to choose someone else.
	Change string
}

// Link is a path with its words.
type Link struct{ Path, Text string }

// Pages parses templates/*.html, each of which defines "main", and any *.html
// beside that folder, which they share. frame is that of a visitor with no session.
func (s *Site) Pages(templates fs.FS, funcs template.FuncMap, frame Frame) (*Pages, error) {
	layout, err := template.New("layout.html").Funcs(s.funcs()).Funcs(funcs).ParseFS(files, "*.html")
	if err != nil {
		return nil, err
	}
	names, err := fs.Glob(templates, "templates/*.html")
	if err != nil {
		return nil, err
	}
	shared, err := fs.Glob(templates, "*.html")
	if err != nil {
		return nil, err
	}
	p := &Pages{site: s, frame: frame, templates: map[string]func() (*template.Template, error){"": sync.OnceValues(layout.Clone)}}
	for _, name := range names {
		parse := func() (*template.Template, error) {
			t, err := layout.Clone()
			if err != nil {
				return nil, err
			}
			return t.ParseFS(templates, append(slices.Clip(shared), name)...)
		}
		if _, err := parse(); err != nil { // a mistake stops the start, not a visitor
			return nil, err
		}
		p.templates[strings.TrimSuffix(path.Base(name), ".html")] = sync.OnceValues(parse)
	}
	return p, nil
}

// Visit is one request for a page, and its answer.
type Visit struct {
	W     http.ResponseWriter
	R     *http.Request
	Frame Frame
	// Actor is who is signed in, if anyone.
	Actor actor.Actor
	pages *Pages
	// body is the request's, without the limit of a usual form.
	body io.ReadCloser
}

// Handle adapts h. It keeps the answer out of caches, refuses a form that
// another site sent, and turns h's error into a page.
func (p *Pages) Handle(h func(*Visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		// No path, and so no token, leaves in a Referer. With no-referrer, forms would say "Origin: null".
		w.Header().Set("Referrer-Policy", "strict-origin")
		w.Header().Set("X-Robots-Tag", "noindex")
		v := &Visit{W: w, R: r, Frame: p.frame, pages: p, body: r.Body}
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		var err error
		if p.site.origins.Check(r) != nil {
			err = v.Say(http.StatusForbidden, Message{
				Title: "No pudimos confirmar el pedido", Action: v.home(),
				Text: "El formulario llegó desde otro sitio, así que no hicimos ningún cambio. Volvé al portal y probá de nuevo desde ahí.",
			})
		} else {
			err = h(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

// Take has v show p's templates, in the frame that it already has.
func (p *Pages) Take(v *Visit) { v.pages = p }

// AllowBody lets the request's body, which is still unread, have up to limit bytes.
func (v *Visit) AllowBody(limit int64) { v.R.Body = http.MaxBytesReader(v.W, v.body, limit) }

// Param is a part of the route's path.
func (v *Visit) Param(name string) string {
	part := chi.URLParam(v.R, name)
	if v.R.URL.RawPath != "" { // chi then routes by it, and leaves it escaped
		part, _ = url.PathUnescape(part) // net/http has already checked the escapes
	}
	return part
}

// Query is a parameter of the URL, without space around it.
func (v *Visit) Query(name string) string { return strings.TrimSpace(v.R.URL.Query().Get(name)) }

// Page is a template with what it shows.
type Page struct {
	Template, Title string
	Data            any
	// Status is 200 unless it is set.
	Status int
}

// Show answers with a page, or with nothing if it cannot be made whole.
func (v *Visit) Show(page Page) error {
	site := v.pages.site
	t, err := v.pages.templates[page.Template]()
	if err != nil {
		return fmt.Errorf("show %s: %w", page.Template, err)
	}
	var body bytes.Buffer
	err = t.Execute(&body, struct {
		Page
		Frame
		Name, Current, Version, TownURL string
	}{page, v.Frame, site.name(v.R.Context()), v.tab().Path, site.version, site.TownURL})
	if err != nil {
		return fmt.Errorf("show %s: %w", page.Template, err)
	}
	h := v.W.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("X-Frame-Options", "DENY")
	h.Set("Content-Security-Policy", policy)
	v.W.WriteHeader(cmp.Or(page.Status, http.StatusOK))
	_, _ = body.WriteTo(v.W) // fails only if the browser has left
	return nil
}

// Message is a page that says one thing, and what to do next.
type Message struct {
	Title, Text  string
	Action, Back Link
}

// Say answers with a message.
func (v *Visit) Say(status int, m Message) error {
	return v.Show(Page{Status: status, Title: m.Title, Data: m})
}

// Again is the link that repeats the request, or leads home if that was a form.
func (v *Visit) Again() Link {
	if v.R.Method == http.MethodPost {
		return v.home()
	}
	return Link{"/" + strings.TrimLeft(v.R.URL.RequestURI(), "/"), "Probar de nuevo"}
}

func (v *Visit) home() Link { return Link{v.Frame.Home, "Ir al inicio"} }

// tab is the link of the navigation that the request falls under, if any.
func (v *Visit) tab() (current Link) {
	for _, link := range v.Frame.Nav {
		if strings.HasPrefix(v.R.URL.Path+"/", link.Path+"/") && len(link.Path) > len(current.Path) {
			current = link
		}
	}
	return current
}

// section leads back to the request's tab, or else home.
func (v *Visit) section() Link {
	if tab := v.tab(); tab.Path != "" {
		return Link{tab.Path, "Ir a " + tab.Text}
	}
	return v.home()
}

// fail is the one place where an error becomes a page. An internal one is
// logged by its route's pattern: a path can hold a token.
func (v *Visit) fail(err error) {
	ctx := v.R.Context()
	public, internal := fault.Public(err)
	if internal && ctx.Err() == nil {
		v.pages.site.log.ErrorContext(ctx, "a page failed", "route", chi.RouteContext(ctx).RoutePattern(), "error", err)
	}
	m := Message{Title: "No pudimos abrir esta página", Text: "La dirección no es correcta o ya no sirve. Volvé al inicio y probá desde ahí.", Action: v.home()}
	switch {
	case errors.Is(err, fault.ErrNotFound):
		m.Title = "No encontramos esta página"
		m.Text = "Revisá que la dirección esté completa. Si llegaste desde un aviso, fijate que hayas ingresado con la cuenta de la persona que lo recibió."
	case errors.Is(err, actor.ErrForbidden):
		m.Title = "No tenés permiso para hacer esto"
		m.Text = "No hicimos ningún cambio. Si lo necesitás, pedíselo a quien te dio el acceso."
	case public.Status == http.StatusTooManyRequests:
		v.W.Header().Set("Retry-After", public.RetryAfterSeconds())
		m = Message{Title: "Hiciste muchos pedidos seguidos", Text: "Esperá unos minutos y probá de nuevo.", Action: v.Again()}
	case public.Status == http.StatusServiceUnavailable:
		v.W.Header().Set("Retry-After", public.RetryAfterSeconds())
		m = Message{Title: "No podemos atenderte en este momento", Text: "Es un problema nuestro, no tuyo. Probá de nuevo en unos minutos.", Action: v.Again()}
	case public.Status == http.StatusInternalServerError:
		m.Title = "Algo salió mal"
		m.Text = "Es un error del portal, no tuyo, y quedó registrado. Si estabas enviando algo, fijate si llegó antes de repetirlo. Si vuelve a pasar, avisale al municipio."
	}
	if v.Say(public.Status, m) != nil {
		http.Error(v.W, m.Title, public.Status)
	}
}

// Unavailable reports whether err asks to come back later, and if so sets Retry-After.
func (v *Visit) Unavailable(err error) bool {
	public, ok := errors.AsType[*fault.Error](err)
	if ok = ok && public.Status == http.StatusServiceUnavailable; ok {
		v.W.Header().Set("Retry-After", public.RetryAfterSeconds())
	}
	return ok
}
