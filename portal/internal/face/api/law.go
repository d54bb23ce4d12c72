package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

type noticeRule struct {
	ID     string         `json:"id"`
	Rule   string         `json:"rule"`
	Source string         `json:"source"`
	From   string         `json:"from" format:"date"`
	Terms  map[string]int `json:"terms"`
}

func noticeRuleOf(r calendar.Rule) noticeRule {
	return noticeRule{ID: r.ID, Rule: r.Clauses.String(), Source: r.Source, From: r.From.String(), Terms: r.Terms}
}

type newNoticeRule struct {
	Rule   string         `json:"rule" doc:"Clauses with commas, of which the earliest date wins: opened, acknowledged, business-days:N, calendar-days:N, weekdays:tue+fri."`
	Source string         `json:"source" doc:"The ordinance that it comes from."`
	From   string         `json:"from" doc:"It governs the notices that become available from this day on. Only the first rule may start before tomorrow."`
	Terms  map[string]int `json:"terms,omitempty" doc:"Business days, by the acronym that starts an official number."`
}

type calendarDay struct {
	Date     string `json:"date" format:"date"`
	Name     string `json:"name"`
	Business bool   `json:"business"`
}

func calendarDayOf(d calendar.Day) calendarDay {
	return calendarDay{Date: d.Date.String(), Name: d.Name, Business: d.Business}
}

type calendarYear struct {
	Year      int           `json:"year"`
	Confirmed bool          `json:"confirmed" doc:"Until then, the dates that rest on it are provisional."`
	Items     []calendarDay `json:"items" nullable:"false" doc:"The days that are not as their weekday would have them."`
}

type yearPath struct {
	Year int `path:"year"`
}

type dayPath struct {
	Date string `path:"date"`
}

type dayChange struct {
	Name     string `json:"name"`
	Business bool   `json:"business,omitempty" doc:"Left out, it is no business day."`
}

type dayPut struct {
	Date string `path:"date"`
	Body dayChange
}

func (s *Server) lawRoutes(admin group) {
	route(admin, "create-notice-rule", "POST /notice-rules", "Record a rule for when notices take effect",
		func(ctx context.Context, in *struct{ Body newNoticeRule }) (noticeRule, error) {
			rule, err := s.Calendar.RecordRule(ctx, actorOf(ctx), calendar.RuleRequest(in.Body))
			return noticeRuleOf(rule), err
		}, withStatus(http.StatusCreated))
	route(admin, "list-notice-rules", "GET /notice-rules", "List the rules, the latest to start first",
		func(ctx context.Context, in *page.Request) (page.List[noticeRule], error) {
			law, err := s.Calendar.View(ctx, actorOf(ctx))
			if err != nil {
				return page.List[noticeRule]{}, err
			}
			rules := each(law.Rules, noticeRuleOf)
			slices.Reverse(rules)
			return page.Cut(*in, rules, func(r noticeRule) string { return r.ID })
		})
	rawRoute(admin, "delete-notice-rule", "DELETE /notice-rules/{id}", "Withdraw a rule that is still to come",
		func(ctx context.Context, in *idPath) (*struct{}, error) {
			return nil, s.Calendar.WithdrawRule(ctx, actorOf(ctx), in.ID)
		})

	route(admin, "get-calendar", "GET /calendar/{year}", "Get a year's holidays and the town's own days", s.calendarYear)
	route(admin, "confirm-calendar", "POST /calendar/{year}/confirm", "Say that a year's days have been checked",
		func(ctx context.Context, in *yearPath) (calendarYear, error) {
			if err := s.Calendar.Confirm(ctx, actorOf(ctx), in.Year); err != nil {
				return calendarYear{}, err
			}
			return s.calendarYear(ctx, in)
		})
	route(admin, "put-calendar-day", "PUT /calendar/days/{date}", "Say whether a day is a business day",
		func(ctx context.Context, in *dayPut) (calendarDay, error) {
			day, err := calendar.DayRequest{Date: in.Date, Name: in.Body.Name, Business: in.Body.Business}.Parse()
			if err == nil {
				err = s.Calendar.SetDays(ctx, actorOf(ctx), day)
			}
			return calendarDayOf(day), err
		})
	rawRoute(admin, "delete-calendar-day", "DELETE /calendar/days/{date}", "Take a day back to the built-in answer",
		func(ctx context.Context, in *dayPath) (*struct{}, error) {
			return nil, s.Calendar.ResetDay(ctx, actorOf(ctx), in.Date)
		})
}

func (s *Server) calendarYear(ctx context.Context, in *yearPath) (calendarYear, error) {
	if err := calendar.CheckYear(in.Year); err != nil {
		return calendarYear{}, err
	}
	law, err := s.Calendar.View(ctx, actorOf(ctx))
	return calendarYear{Year: in.Year, Confirmed: law.Confirmed[in.Year], Items: each(law.Exceptions(in.Year), calendarDayOf)}, err
}
