package console

import (
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// previewFrom names the step that the preview has just shown; -1 stands for the opening page.
const previewFrom = "_desde"

type previewPage struct {
	procedure.Version
	Path string
	// About is set on the opening page, and Questions on a step or on the attachments' page.
	About     *view.About
	Heading   string
	Questions []view.Question
	// Step is the index of the one shown. Past the last, it is the attachments' page.
	Step int
	// Carried are the answers of the steps before, on which conditions may rest.
	Carried procedure.Answers
}

// previewProcedure walks the working copy as a citizen would. It stores nothing: the answers travel in the query.
func (s *server) previewProcedure(v *view.Visit) error {
	p, err := s.Procedures.Get(v.R.Context(), v.Actor, v.Param("slug"))
	if err != nil {
		return err
	}
	w, query := p.Working, v.R.URL.Query()
	page := previewPage{Version: w, Path: editorPath + p.Slug, Step: -1, Carried: procedure.Answers{}}
	from := max(-1, index(query.Get(previewFrom)))
	for name := range query {
		if f, step := w.Field(name); step <= from && f.Choices() != nil {
			page.Carried[name] = query.Get(name)
		}
	}
	ahead := slices.DeleteFunc(w.StepsFor(page.Carried), func(step int) bool { return step <= from })
	switch attachments := w.AttachmentsFor(page.Carried); {
	case !query.Has(previewFrom):
		page.About = new(view.AboutOf(w))
	case len(ahead) > 0:
		page.Step, page.Heading, page.Questions = ahead[0], w.Steps[ahead[0]].Title, view.Questions(w, ahead[0], view.Form{})
	case from < len(w.Steps) && len(attachments) > 0:
		page.Step, page.Heading = len(w.Steps), "Archivos"
		for _, a := range attachments {
			page.Questions = append(page.Questions, view.Upload(a, view.Form{}))
		}
	}
	return v.Show(view.Page{Template: "procedure-preview", Title: "Vista previa", Data: page})
}
