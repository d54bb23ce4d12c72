package console

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/web/view"
)

var filingFilters = []filter{
	{filing.NeedsAttention, "Necesitan una decisión"}, {"held", "Demorados"}, {filing.Refused, "Rechazados"}, {"", "Todos"},
}

type filingList struct {
	view.List[filing.Filing]
	Filters filters
}

func (s *server) filings(v *view.Visit) error {
	status := filing.NeedsAttention
	if v.R.URL.Query().Has("estado") {
		status = v.Query("estado")
	}
	list, err := s.Filings.List(v.R.Context(), status, v.PageRequest())
	if err != nil {
		return err
	}
	data := filingList{view.Paged(v, list, "estado"), filters{filingFilters, status}}
	return v.Show(view.Page{Template: "filings", Title: "Trámites", Data: data})
}

type filingPage struct {
	filing.Detail
	Citizen citizen.Citizen
	// Typed is a decision that was refused.
	Typed   filing.Decision
	Outcome outcome
}

func (s *server) filing(v *view.Visit) error {
	return s.showFiling(v, filingPage{Outcome: outcomeOf(v)})
}

func (s *server) showFiling(v *view.Visit, data filingPage) (err error) {
	if data.Detail, err = s.Filings.Detail(v.R.Context(), v.Param("id")); err != nil {
		return err
	}
	if data.Citizen, err = s.Citizens.Find(v.R.Context(), data.CitizenID); err != nil {
		return err
	}
	return v.Show(view.Page{Template: "filing", Title: "Trámite", Status: data.Outcome.status, Data: data})
}

func (s *server) resolve(v *view.Visit) error {
	field := v.R.PostFormValue
	decision := filing.Decision{
		Action: field("action"), Reason: field("reason"), CaseID: field("case_id"), AcceptDuplicateRisk: field("accept_duplicate_risk") == "true",
	}
	resolved, err := s.Filings.Resolve(v.R.Context(), v.Param("id"), decision)
	if refused, ok := refusal(v, err); ok {
		return s.showFiling(v, filingPage{Typed: decision, Outcome: refused})
	}
	return s.done(v, filingsPath+"/"+resolved.ID, "resuelto", err)
}
