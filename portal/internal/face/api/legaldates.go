package api

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// LegalDates are those of a notice. It is exported as CitizenPath is.
type LegalDates struct {
	LegalDate *legalDate `json:"legal_date" doc:"Null with no rule, or while the rule waits for an act."`
	Due       *dueDate   `json:"due" doc:"Null with no legal date or no term."`
}

type legalDate struct {
	_           struct{} `nullable:"true"`
	Date        string   `json:"date" format:"date" doc:"The day on which it takes effect. While that is to come, an act can bring it forward."`
	Basis       string   `json:"basis" doc:"The clause that won."`
	Rule        string   `json:"rule" doc:"All the clauses of the rule that governs it."`
	Provisional bool     `json:"provisional" doc:"It rests on a year whose calendar is not confirmed."`
}

type dueDate struct {
	_           struct{} `nullable:"true"`
	Date        string   `json:"date" format:"date" doc:"The last day of the term."`
	Days        int      `json:"days" doc:"The term, in business days."`
	Provisional bool     `json:"provisional"`
}

func legalDatesOf(d calendar.Dates) (reply LegalDates) {
	if l := d.Legal; l != nil {
		reply.LegalDate = &legalDate{Date: l.Date.String(), Basis: l.Basis.String(), Rule: d.Rule.Clauses.String(), Provisional: l.Provisional}
	}
	if d.Due != nil {
		reply.Due = &dueDate{Date: d.Due.Date.String(), Days: d.Due.Days, Provisional: d.Due.Provisional}
	}
	return reply
}

type datesQuestion struct {
	AvailableAt    string `query:"available_at" doc:"An RFC 3339 time, or a date. Required."`
	OpenedAt       string `query:"opened_at"`
	AcknowledgedAt string `query:"acknowledged_at"`
	HandedOverAt   string `query:"handed_over_at"`
	Rule           string `query:"rule" doc:"Clauses to try in place of the rule in force on that day."`
	Days           string `query:"days" doc:"A term, in business days."`
	OfficialNumber string `query:"official_number" doc:"Without days, its acronym chooses one of the town's terms."`
}

func (s *Server) legalDateRoutes(api group) {
	route(api, "calculate-legal-dates", "GET /legal-dates", "Work out the dates that a notice would have",
		func(ctx context.Context, in *datesQuestion) (LegalDates, error) {
			dates, err := s.Calendar.Calculate(ctx, actorOf(ctx), calendar.Question(*in))
			return legalDatesOf(dates), err
		})
}
