package api

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/report"
	"github.com/gdi-portal/gdi-portal/store"
)

type reportQuery struct {
	Since string `query:"since" doc:"Available or received at or after this RFC 3339 time, or from this local day: 2026-11-03 or 03/11/2026."`
	Until string `query:"until" doc:"Available or received before this RFC 3339 time, or up to the end of this local day."`
}

type reportSummary struct {
	Since          *time.Time        `json:"since" doc:"The period's first instant, or null if it has no start."`
	Until          *time.Time        `json:"until" doc:"The first instant after the period, or null if it has no end."`
	Notices        reportNotices     `json:"notices"`
	Filings        reportFilings     `json:"filings"`
	ByMonth        []reportMonth     `json:"by_month" nullable:"false" doc:"Every month from the first with anything in it to the last."`
	ByDocumentType []reportType      `json:"by_document_type" nullable:"false" doc:"The most numerous first."`
	ByProcedure    []reportProcedure `json:"by_procedure" nullable:"false" doc:"The most numerous first."`
}

type reportNotices struct {
	Available    int    `json:"available" doc:"Those that became available in the period. The other figures are of these, as they stand now, and may overlap."`
	Opened       int    `json:"opened"`
	Acknowledged int    `json:"acknowledged"`
	HandedOver   int    `json:"handed_over"`
	Reached      int    `json:"reached" doc:"Opened, acknowledged or handed over, each counted once."`
	Withheld     int    `json:"withheld" doc:"Those that GDI no longer gives to the citizen."`
	Median       *int64 `json:"median_seconds_to_open" doc:"Of those opened. Null if none was."`
}

type reportFilings struct {
	Received   int    `json:"received" doc:"Those received in the period, without their parts: the sum of signed, refused, abandoned and in_progress, as they stand now."`
	Signed     int    `json:"signed"`
	Refused    int    `json:"refused"`
	Abandoned  int    `json:"abandoned"`
	InProgress int    `json:"in_progress" doc:"Pending, signing or in need of attention."`
	Parts      int    `json:"parts" doc:"Attachments that are signed apart. They are in no other figure."`
	Median     *int64 `json:"median_seconds_to_sign" doc:"Of those with a signed_at. Null if none has one."`
}

type reportMonth struct {
	Month   string        `json:"month" doc:"In the portal's zone, as 2026-11."`
	Notices reportNotices `json:"notices"`
	Filings reportFilings `json:"filings"`
}

type reportType struct {
	Acronym *string       `json:"document_type_acronym" doc:"For a notice, what starts its official number. Null for notices with no such acronym."`
	Notices reportNotices `json:"notices"`
	Filings reportFilings `json:"filings"`
}

type reportProcedure struct {
	Slug    *string       `json:"procedure" doc:"Its slug. Null for filings that came from no procedure's form."`
	Title   *string       `json:"title" doc:"As it was last published."`
	Filings reportFilings `json:"filings"`
}

func reportSummaryOf(s report.Summary) reportSummary {
	end := func(t time.Time) *time.Time {
		if t = t.UTC(); t.IsZero() || t.Year() < 0 || t.Year() > 9999 { // JSON has no such years, and they bound nothing
			return nil
		}
		return &t
	}
	out := reportSummary{
		Since: end(s.Period.Since), Until: end(s.Period.Until), Notices: reportNoticesOf(s.Notices), Filings: reportFilingsOf(s.Filings),
		ByMonth: []reportMonth{}, ByDocumentType: []reportType{}, ByProcedure: []reportProcedure{},
	}
	for _, m := range s.Months {
		out.ByMonth = append(out.ByMonth, reportMonth{m.Start.Format("2006-01"), reportNoticesOf(m.Notices), reportFilingsOf(m.Filings)})
	}
	for _, t := range s.Types {
		out.ByDocumentType = append(out.ByDocumentType, reportType{store.Null(t.Acronym), reportNoticesOf(t.Notices), reportFilingsOf(t.Filings)})
	}
	for _, one := range s.Procedures {
		out.ByProcedure = append(out.ByProcedure, reportProcedure{store.Null(one.Slug), store.Null(one.Title), reportFilingsOf(one.Filings)})
	}
	return out
}

func reportNoticesOf(n report.Notices) reportNotices {
	return reportNotices{
		Available: n.Available, Opened: n.Opened, Acknowledged: n.Acknowledged, HandedOver: n.HandedOver,
		Reached: n.Reached, Withheld: n.Withheld, Median: wholeSeconds(n.MedianToOpen),
	}
}

func reportFilingsOf(f report.Filings) reportFilings {
	return reportFilings{
		Received: f.Received, Signed: f.Signed, Refused: f.Refused, Abandoned: f.Abandoned,
		InProgress: f.InProgress, Parts: f.Parts, Median: wholeSeconds(f.MedianToSign),
	}
}

func wholeSeconds(d *time.Duration) *int64 {
	if d == nil {
		return nil
	}
	return new(int64(*d / time.Second))
}

func (s *Server) reportRoutes(admin group) {
	route(admin, "get-report-summary", "GET /reports/summary", "Count a period's notices and filings, in all and by month, document type and procedure",
		func(ctx context.Context, in *reportQuery) (reportSummary, error) {
			summary, err := s.Reports.Summary(ctx, actorOf(ctx), in.Since, in.Until)
			return reportSummaryOf(summary), err
		})
}
