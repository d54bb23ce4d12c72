package calendar

import (
	"maps"
	"slices"
	"time"
)

// Start returns an instant before d begins in any time zone.
func (d Date) Start() time.Time { return (d - 1).utc() }

// BusinessDayBefore returns the nth business day before d.
func (c Calendar) BusinessDayBefore(d Date, n int) Date {
	for n > 0 {
		if d--; c.Day(d).Business {
			n--
		}
	}
	return d
}

// Reach returns how far back to look for notices with a date on d or later. One
// whose availability and acts are all before that day has none, unless it has
// a term of its own.
func (l Law) Reach(d Date) Date {
	const week = 7 // the longest wait for a weekday
	var clause, term int
	for _, rule := range l.Rules {
		for _, c := range rule.Clauses {
			clause = max(clause, c.Days)
		}
		for _, days := range rule.Terms {
			term = max(term, days)
		}
	}
	return l.BusinessDayBefore(d, max(clause+1, week)+term)
}

// FirstDifference returns the first day on which two laws have different rules or
// business days. They agree on a notice whose availability and dates are before it.
func (l Law) FirstDifference(other Law) (first Date, differ bool) {
	var days []Date
	for _, law := range []Law{l, other} {
		for d := range law.Own {
			if l.Day(d).Business != other.Day(d).Business {
				days = append(days, d)
			}
		}
		for _, rule := range law.Rules {
			a, b := l.RuleOn(rule.From), other.RuleOn(rule.From)
			if a == nil || b == nil || a.Clauses.String() != b.Clauses.String() || !maps.Equal(a.Terms, b.Terms) {
				days = append(days, rule.From)
			}
		}
	}
	if days == nil {
		return 0, false
	}
	return slices.Min(days), true
}

// SkippedBy returns the days that a clause passed over on the way to its date.
func (l Law) SkippedBy(legal LegalDate, f Facts) []Day {
	first, _ := l.count(legal.Basis, f)
	return l.Skipped(first-1, legal.Date)
}
