// Package form is the pages on which a procedure is filled in, reviewed and sent.
// The citizens' pages and the console each mount them, and say who is asking.
package form

import (
	"embed"
	"errors"
	"html/template"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
)

//go:embed parts.html templates
var templates embed.FS

// Config says where the pages are mounted.
type Config struct {
	Site        *view.Site
	Submissions *submission.Service
	// Path is the one that a draft's ID follows.
	Path string
	// Desk is set where staff fill in forms for someone else.
	Desk bool
	// List leads to where a citizen's drafts are listed, and Filed to a filing that was just sent.
	List  func(citizen.Citizen) view.Link
	Filed func(c citizen.Citizen, filingID string) string
}

// Pages serves forms.
type Pages struct {
	cfg   Config
	pages *view.Pages
}

// New parses the templates.
func New(cfg Config) (*Pages, error) {
	pages, err := cfg.Site.Pages(templates, template.FuncMap{"weight": weight}, view.Frame{})
	return &Pages{cfg, pages}, err
}

// Guard adapts a handler that needs the visit's Actor. The route's "draft" parameter is the draft's ID.
type Guard func(func(*view.Visit) error) http.HandlerFunc

// Routes adds a draft's pages to router. stepGuard is for the route that takes a step's answers.
func (p *Pages) Routes(router chi.Router, guard, stepGuard Guard) {
	path := p.cfg.Path + "/{draft}"
	view.Get(router, path, guard(p.open(visit.resume)))
	view.Get(router, path+"/paso/{step}", guard(p.open(visit.showStep)))
	router.Post(path+"/paso/{step}", stepGuard(p.open(visit.takeStep)))
	view.Get(router, path+"/archivos/{file}", guard(p.open(visit.showFile)))
	view.Get(router, path+"/archivos/{file}/quitar", guard(p.open(visit.confirmRemoval)))
	router.Post(path+"/archivos/{file}/quitar", guard(p.open(visit.removeFile)))
	view.Get(router, path+reviewPath, guard(p.open(visit.review)))
	router.Post(path+reviewPath, guard(p.open(visit.send)))
	view.Get(router, path+"/descartar", guard(p.open(visit.confirmDiscard)))
	router.Post(path+"/descartar", guard(p.open(visit.discard)))
}

// visit is a request about one draft.
type visit struct {
	*view.Visit
	*Pages
	form *submission.Form
}

// open gives h the draft that the path names, unless it is gone or has been sent.
func (p *Pages) open(h func(visit) error) func(*view.Visit) error {
	return func(v *view.Visit) error {
		p.pages.Take(v)
		form, err := p.cfg.Submissions.Open(v.R.Context(), v.Actor, v.Param("draft"))
		if errors.Is(err, fault.ErrNotFound) {
			return Gone(v)
		} else if err != nil {
			return err
		}
		at := visit{v, p, form}
		if form.FilingID != "" {
			return at.alreadySent()
		}
		if err = h(at); errors.Is(err, draft.ErrSent) {
			return at.alreadySent()
		}
		return err
	}
}

// Gone answers for a draft that does not exist, or is somebody else's.
func Gone(v *view.Visit) error {
	return v.Say(http.StatusNotFound, view.Message{
		Title:  "No encontramos este borrador",
		Text:   "Puede que se haya descartado o vencido, o que lo haya empezado otra persona.",
		Action: view.Link{Path: v.Frame.Home, Text: "Ir al inicio"},
	})
}

// alreadySent leads to the filing. If the request meant to change something, it first says that it did not.
func (v visit) alreadySent() error {
	sending := v.R.Method == http.MethodPost && v.R.URL.Path == v.path()+reviewPath
	if sending || v.R.Method != http.MethodPost {
		return v.redirect(v.cfg.Filed(v.form.Citizen, v.form.FilingID))
	}
	return v.Say(http.StatusConflict, view.Message{
		Title: "Este trámite ya se envió", Text: "Por eso no hicimos este cambio.", Action: v.cfg.List(v.form.Citizen),
	})
}

func (v visit) path() string { return v.cfg.Path + "/" + v.form.ID }

func (v visit) pathOf(page submission.Page) string {
	return v.path() + "/paso/" + strconv.Itoa(page.Index+1)
}

func (v visit) redirect(path string) error {
	v.cfg.Site.Redirect(v.W, path)
	return nil
}

// resume leads to where the draft was left.
func (v visit) resume() error {
	if page, pending := v.form.Pending(); pending {
		return v.redirect(v.mendPath(page))
	}
	return v.redirect(v.path() + reviewPath)
}

// heading is what every page of a draft has.
type heading struct {
	// Procedure is the draft's title, and Path its own.
	Procedure, Path string
	// For is set at the desk.
	For        *citizen.Citizen
	Back, List view.Link
}

func (v visit) heading(back view.Link) heading {
	h := heading{Procedure: v.form.Title, Path: v.path(), Back: back, List: v.cfg.List(v.form.Citizen)}
	if v.cfg.Desk {
		h.For = &v.form.Citizen
	}
	return h
}

// question is a page that asks before something is deleted.
type question struct {
	heading
	Title, Text, Button string
}

func (v visit) ask(back, title, text, button string) error {
	data := question{v.heading(view.Link{Path: back, Text: "Volver"}), title, text, button}
	return v.Show(view.Page{Template: "confirm", Title: title, Data: data})
}

func (v visit) confirmDiscard() error {
	return v.ask(v.cfg.List(v.form.Citizen).Path, "¿Descartar este borrador?",
		"Se borran las respuestas y los archivos, y no se pueden recuperar. El municipio no recibe nada.", "Descartar el borrador")
}

func (v visit) discard() error {
	if err := v.form.Discard(v.R.Context()); err != nil {
		return err
	}
	return v.redirect(v.cfg.List(v.form.Citizen).Path)
}
