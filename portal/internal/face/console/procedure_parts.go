package console

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// A part is what one form of the editor changes. The query says which, or
// nothing for a new one.
type part struct {
	template, title string
	// offer gives the page its choices and, if its form is empty, the part's values.
	offer func(*view.Visit, *partPage) error
	// apply returns the place on the editor's page to go back to.
	apply func(query url.Values, form view.Form, d *procedure.Definition) (anchor string, err error)
}

func (s *server) partRoutes() {
	for path, p := range map[string]part{
		"/datos":   {"procedure-details", "Datos generales", s.offerDetails, applyDetails},
		"/paso":    {"procedure-step", "Paso", offerStep, applyStep},
		"/campo":   {"procedure-field", "Campo", offerField, applyField},
		"/adjunto": {"procedure-attachment", "Archivo", s.offerAttachment, applyAttachment},
	} {
		s.get(editorPath+"{slug}"+path, func(v *view.Visit) error { return s.showPart(v, p.template, p.title, partPage{}, p.offer) })
		s.post(editorPath+"{slug}"+path, func(v *view.Visit) error { return s.savePart(v, p) })
	}
}

type partPage struct {
	// Procedure is the zero value while one is being created.
	procedure.Procedure
	// Path is the editor's, or the list's.
	Path    string
	Form    view.Form
	Outcome outcome
	// Name is the part's, as it is stored. It is empty for a new one.
	Name string
	// Remove is the query that removes the part, if it can be.
	Remove url.Values
	// Detail is the API's own message, in English.
	Detail string

	Types, Templates, Conditions, Steps []view.Option
	Categories                          []string
	// Fixed is set for a field that GDI requires.
	Fixed bool

	// stale is set when the form was refused for its revision.
	stale bool
}

// Select returns the choices of one of the form's lists, for the template "choose".
func (p partPage) Select(name string, options []view.Option) selectControl {
	return selectControl{p.Form, name, options}
}

type selectControl struct {
	Form    view.Form
	Name    string
	Options []view.Option
}

// fill puts a part's values in the form, unless it holds what was typed.
func (p *partPage) fill(values url.Values) {
	if p.Form.Values == nil {
		p.Form.Values = values
	}
}

func (s *server) showPart(v *view.Visit, template, title string, page partPage, offer func(*view.Visit, *partPage) error) (err error) {
	page.Path = proceduresPath
	if slug := v.Param("slug"); slug != "" {
		page.Procedure, err = s.Procedures.Get(v.R.Context(), v.Actor, slug)
		page.Path = editorPath + page.Slug
	} else {
		err = v.Actor.May(actor.ViewProcedures)
	}
	if err != nil {
		return err
	}
	// Whoever has been told of the other change may send again over it; nobody else.
	if !page.stale {
		page.Revision = cmp.Or(page.Form.Value("revision"), page.Revision)
	}
	if offer != nil {
		switch err := offer(v, &page); {
		case v.Unavailable(err):
			page.Outcome = outcome{status: http.StatusServiceUnavailable, Problems: []string{noCatalog}}
		case errors.Is(err, fault.ErrNotFound) && page.stale: // the other change removed this part
			return s.backToEditor(v, "", procedure.ErrChanged)
		case err != nil:
			return err
		}
	}
	return v.Show(view.Page{Template: template, Title: title, Status: cmp.Or(page.Outcome.status, page.Form.Status), Data: page})
}

func (s *server) savePart(v *view.Visit, p part) error {
	page, anchor := partPage{Form: v.Typed()}, ""
	err := s.Procedures.Edit(v.R.Context(), v.Actor, revisionSent(v), func(d *procedure.Definition) (err error) {
		anchor, err = p.apply(v.R.URL.Query(), page.Form, d)
		return err
	})
	if page.refused(v, err) {
		return s.showPart(v, p.template, p.title, page, p.offer)
	}
	return s.backToEditor(v, "?hecho=guardado"+anchor, err)
}

// refused reports whether err is one to show with the form as it was typed, and puts it in the page.
func (p *partPage) refused(v *view.Visit, err error) bool {
	public, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return false
	}
	var general []string
	switch {
	case errors.Is(err, procedure.ErrChanged):
		p.stale, general = true, []string{"Este formulario cambió desde que abriste la página, en otra pestaña o por otra persona. " +
			"Lo que escribiste sigue acá. Mirá en otra pestaña cómo quedó: si lo enviás de nuevo, reemplaza esta parte."}
	case errors.Is(err, procedure.ErrFull):
		general = []string{"Ya hay 500 formularios. Eliminá alguno para crear otro."}
	case v.Unavailable(err):
		general = []string{noCatalog}
	case public.Fields == nil:
		return false
	}
	for _, f := range public.Fields {
		// Inputs are named as the last part of their path in the JSON.
		if input := f.Name[strings.LastIndex(f.Name, ".")+1:]; p.Form.Values.Has(input) {
			p.Form.Refuse(input, editorWords(f))
		} else {
			general = append(general, editorWords(f))
		}
	}
	p.Outcome = outcome{status: public.Status, Problems: general}
	return true
}
