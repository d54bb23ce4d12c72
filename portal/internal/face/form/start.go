package form

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// slugField names the procedure in the form of [Pages.Choose].
const slugField = "tramite"

type choicePage struct {
	Title   string
	Back    view.Link
	For     *citizen.Citizen
	Reply   bool
	Choices []procedure.Version
}

// Choose lists the procedures that can be started for c: the replies to a notice,
// if noticeID names one. Its form is sent to the same path, for [Pages.StartChosen].
func (p *Pages) Choose(v *view.Visit, c citizen.Citizen, noticeID string, back view.Link) error {
	choices, err := p.cfg.Submissions.Choices(v.R.Context(), v.Actor, c, noticeID)
	if err != nil {
		return p.refuseStart(v, c, err)
	}
	data := choicePage{Title: "Iniciar un trámite", Back: back, Reply: noticeID != "", Choices: choices}
	if data.Reply {
		data.Title = "Responder la notificación"
	}
	if p.cfg.Desk {
		data.For = &c
	}
	p.pages.Take(v)
	return v.Show(view.Page{Template: "choose", Title: data.Title, Data: data})
}

// StartChosen takes the form of [Pages.Choose].
func (p *Pages) StartChosen(v *view.Visit, c citizen.Citizen, noticeID string) error {
	return p.Start(v, c, v.R.PostFormValue(slugField), noticeID)
}

// Start begins or continues a draft for c, and leads to it.
func (p *Pages) Start(v *view.Visit, c citizen.Citizen, slug, noticeID string) error {
	id, err := p.cfg.Submissions.Start(v.R.Context(), v.Actor, c, slug, noticeID)
	if err != nil {
		return p.refuseStart(v, c, err)
	}
	p.cfg.Site.Redirect(v.W, p.cfg.Path+"/"+id)
	return nil
}

// Correct begins or continues the correction of a refused filing, and leads to it.
func (p *Pages) Correct(v *view.Visit, c citizen.Citizen, refusedID string) error {
	switch id, filingID, err := p.cfg.Submissions.Correct(v.R.Context(), v.Actor, c, refusedID); {
	case err != nil:
		return p.refuseStart(v, c, err)
	case filingID != "":
		p.cfg.Site.Redirect(v.W, p.cfg.Filed(c, filingID))
	default:
		p.cfg.Site.Redirect(v.W, p.cfg.Path+"/"+id)
	}
	return nil
}

// refuseStart says why no draft was begun, and what to do. Other errors it returns.
func (p *Pages) refuseStart(v *view.Visit, c citizen.Citizen, err error) error {
	status, m := http.StatusConflict, view.Message{}
	ineligible, isIneligible := errors.AsType[submission.Ineligible](err)
	switch {
	case isIneligible:
		status, m = http.StatusForbidden, ineligibleMessage(ineligible.Why, v.Actor.Kind)
	case errors.Is(err, draft.ErrTooManyDrafts):
		m.Title = "Tenés demasiados borradores"
		m.Text = fmt.Sprintf("Se pueden tener hasta %d trámites sin enviar. Enviá o descartá alguno, y volvé a empezar este.", draft.MaxOpen)
	case errors.Is(err, submission.ErrNotCorrectable):
		m.Title = "Este trámite no se puede corregir"
		m.Text = "Solo se puede corregir un trámite rechazado que se completó en este portal. Fijate cómo está ahora, o consultá en el municipio."
	default:
		return err
	}
	m.Action = p.cfg.List(c)
	return v.Say(status, m)
}

// DraftList is what the layout's "drafts" template shows.
type DraftList struct {
	// Path is as in [Config].
	Path  string
	Items []submission.Unsent
}
