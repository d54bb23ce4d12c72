package console

import (
	"errors"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

var filingFilters = []filter{
	{string(filing.NeedsAttention), "Necesitan una decisión"}, {filing.Held, "Demorados"}, {string(filing.Refused), "Rechazados"},
	{filing.SignedTwice, "Con dos números"}, {"", "Todos"},
}

type filingList struct {
	view.List[filing.Overview]
	Query   string
	Filters filters
}

// filings lists those that need a decision, unless it is asked for others. A
// search looks through them all.
func (s *server) filings(v *view.Visit) error {
	wanted := filing.Filter{Status: v.Query("estado"), Query: v.Query("q")}
	if query := v.R.URL.Query(); !query.Has("estado") && !query.Has("q") {
		wanted.Status = string(filing.NeedsAttention)
	}
	list, err := s.Filings.List(v.R.Context(), v.Actor, wanted, v.PageRequest())
	if err != nil {
		return err
	}
	data := filingList{view.Paged(v, list, "estado", "q"), wanted.Query, filters{filingFilters, wanted.Status}}
	return v.Show(view.Page{Template: "filings", Title: "Trámites", Data: data})
}

type filingPage struct {
	filing.Detail
	// Form is a decision that was refused.
	Form    view.Form
	Outcome outcome
	// SeesNotices is whether to link to the citizen's notices.
	SeesNotices bool
}

func (s *server) filing(v *view.Visit) error {
	return s.showFiling(v, filingPage{Outcome: outcomeOf(v)})
}

func (s *server) showFiling(v *view.Visit, data filingPage) (err error) {
	if data.Detail, err = s.Filings.Detail(v.R.Context(), v.Actor, v.Param("id")); err != nil {
		return err
	}
	data.SeesNotices = v.Actor.Can(actor.SearchNotices)
	return v.Show(view.Page{Template: "filing", Title: "Trámite", Status: data.Outcome.status, Data: data})
}

var decisionAdvice = view.Advice{
	"action":  "Elegí una de las acciones de la página.",
	"reason":  "Escribí el motivo, en 1.000 caracteres o menos.",
	"case_id": "Escribí el número de un expediente que GDI comparta con esta persona.",
}

// decisionRefusals word the reasons for which a decision is not carried out.
var decisionRefusals = map[error]string{
	filing.ErrInCase:        "El documento ya está en el expediente: la propuesta se aceptó, y no hace falta repetirla.",
	filing.ErrCaseNotShared: "GDI ya no comparte ese expediente con la persona, o la bloqueó. Resolvelo en GDI y probá de nuevo.",
}

func (s *server) resolve(v *view.Visit) error {
	form := v.Typed()
	field := v.R.PostFormValue
	decision := filing.Decision{
		Action: filing.Action(field("action")), Reason: field("reason"), CaseID: field("case_id"), AcceptDuplicateRisk: field("accept_duplicate_risk") == "true",
	}
	resolved, err := s.Filings.Resolve(v.R.Context(), v.Actor, v.Param("id"), decision)
	if refused, ok := formRefusal(v, err, &form, decisionAdvice); ok {
		for cause, text := range decisionRefusals {
			if errors.Is(err, cause) {
				refused.Problems = []string{text}
			}
		}
		return s.showFiling(v, filingPage{Form: form, Outcome: refused})
	}
	return s.done(v, filingsPath+"/"+resolved.ID, "resuelto", err)
}
