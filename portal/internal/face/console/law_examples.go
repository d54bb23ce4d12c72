package console

import (
	"maps"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
)

// example is the dates of a notice that need not exist, and how they come about.
type example struct {
	Title string
	// Legal and Due are empty where there is no such date.
	Legal, Due string
	datetext.Explanation
}

func workOut(title string, law calendar.Law, f calendar.Facts) example {
	e := example{Title: title, Explanation: datetext.Explain(law, f)}
	day := func(d calendar.Date, provisional bool) string {
		if provisional {
			return datetext.Day(d) + " (fecha provisoria)"
		}
		return datetext.Day(d)
	}
	dates := law.Dates(f)
	if dates.Legal != nil {
		e.Legal = day(dates.Legal.Date, dates.Legal.Provisional)
	}
	if dates.Due != nil {
		e.Due = day(dates.Due.Date, dates.Due.Provisional)
	}
	return e
}

// examples try a rule on the first days to come on which rules tend to differ.
func examples(law calendar.Law, rule calendar.Rule, today calendar.Date) []example {
	law.Rules = []calendar.Rule{rule}
	// next looks a year ahead at most, since a town may have closed on every such day.
	next := func(suits func(calendar.Date) bool) calendar.Date {
		first := max(rule.From, today)
		for d := first; d <= first+calendar.MaxDays; d++ {
			if law.Day(d).Business && suits(d) {
				return d
			}
		}
		return first
	}
	var acronym, of string
	if len(rule.Terms) > 0 {
		acronym = slices.Min(slices.Collect(maps.Keys(rule.Terms)))
		of = " (" + acronym + ")"
	}
	on := func(d calendar.Date, what string, f calendar.Facts) example {
		f.AvailableAt, f.OfficialNumber = d.Noon(law.Zone), acronym
		return workOut("Queda disponible el "+datetext.Day(d)+what+of, law, f)
	}
	tuesday := next(func(d calendar.Date) bool { return d.Weekday() == time.Tuesday && law.Day(d+1).Business })
	friday := next(func(d calendar.Date) bool { return d.Weekday() == time.Friday })
	eve := next(func(d calendar.Date) bool { return law.Day(d+1).IsException() && !law.Day(d+1).Business })
	opened, acknowledged := tuesday.Noon(law.Zone), (tuesday + 1).Noon(law.Zone)
	return []example{
		on(tuesday, " y nadie la abre", calendar.Facts{}),
		on(tuesday, ", se abre ese día y se acusa recibo al siguiente", calendar.Facts{OpenedAt: &opened, AcknowledgedAt: &acknowledged}),
		on(friday, " y nadie la abre", calendar.Facts{}),
		on(eve, ", antes de un día inhábil, y nadie la abre", calendar.Facts{}),
	}
}

const actAdvice = "Elegí una fecha que no sea anterior al día en que queda disponible, o dejala vacía."

var calculatorAdvice = view.Advice{
	"available_at": "Elegí el día en que la notificación queda disponible.",
	"opened_at":    actAdvice, "acknowledged_at": actAdvice, "handed_over_at": actAdvice,
	"days": "Escribí un número de días entre 1 y 365, o dejalo vacío.",
	"rule": "Elegí una regla de la lista.",
}

type calculatorPage struct {
	lawHead
	Form   view.Form
	Rules  []grantOption
	Result *example
}

func (s *server) calculate(v *view.Visit) error {
	form := v.Typed()
	if !form.Values.Has("available_at") {
		form.Values.Set("available_at", s.Calendar.Today().String())
	}
	supposed, facts, err := s.Calendar.Suppose(v.R.Context(), v.Actor, calendar.Question{
		AvailableAt: form.Value("available_at"), OpenedAt: form.Value("opened_at"), AcknowledgedAt: form.Value("acknowledged_at"),
		HandedOverAt: form.Value("handed_over_at"), Rule: form.Value("rule"), Days: form.Value("days"), OfficialNumber: form.Value("official_number"),
	})
	if !form.Refused(err, calculatorAdvice) && err != nil {
		return err
	}
	law, err := s.Calendar.Law(v.R.Context())
	if err != nil {
		return err
	}
	page := calculatorPage{lawHead: s.lawHead(v, law, calculatorPath), Form: form, Rules: usualRules}
	if form.Status == 0 && v.Query("available_at") != "" {
		page.Result = new(workOut("Resultado", supposed, facts))
	}
	return v.Show(view.Page{Template: "law-calculator", Title: "Calculadora de plazos", Status: form.Status, Data: page})
}
