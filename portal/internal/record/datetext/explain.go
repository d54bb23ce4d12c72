package datetext

import (
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// Clause names a clause's day: "el primer día hábil después del día en que queda disponible".
func Clause(c calendar.Clause) string {
	const after = " después del día en que queda disponible"
	switch c.Kind {
	case calendar.Opened:
		return "el día en que se abre"
	case calendar.Acknowledged:
		return "el día en que se acusa recibo"
	case calendar.HandedOver:
		return "el día en que se entrega en persona"
	case calendar.BusinessDays:
		return counted(c.Days, "el primer día hábil", "el %d.º día hábil") + after
	case calendar.CalendarDays:
		if c.Days == 0 {
			return "el día en que queda disponible"
		}
		return counted(c.Days, "un día corrido", "%d días corridos") + after
	}
	names := make([]string, len(c.Weekdays))
	for i, w := range c.Weekdays {
		names[i] = Weekday(w)
	}
	return "el primer " + list(names, "o") + after
}

// Rule says in whole sentences when a notice takes effect under some clauses.
func Rule(clauses calendar.Clauses) string {
	days := make([]string, len(clauses))
	for i, c := range clauses {
		days[i] = Clause(c)
	}
	text := "Una notificación surte efecto " + list(days, "o")
	if len(days) > 1 {
		text += ", lo que ocurra primero"
	}
	return text + ". Si se entrega antes en persona, vale el día de la entrega. Un día inhábil pasa al siguiente hábil."
}

// Explanation is how a notice's dates come about, in sentences that suit any
// reader on any day. What does not apply is empty; with no rule, all of it.
type Explanation struct {
	// Rule is the rule in words, and Source the ordinance that it comes from.
	Rule, Source string
	// Why is the reason for the legal date, or for there being none yet.
	Why string
	// Skipped names the days that the legal date passed over.
	Skipped string
	// Term says how the term is counted, and TermSkipped which days it leaves out.
	Term, TermSkipped string
}

// Explain words the dates that law gives a notice.
func Explain(law calendar.Law, f calendar.Facts) (e Explanation) {
	dates := law.Dates(f)
	if dates.Rule == nil {
		return e
	}
	e.Rule, e.Source = Rule(dates.Rule.Clauses), dates.Rule.Source
	if dates.Legal == nil {
		e.Why = "Todavía no tiene fecha de notificación."
		if f.TermDays > 0 {
			e.Term = term(f.TermDays, f)
		}
		return e
	}
	e.Why = why(law, dates.Legal.Basis, f)
	e.Skipped = Skipped(law.SkippedBy(*dates.Legal, f))
	if due := dates.Due; due != nil {
		e.Term, e.TermSkipped = term(due.Days, f), Skipped(law.Skipped(dates.Legal.Date, due.Date))
	}
	return e
}

func why(law calendar.Law, basis calendar.Clause, f calendar.Facts) string {
	what, at := "Quedó disponible", f.AvailableAt
	switch basis.Kind {
	case calendar.Opened:
		what, at = "Se abrió", *f.OpenedAt
	case calendar.Acknowledged:
		what, at = "Se acusó recibo", *f.AcknowledgedAt
	case calendar.HandedOver:
		what, at = "Se entregó en persona", *f.HandedOverAt
	}
	return fmt.Sprintf("%s el %s, y surte efecto %s.", what, Day(calendar.DateOf(at, law.Zone)), Clause(basis))
}

func term(days int, f calendar.Facts) string {
	text := "El plazo es de " + BusinessDays(days)
	if f.TermDays > 0 {
		text += ", fijado para esta notificación"
	}
	return text + ", y se cuenta desde el día hábil siguiente al de la notificación."
}

// Skipped is a sentence on days that do not count, or "" for none. Days in a row
// with one name are told as one, and so are all the ordinary weekends.
func Skipped(days []calendar.Day) string {
	var (
		named   []string
		weekend bool
	)
	for i := 0; i < len(days); i++ {
		first := days[i]
		if first.Name == "" {
			weekend = true
			continue
		}
		for i+1 < len(days) && days[i+1].Name == first.Name && days[i+1].Date == days[i].Date+1 {
			i++
		}
		when := "el " + withoutYear(first.Date)
		if last := days[i]; last != first {
			when = "los días del " + withoutYear(first.Date) + " al " + withoutYear(last.Date)
		}
		named = append(named, when+" ("+first.Name+")")
	}
	if weekend {
		named = append([]string{"los sábados y domingos"}, named...)
	}
	if named == nil {
		return ""
	}
	return "No se cuentan, por ser inhábiles: " + list(named, "y") + "."
}
