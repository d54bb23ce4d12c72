package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// editorRoutes are a procedure's own page, and the buttons on it.
func (s *server) editorRoutes() {
	const path = editorPath + "{slug}"
	s.get(path, func(v *view.Visit) error { return s.showEditor(v, editorOutcome(v)) })
	button := func(name, done string, act func(context.Context, actor.Actor, procedure.At) error) {
		s.post(path+name, func(v *view.Visit) error {
			return s.backToEditor(v, "?hecho="+done, act(v.R.Context(), v.Actor, revisionSent(v)))
		})
	}
	button("/publicar", "publicado", s.Procedures.Publish)
	button("/retirar", "retirado", s.Procedures.Withdraw)
	button("/descartar", "descartado", s.Procedures.Discard)
	button("/incorporar", "incorporado", s.Procedures.TakeIn)
	s.post(path+"/mover", s.movePart)
	s.post(path+"/quitar", s.removePart)
	s.post(path+"/eliminar", func(v *view.Visit) error {
		at := revisionSent(v)
		if err := s.Procedures.Delete(v.R.Context(), v.Actor, at.Slug, at.Revision); err != nil {
			return s.backToEditor(v, "", err)
		}
		return s.done(v, proceduresPath, "eliminado", nil)
	})
}

// revisionSent is the procedure as the form that was sent showed it.
func revisionSent(v *view.Visit) procedure.At {
	return procedure.At{Slug: v.Param("slug"), Revision: v.R.PostFormValue("revision")}
}

// backToEditor ends an action at the editor's page, with suffix after its path.
func (s *server) backToEditor(v *view.Visit, suffix string, err error) error {
	o := outcome{status: http.StatusConflict}
	switch public, _ := errors.AsType[*fault.Error](err); {
	case err == nil:
		s.Site.Redirect(v.W, editorPath+v.Param("slug")+suffix)
		return nil
	case errors.Is(err, procedure.ErrChanged):
		o.Problems = []string{"Este formulario cambió desde que abriste la página, en otra pestaña o por otra persona. Mirá cómo quedó y, si hace falta, repetí el paso."}
	case v.Unavailable(err):
		o = outcome{status: public.Status, Problems: []string{noCatalog}}
	case public != nil && public.Fields != nil:
		o = outcome{status: public.Status, Problems: []string{"Primero corregí lo que se indica abajo."}, Detail: public.Error()}
	default:
		return err
	}
	return s.showEditor(v, o)
}

// movePart and removePart take the part from the query: a step by its index, a field or an attachment by its name.
func (s *server) movePart(v *view.Visit) error {
	by, query, anchor := 1, v.R.URL.Query(), "#pasos"
	if query.Has("subir") {
		by = -1
	}
	err := s.Procedures.Edit(v.R.Context(), v.Actor, revisionSent(v), func(d *procedure.Definition) error {
		switch {
		case query.Has("campo"):
			d.MoveField(query.Get("campo"), by)
			_, step := d.Field(query.Get("campo"))
			anchor = stepAnchor(step)
		case query.Has("adjunto"):
			d.MoveAttachment(query.Get("adjunto"), by)
			anchor = "#archivos"
		default:
			d.MoveStep(index(query.Get("paso")), by)
			anchor = stepAnchor(index(query.Get("paso")) + by)
		}
		return nil
	})
	return s.backToEditor(v, anchor, err)
}

func (s *server) removePart(v *view.Visit) error {
	query := v.R.URL.Query()
	return s.backToEditor(v, "?hecho=quitado", s.Procedures.Edit(v.R.Context(), v.Actor, revisionSent(v), func(d *procedure.Definition) error {
		switch {
		case query.Has("campo"):
			d.RemoveField(query.Get("campo"))
		case query.Has("adjunto"):
			d.Attachments = slices.DeleteFunc(d.Attachments, func(a procedure.Attachment) bool { return a.Name == query.Get("adjunto") })
		default:
			d.RemoveStep(index(query.Get("paso")))
		}
		return nil
	}))
}

// index is -1 for what is no number.
func index(text string) int {
	i, err := strconv.Atoi(text)
	if err != nil {
		return -1
	}
	return i
}

func stepAnchor(step int) string { return "#paso-" + strconv.Itoa(step+1) }

type editorPage struct {
	procedure.Procedure
	Path    string
	Badge   view.Badge
	Outcome outcome
	// Unchecked is set when GDI's catalogue could not be had.
	Unchecked, TakenIn bool
	Problems, Changes  []string
	Steps              []editorStep
	Attachments        []editorRow
	Unasked            []editorRow
}

type editorStep struct {
	editorRow
	Index, Number int
	Fields        []editorRow
}

// editorRow is a step, a field or an attachment in the editor's outline.
type editorRow struct {
	Name, Title, Detail, Help, When string
	First, Last                     bool
}

func (s *server) showEditor(v *view.Visit, o outcome) error {
	p, err := s.Procedures.Get(v.R.Context(), v.Actor, v.Param("slug"))
	if err != nil {
		return err
	}
	data := editorPage{Procedure: p, Path: editorPath + p.Slug, Outcome: o}
	review, err := s.Procedures.Review(v.R.Context(), v.Actor, p)
	if data.Unchecked = v.Unavailable(err); err != nil && !data.Unchecked {
		return err
	}
	for _, problem := range review.Problems {
		data.Problems = append(data.Problems, cmp.Or(editorWords(problem), problem.Message))
	}
	for _, change := range review.Changes {
		data.Changes = append(data.Changes, changeText(change))
	}
	data.TakenIn = review.TakenIn
	data.Badge = procedureBadge(p, data.Changes != nil || data.Unchecked && p.OutdatedSince != nil)
	data.outline(p.Working)
	return v.Show(view.Page{Template: "procedure", Title: p.Working.Title, Status: o.status, Data: data})
}

func (page *editorPage) outline(w procedure.Version) {
	for i, step := range w.Steps {
		row := editorRow{Title: step.Title, When: view.ConditionText(w, step.When), First: i == 0, Last: i == len(w.Steps)-1}
		shown := editorStep{editorRow: row, Index: i, Number: i + 1}
		for j, f := range step.Fields {
			field := fieldRow(f)
			field.First, field.Last = row.First && j == 0, row.Last && j == len(step.Fields)-1
			shown.Fields = append(shown.Fields, field)
		}
		page.Steps = append(page.Steps, shown)
	}
	for _, f := range w.Unasked() {
		page.Unasked = append(page.Unasked, fieldRow(f))
	}
	for i, a := range w.Attachments {
		detail := "Va dentro del documento"
		if a.IsPart() {
			detail = "PDF con número propio (" + a.DocumentTypeAcronym + ")"
		}
		page.Attachments = append(page.Attachments, editorRow{
			Name: a.Name, Title: a.Label, Detail: detail + necessity(a.Required), Help: a.Help,
			When: view.ConditionText(w, a.When), First: i == 0, Last: i == len(w.Attachments)-1,
		})
	}
}

func fieldRow(f procedure.Field) editorRow {
	return editorRow{Name: f.Name, Title: cmp.Or(f.Label, f.Name), Detail: fieldTypeText(f.Type) + necessity(f.Required), Help: f.Help}
}

func necessity(required bool) string {
	if required {
		return " · obligatorio"
	}
	return " · opcional"
}
