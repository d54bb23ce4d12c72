// Package calendar knows which days are business days, and works out from a
// town's rules when a notice takes effect and when its term ends.
//
// [Law.Dates] is the one function that computes those dates. They are never
// stored, so a corrected calendar corrects them.
package calendar

import "time"

// Day says whether a date is a business day. Name is empty for an ordinary one.
type Day struct {
	Date     Date
	Name     string
	Business bool
}

// IsException reports whether the day is not as its weekday would have it.
func (d Day) IsException() bool { return d.Business == weekend(d.Date) }

// Calendar is the national holidays with a town's own days on top. The zero
// value has the holidays alone, and no year confirmed.
type Calendar struct {
	// Own are the days that the town has set, which overrule the built-in ones.
	Own map[Date]Day
	// Confirmed are the years that staff have checked against that year's decrees.
	Confirmed map[int]bool
}

// Day returns what the calendar says of a date.
func (c Calendar) Day(d Date) Day {
	if day, ok := c.Own[d]; ok {
		return day
	}
	name := holiday(d)
	return Day{Date: d, Name: name, Business: name == "" && !weekend(d)}
}

func weekend(d Date) bool { return d.Weekday() == time.Saturday || d.Weekday() == time.Sunday }

// Exceptions returns the days of a year that are not as their weekday would have them.
func (c Calendar) Exceptions(year int) (days []Day) {
	for d := NewDate(year, time.January, 1); d.Year() == year; d++ {
		if day := c.Day(d); day.IsException() {
			days = append(days, day)
		}
	}
	return days
}

// Skipped returns the days after one date and before another that are no business days.
func (c Calendar) Skipped(after, before Date) (days []Day) {
	for d := after + 1; d < before; d++ {
		if day := c.Day(d); !day.Business {
			days = append(days, day)
		}
	}
	return days
}

// nthBusinessDay counts from first, which is the first if it is a business day.
func (c Calendar) nthBusinessDay(first Date, n int) Date {
	for d := first; ; d++ {
		if c.Day(d).Business {
			if n--; n <= 0 {
				return d
			}
		}
	}
}

// provisional reports whether any day from first to last is in an unconfirmed year.
func (c Calendar) provisional(first, last Date) bool {
	for year := first.Year(); year <= last.Year(); year++ {
		if !c.Confirmed[year] {
			return true
		}
	}
	return false
}
