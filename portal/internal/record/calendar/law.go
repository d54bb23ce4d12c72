package calendar

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Rule says when notices take effect, for those that become available from a day on.
type Rule struct {
	ID      string
	Clauses Clauses
	// Source is the ordinance that the rule comes from.
	Source string
	From   Date
	// Terms are business days, by the acronym that starts an official number, in capitals.
	Terms map[string]int
}

// Law is all that a town's legal dates follow from.
type Law struct {
	Calendar
	Zone *time.Location
	// Rules are in the order of their From.
	Rules []Rule
}

// Facts are what happened to a notice. An act that has not happened is nil.
type Facts struct {
	AvailableAt                            time.Time
	OpenedAt, AcknowledgedAt, HandedOverAt *time.Time
	OfficialNumber                         string
	// TermDays is a term set for this notice alone. With 0, the rule's applies.
	TermDays int
}

// Dates are a notice's legal dates. Each is nil where there is none.
type Dates struct {
	// Rule governs the notice, even while none of its clauses has a date.
	Rule  *Rule
	Legal *LegalDate
	Due   *Due
}

// LegalDate is the day on which a notice takes effect. While it is in the
// future, an act can still bring it forward.
type LegalDate struct {
	Date Date
	// Basis is the clause that won.
	Basis Clause
	// Provisional is set if the date rests on a year that is not confirmed.
	Provisional bool
}

// Due is the last day of a notice's term.
type Due struct {
	Date        Date
	Days        int
	Provisional bool
}

// RuleOn returns the rule in force on a day, or nil.
func (l Law) RuleOn(d Date) *Rule {
	for i := range slices.Backward(l.Rules) {
		if l.Rules[i].From <= d {
			return &l.Rules[i]
		}
	}
	return nil
}

// Dates computes a notice's dates, by the rule in force on its day of
// availability. With no rule there are none.
func (l Law) Dates(f Facts) (dates Dates) {
	if dates.Rule = l.RuleOn(DateOf(f.AvailableAt, l.Zone)); dates.Rule == nil {
		return dates
	}
	if dates.Legal = l.legalDate(dates.Rule.Clauses, f); dates.Legal == nil {
		return dates
	}
	acronym, _, _ := strings.Cut(f.OfficialNumber, "-")
	if days := cmp.Or(f.TermDays, dates.Rule.Terms[strings.ToUpper(strings.TrimSpace(acronym))]); days > 0 {
		first := dates.Legal.Date + 1
		last := l.nthBusinessDay(first, days)
		dates.Due = &Due{Date: last, Days: days, Provisional: dates.Legal.Provisional || l.provisional(first, last)}
	}
	return dates
}

func (l Law) legalDate(clauses Clauses, f Facts) (won *LegalDate) {
	var earliest Date // the first day that any clause counted
	for _, c := range append(Clauses{{Kind: HandedOver}}, clauses...) {
		first, n := l.count(c, f)
		if n == 0 {
			continue
		}
		if won == nil || first < earliest {
			earliest = first
		}
		if date := l.nthBusinessDay(first, n); won == nil || date < won.Date {
			won = &LegalDate{Date: date, Basis: c}
		}
	}
	if won != nil {
		won.Provisional = l.provisional(earliest, won.Date)
	}
	return won
}

// count says that a clause's date is the nth business day from first. n is 0
// while the clause waits for an act.
func (l Law) count(c Clause, f Facts) (first Date, n int) {
	available := DateOf(f.AvailableAt, l.Zone)
	var act *time.Time
	switch c.Kind {
	case BusinessDays:
		return available + 1, c.Days
	case CalendarDays:
		return available + Date(c.Days), 1
	case Weekdays:
		for first = available + 1; !slices.Contains(c.Weekdays, first.Weekday()); {
			first++
		}
		return first, 1
	case Opened:
		act = f.OpenedAt
	case Acknowledged:
		act = f.AcknowledgedAt
	case HandedOver:
		act = f.HandedOverAt
	}
	if act == nil {
		return 0, 0
	}
	return DateOf(*act, l.Zone), 1
}
