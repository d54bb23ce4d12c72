package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/loosejson"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

const (
	proceduresPath = homePath + "/formularios"
	// editorPath goes before a slug, which may be any word.
	editorPath = proceduresPath + "/editar/"
)

func (s *server) procedureRoutes() {
	s.get(proceduresPath, s.procedures)
	s.get(proceduresPath+"/nuevo", func(v *view.Visit) error { return s.showNewProcedure(v, partPage{}) })
	s.post(proceduresPath+"/nuevo", s.createProcedure)
	s.get(proceduresPath+"/importar", func(v *view.Visit) error { return s.showImport(v, partPage{}) })
	s.post(proceduresPath+"/importar", s.importProcedure)
	s.get(editorPath+"{slug}/json", s.exportProcedure)
	s.get(editorPath+"{slug}/importar", func(v *view.Visit) error { return s.showImport(v, partPage{}) })
	s.post(editorPath+"{slug}/importar", s.importProcedure)
	s.get(editorPath+"{slug}/vista", s.previewProcedure)
	s.editorRoutes()
	s.partRoutes()
}

type procedureRow struct {
	procedure.Procedure
	Badge view.Badge
}

type proceduresPage struct {
	Items   []procedureRow
	Outcome outcome
}

func (s *server) procedures(v *view.Visit) error {
	all, err := s.Procedures.List(v.R.Context(), v.Actor)
	if err != nil {
		return err
	}
	data := proceduresPage{Outcome: editorOutcome(v)}
	for _, p := range all {
		data.Items = append(data.Items, procedureRow{p, procedureBadge(p, p.OutdatedSince != nil)})
	}
	return v.Show(view.Page{Template: "procedures", Title: "Formularios", Data: data})
}

func (s *server) showNewProcedure(v *view.Visit, page partPage) error {
	return s.showPart(v, "procedure-details", "Nuevo formulario", page, s.offerDetails)
}

func (s *server) createProcedure(v *view.Visit) error {
	page := partPage{Form: v.Typed()}
	var d procedure.Definition
	setDetails(page.Form, &d)
	p, err := s.Procedures.Create(v.R.Context(), v.Actor, d)
	if page.refused(v, err) {
		return s.showNewProcedure(v, page)
	}
	return s.done(v, editorPath+p.Slug, "creado", err)
}

// exportProcedure gives the working copy, which is what the editor shows.
func (s *server) exportProcedure(v *view.Visit) error {
	p, err := s.Procedures.Get(v.R.Context(), v.Actor, v.Param("slug"))
	if err != nil {
		return err
	}
	v.W.Header().Set("Content-Type", "application/json")
	v.W.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": p.Slug + ".json"}))
	encoder := json.NewEncoder(v.W)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(procedure.Document{Slug: p.Slug, Definition: p.Working.Definition, Published: p.Published != nil}) // fails only if the browser has left
	return nil
}

func (s *server) showImport(v *view.Visit, page partPage) error {
	return s.showPart(v, "procedure-import", "Importar un formulario", page, nil)
}

// importProcedure makes a file a new procedure or, under one's editor, its working copy. It publishes nothing.
func (s *server) importProcedure(v *view.Visit) error {
	if err := v.Actor.May(actor.SaveProcedure); err != nil {
		return err
	}
	page, slug := partPage{Form: v.Typed()}, v.Param("slug")
	doc, err := uploadedProcedure(v.R)
	if err == nil && slug == "" {
		var p procedure.Procedure
		p, err = s.Procedures.Create(v.R.Context(), v.Actor, doc.Definition)
		slug = p.Slug
	} else if err == nil {
		err = s.Procedures.Edit(v.R.Context(), v.Actor, revisionSent(v), func(d *procedure.Definition) error {
			*d = doc.Definition
			return nil
		})
	}
	public, _ := errors.AsType[*fault.Error](err)
	switch {
	case errors.Is(err, errNoFile):
		page.Form.Refuse("archivo", "Elegí un archivo .json de hasta 60 KB. Uno más grande se carga por la API.")
	case public != nil && slices.Contains([]int{http.StatusBadRequest, http.StatusUnprocessableEntity}, public.Status):
		advice := []string{"El archivo no es un formulario que el portal pueda cargar."}
		for _, f := range public.Fields {
			if text := editorWords(f); text != "" {
				advice = append(advice, f.Name+": "+text)
			}
		}
		page.Form.Refuse("archivo", strings.Join(advice, " "))
		page.Detail = public.Error()
	case !page.refused(v, err):
		return s.done(v, editorPath+slug, "importado", err)
	}
	return s.showImport(v, page)
}

var errNoFile = errors.New("no file arrived whole")

func uploadedProcedure(r *http.Request) (doc procedure.Document, err error) {
	file, _, err := r.FormFile("archivo")
	if err != nil {
		return doc, errNoFile
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return doc, err
	}
	bad, err := loosejson.Decode(bytes.TrimPrefix(content, []byte("\uFEFF")), &doc)
	if bad != nil {
		return doc, fault.Invalid(bad...)
	}
	return doc, err
}
