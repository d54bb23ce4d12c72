package form

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
)

const (
	reviewPath = "/revisar"
	// revisionField says which revision of the draft the review showed.
	revisionField = "_revision"
)

type reviewPage struct {
	heading
	Sections []section
	Revision int
	// Signer is the name in which it is signed.
	Signer string
	// Changed is set when Send was pressed on an older review.
	Changed bool
}

type section struct {
	Title, Change string
	Rows          []row
}

type row struct {
	Label, Answer string
	Files         []draft.File
}

func (v visit) review() error { return v.showReview(http.StatusOK) }

func (v visit) showReview(status int) error {
	if _, pending := v.form.Pending(); pending {
		return v.resume()
	}
	back := v.cfg.List(v.form.Citizen)
	data := reviewPage{Revision: v.form.Revision, Signer: v.form.Citizen.Person().Name, Changed: status == http.StatusConflict}
	for _, page := range v.form.Pages() {
		s := section{Title: page.Title, Change: v.stepPath(page, fromReview)}
		for _, field := range page.Fields {
			s.Rows = append(s.Rows, row{Label: field.Label, Answer: v.form.Shown(field)})
		}
		for _, a := range page.Attachments {
			s.Rows = append(s.Rows, row{Label: a.Label, Files: v.form.FilesOf(a.Name)})
		}
		data.Sections, back = append(data.Sections, s), view.Link{Path: v.pathOf(page), Text: "Volver"}
	}
	data.heading = v.heading(back)
	return v.Show(view.Page{Template: "review", Title: "Revisá antes de enviar · " + v.form.Version.Title, Status: status, Data: data})
}

func (v visit) send() error {
	revision, err := strconv.Atoi(v.R.PostFormValue(revisionField))
	if err != nil {
		return v.review()
	}
	m := view.Message{Title: "Todavía no enviamos el trámite", Action: v.cfg.List(v.form.Citizen)}
	switch err := v.form.Send(v.R.Context(), revision); {
	case err == nil:
		return v.redirect(v.cfg.Filed(v.form.Citizen, v.form.FilingID))
	case errors.Is(err, submission.ErrChanged):
		return v.showReview(http.StatusConflict)
	case errors.Is(err, submission.ErrRenewed):
		m.Text = "El municipio cambió este formulario desde que lo empezaste. Pasamos tus respuestas al nuevo: completá lo que falte, revisalo y envialo."
		m.Action = view.Link{Path: v.path(), Text: "Seguir con el trámite"}
	case errors.Is(err, submission.ErrOutdated):
		m.Text = "El sistema del municipio cambió, y por ahora no acepta este formulario. Tu borrador queda guardado. Avisale al municipio, sobre todo si te corre un plazo, y probá de nuevo más tarde."
	case errors.Is(err, submission.ErrCorrected):
		m.Title, m.Text = "No enviamos esta corrección", "Ya se envió otra, o el municipio volvió a mandar el original a la firma. Fijate cómo está el trámite antes de descartar este borrador."
	default:
		return err
	}
	return v.Say(http.StatusConflict, m)
}
