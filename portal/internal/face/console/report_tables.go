package console

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/report"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
)

// subject is what a table's columns say of notices, or of filings.
type subject struct {
	// counts start with the whole, and then the part of it that a chart fills in.
	counts []count
	// rest names what a chart leaves hollow.
	rest          string
	medianHeading string
	median        func(report.Figures) *time.Duration
}

type count struct {
	heading string
	of      func(report.Figures) int
}

var ofNotices = subject{
	counts: []count{
		{"Notificaciones", func(f report.Figures) int { return f.Notices.Available }},
		{"Abiertas", func(f report.Figures) int { return f.Notices.Opened }},
		{"Con acuse", func(f report.Figures) int { return f.Notices.Acknowledged }},
		{"Entregadas en persona", func(f report.Figures) int { return f.Notices.HandedOver }},
	},
	rest: "Sin abrir", medianHeading: "Mediana hasta abrir",
	median: func(f report.Figures) *time.Duration { return f.Notices.MedianToOpen },
}

var ofFilings = subject{
	counts: []count{
		{"Recibidos", func(f report.Figures) int { return f.Filings.Received }},
		{"Firmados", func(f report.Figures) int { return f.Filings.Signed }},
		{"Rechazados", func(f report.Figures) int { return f.Filings.Refused }},
		{"Abandonados", func(f report.Figures) int { return f.Filings.Abandoned }},
		{"En curso", func(f report.Figures) int { return f.Filings.InProgress }},
	},
	rest: "Sin firmar", medianHeading: "Mediana hasta la firma",
	median: func(f report.Figures) *time.Duration { return f.Filings.MedianToSign },
}

// breakdown is one chart, with its table and its file.
type breakdown struct {
	subject
	name, title string
	// heading is that of the lines' labels.
	heading string
	lines   func(report.Summary) []reportLine
}

const monthHeading = "Mes"

func noticeBreakdowns() []breakdown {
	return []breakdown{
		{ofNotices, "notificaciones-por-mes", "Notificaciones por mes", monthHeading, monthLines},
		{ofNotices, "notificaciones-por-tipo", "Notificaciones por tipo de documento", "Tipo", typeLines},
	}
}

func filingBreakdowns() []breakdown {
	return []breakdown{
		{ofFilings, "tramites-por-mes", "Trámites por mes", monthHeading, monthLines},
		{ofFilings, "tramites-por-formulario", "Trámites por formulario", "Formulario", procedureLines},
		{ofFilings, "tramites-por-tipo", "Trámites por tipo de documento", "Tipo", typeLines},
	}
}

type reportLine struct {
	report.Figures
	label string
	month time.Time // zero unless the line is a month's
}

func monthLines(s report.Summary) (lines []reportLine) {
	for _, m := range s.Months {
		lines = append(lines, reportLine{m.Figures, fmt.Sprint(datetext.Month(m.Start.Month()), " ", m.Start.Year()), m.Start})
	}
	return lines
}

func typeLines(s report.Summary) (lines []reportLine) {
	for _, t := range s.Types {
		lines = append(lines, reportLine{Figures: t.Figures, label: cmp.Or(t.Acronym, "Sin tipo")})
	}
	return lines
}

func procedureLines(s report.Summary) (lines []reportLine) {
	for _, p := range s.Procedures {
		lines = append(lines, reportLine{Figures: report.Figures{Filings: p.Filings}, label: cmp.Or(p.Title, "Sin formulario (por API)")})
	}
	return lines
}

// ordered returns every month in turn, or else the lines that have any of the subject, largest first.
func (b breakdown) ordered(s report.Summary) []reportLine {
	lines, whole := b.lines(s), b.counts[0].of
	if b.heading != monthHeading {
		lines = slices.DeleteFunc(lines, func(l reportLine) bool { return whole(l.Figures) == 0 })
		slices.SortStableFunc(lines, func(x, y reportLine) int { return cmp.Compare(whole(y.Figures), whole(x.Figures)) })
	}
	return lines
}

func (b breakdown) csvPath() string { return reportsPath + "/" + b.name + ".csv" }

// send answers with the table as a file of plain numbers, which a spreadsheet can add up.
func (b breakdown) send(cfg spreadsheet.Config, v *view.Visit, s report.Summary) error {
	columns := []spreadsheet.Column[reportLine]{spreadsheet.Text(b.heading, func(l reportLine) string {
		if !l.month.IsZero() {
			return l.month.Format("2006-01")
		}
		return l.label
	})}
	for _, c := range b.counts {
		columns = append(columns, spreadsheet.Text(c.heading, func(l reportLine) string { return strconv.Itoa(c.of(l.Figures)) }))
	}
	columns = append(columns, spreadsheet.Text(b.medianHeading+" (segundos)", func(l reportLine) string {
		if median := b.median(l.Figures); median != nil {
			return strconv.Itoa(int(*median / time.Second))
		}
		return ""
	}))
	return spreadsheet.Send(cfg, v.W, v.R, b.name, columns, func(yield func(reportLine, error) bool) {
		for _, l := range b.ordered(s) {
			if !yield(l, nil) {
				return
			}
		}
	})
}

// shownBreakdown is a breakdown as the page has it. It has either Columns or Bars.
type shownBreakdown struct {
	ID, Title, CSV string
	Solid, Hollow  string
	Columns        *columnChart
	Bars           []bar
	Headings       []string
	Rows           []tableRow
	Total          tableRow
}

type tableRow struct {
	Label string
	Cells []string
}

// Long reports whether the table starts folded.
func (b shownBreakdown) Long() bool { return len(b.Rows) > 13 }

func (b breakdown) show(s report.Summary, period url.Values) shownBreakdown {
	shown := shownBreakdown{
		ID: b.name, Title: b.title, CSV: withQuery(b.csvPath(), period), Solid: b.counts[1].heading, Hollow: b.rest,
		Headings: []string{b.heading}, Total: b.row("Total", s.Figures),
	}
	for _, c := range b.counts {
		shown.Headings = append(shown.Headings, c.heading)
	}
	shown.Headings = append(shown.Headings, b.medianHeading)
	var bars []bar
	for _, l := range b.ordered(s) {
		shown.Rows = append(shown.Rows, b.row(l.label, l.Figures))
		bars = append(bars, bar{Label: l.label, month: l.month, Whole: b.counts[0].of(l.Figures), Part: b.counts[1].of(l.Figures)})
	}
	if b.heading == monthHeading {
		shown.Columns = columnsOf(bars)
	} else {
		shown.Bars = longestOf(bars)
	}
	return shown
}

func (s subject) row(label string, f report.Figures) tableRow {
	row := tableRow{Label: label}
	for _, c := range s.counts {
		row.Cells = append(row.Cells, thousands(c.of(f)))
	}
	row.Cells = append(row.Cells, medianText(s.median(f)))
	return row
}
