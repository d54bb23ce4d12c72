package console

import (
	"net/url"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/typed"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/report"
)

const reportsPath = homePath + "/informes"

func (s *server) reportRoutes() {
	s.get(reportsPath, s.report)
	for _, b := range append(noticeBreakdowns(), filingBreakdowns()...) {
		s.get(b.csvPath(), s.reportCSV(b))
	}
}

type reportPage struct {
	report.Summary
	Form    view.Form
	Choices []periodChoice
	Now     time.Time
	// List is the path of the notices that the report counts.
	List                 string
	OfNotices, OfFilings []shownBreakdown
}

// LastInstant is the period's.
func (p reportPage) LastInstant() time.Time { return p.Period.Until.Add(-time.Nanosecond) }

// periodChoice is a period that takes one press to choose.
type periodChoice struct {
	Text    string
	query   url.Values
	Current bool
}

// Path is that of the period's report.
func (c periodChoice) Path() string { return withQuery(reportsPath, c.query) }

// periodChoices are spelt out as days, so that a saved link keeps its period. The first is the default.
func (s *server) periodChoices() []periodChoice {
	today := s.Now().In(s.Zone)
	year, month, _ := today.Date()
	first := func(month time.Month, year int) time.Time { return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC) }
	days := func(since, until time.Time) url.Values {
		return url.Values{"since": {typed.FormatDate(since)}, "until": {typed.FormatDate(until)}}
	}
	return []periodChoice{
		{Text: "Últimos 12 meses", query: days(first(month-11, year), today)},
		{Text: "Este año", query: days(first(time.January, year), today)},
		{Text: "El año pasado", query: days(first(time.January, year-1), first(time.January, year).AddDate(0, 0, -1))},
		{Text: "El mes pasado", query: days(first(month-1, year), first(month, year).AddDate(0, 0, -1))},
		{Text: "Todo", query: url.Values{"since": {""}, "until": {""}}},
	}
}

// summarise reports on the visit's period, unless it returns the form refused.
func (s *server) summarise(v *view.Visit) (report.Summary, view.Form, error) {
	form := view.Form{Values: url.Values{"since": {v.Query("since")}, "until": {v.Query("until")}}}
	if query := v.R.URL.Query(); !query.Has("since") && !query.Has("until") {
		form.Values = s.periodChoices()[0].query
	}
	summary, err := s.Reports.Summary(v.R.Context(), v.Actor, form.Value("since"), form.Value("until"))
	if form.Refused(err, periodAdvice) {
		err = nil
	}
	return summary, form, err
}

func (s *server) report(v *view.Visit) error {
	summary, form, err := s.summarise(v)
	if err != nil {
		return err
	}
	data := reportPage{Summary: summary, Form: form, Choices: s.periodChoices(), Now: s.Now(), List: withQuery(noticesPath, form.Values)}
	for i, choice := range data.Choices {
		data.Choices[i].Current = choice.query.Encode() == form.Values.Encode()
	}
	for _, b := range noticeBreakdowns() {
		data.OfNotices = append(data.OfNotices, b.show(summary, form.Values))
	}
	for _, b := range filingBreakdowns() {
		data.OfFilings = append(data.OfFilings, b.show(summary, form.Values))
	}
	return v.Show(view.Page{Template: "reports", Title: "Informes", Status: form.Status, Data: data})
}

func (s *server) reportCSV(b breakdown) func(*view.Visit) error {
	return func(v *view.Visit) error {
		summary, form, err := s.summarise(v)
		if err != nil {
			return err
		}
		if form.Status != 0 {
			s.Site.Redirect(v.W, withQuery(reportsPath, form.Values))
			return nil
		}
		return b.send(s.Spreadsheets, v, summary)
	}
}
