package console

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

const (
	lawPath        = homePath + "/plazos"
	rulesPath      = lawPath + "/reglas"
	calculatorPath = lawPath + "/calculadora"
)

func (s *server) lawRoutes() {
	s.get(lawPath, s.withLaw(s.showYear))
	s.post(lawPath+"/confirmar", s.confirmYear)
	s.get(lawPath+"/dia", s.withLaw(s.editDay))
	s.post(lawPath+"/dia", s.withLaw(s.setDay))
	s.post(lawPath+"/dia/quitar", s.withLaw(s.resetDay))
	s.get(lawPath+"/lista", s.withLaw(func(v *view.Visit, _ calendar.Law) error { return s.showPaste(v, v.Typed()) }))
	s.post(lawPath+"/lista", s.withLaw(s.pasteDays))
	s.get(rulesPath, s.withLaw(s.showRules))
	s.get(rulesPath+"/nueva", s.withLaw(s.newRule))
	s.post(rulesPath+"/nueva", s.withLaw(s.recordRule))
	s.post(rulesPath+"/{id}/retirar", s.withLaw(s.withdrawRule))
	s.get(calculatorPath, s.calculate)
}

// withLaw gives h the law as it stands, if the visitor may see it.
func (s *server) withLaw(h func(*view.Visit, calendar.Law) error) func(*view.Visit) error {
	return func(v *view.Visit) error {
		law, err := s.Calendar.View(v.R.Context(), v.Actor)
		if err != nil {
			return err
		}
		return h(v, law)
	}
}

// lawHead is what the section's three pages begin with.
type lawHead struct {
	Parts     []view.Link
	Current   string
	NoRule    bool
	ToConfirm []int
	Outcome   outcome
}

func (s *server) lawHead(v *view.Visit, law calendar.Law, current string) lawHead {
	head := lawHead{Current: current, Outcome: outcomeOf(v)}
	if v.Actor.Can(actor.ViewLaw) {
		head.Parts = []view.Link{{Path: lawPath, Text: "Calendario"}, {Path: rulesPath, Text: "Reglas"}, {Path: calculatorPath, Text: "Calculadora"}}
		head.NoRule, head.ToConfirm = len(law.Rules) == 0, law.ToConfirm(s.Calendar.Today())
	}
	return head
}

// firstPage is where to lead someone who does not see Estado: the calendar if it
// waits for their confirmation, or else their first section.
func (s *server) firstPage(v *view.Visit) (string, error) {
	if v.Actor.Can(actor.ConfirmYear) {
		law, err := s.Calendar.View(v.R.Context(), v.Actor)
		if years := law.ToConfirm(s.Calendar.Today()); err != nil {
			return "", err
		} else if len(years) > 0 {
			return yearPath(years[0]), nil
		}
	}
	return v.Frame.Nav[0].Path, nil
}

// A proposal is a change of the law that has yet to be saved.
type proposal struct {
	Title, Button string
	// Back is where Cancelar leads, and where the change is seen once it is saved.
	Back string
	// Editable is set if there is a form to go back to.
	Editable bool
	Days     []dayChange
	Rule     *shownRule
	Examples []example
	Warning  string

	law  calendar.Law
	save func() error
}

type reviewPage struct {
	proposal
	Typed url.Values
	Shift notice.Shift
	// Grew is set if more dates come forward than when it was last shown.
	Grew bool
}

// review saves a proposal only if its sender has been told how many notices it
// brings a date forward for, and they are no more now. Otherwise it tells them.
func (s *server) review(v *view.Visit, p proposal) error {
	shift, err := s.Notices.Shift(v.R.Context(), v.Actor, p.law)
	if err != nil {
		return err
	}
	page := reviewPage{proposal: p, Typed: maps.Clone(v.Typed().Values), Shift: shift}
	status := http.StatusOK
	if seen, err := strconv.Atoi(v.R.PostFormValue("seen")); err == nil {
		if shift.Earlier <= seen {
			return s.saved(v, p.Back, p.save())
		}
		page.Grew, status = true, http.StatusConflict
	}
	page.Typed.Del("seen")
	page.Typed.Del("once")
	return v.Show(view.Page{Template: "law-review", Title: p.Title, Status: status, Data: page})
}

// correcting reports whether the visit comes back from a review to its form.
func correcting(v *view.Visit) bool { return v.R.PostFormValue("correct") != "" }

// saved is done for a path that may have a query.
func (s *server) saved(v *view.Visit, path string, err error) error {
	to, parseErr := url.Parse(path)
	if err := cmp.Or(err, parseErr); err != nil {
		return err
	}
	query := to.Query()
	query.Set("hecho", "guardado")
	s.Site.Redirect(v.W, to.Path+"?"+query.Encode())
	return nil
}
