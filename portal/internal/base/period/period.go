// Package period reads the two ends of a stretch of time, as people and programs write them.
package period

import (
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/typed"
)

// The codes of the faults in a period.
const (
	NotADate = "not_a_date"
	Reversed = "reversed"
)

// Period is the times from Since, and before Until. A zero end is open.
type Period struct{ Since, Until time.Time }

// Parse reads each end as an RFC 3339 time, or as a day in zone: 2026-11-03 or,
// day first, 3/11/2026. A day counts whole at either end. An empty end is open.
// Its error names the fields "since" and "until".
func Parse(since, until string, zone *time.Location) (p Period, err error) {
	var bad []fault.Field
	read := func(field, text string, daysAfter int) time.Time {
		t, ok := parseEnd(text, zone, daysAfter)
		if !ok {
			bad = append(bad, fault.Field{
				Name: field, Code: NotADate,
				Message: "must be a day, such as 2026-11-03 or 03/11/2026, or a time with its zone, such as 2026-11-03T00:00:00-03:00",
			})
		}
		return t
	}
	p = Period{Since: read("since", since, 0), Until: read("until", until, 1)}
	if bad == nil && !p.Until.IsZero() && !p.Since.Before(p.Until) {
		bad = append(bad, fault.Field{Name: "until", Code: Reversed, Message: "must come after since"})
	}
	if bad != nil {
		return Period{}, fault.Invalid(bad...)
	}
	return p, nil
}

// parseEnd turns a day into the midnight that comes daysAfter its start.
func parseEnd(text string, zone *time.Location, daysAfter int) (time.Time, bool) {
	text = strings.ToUpper(strings.TrimSpace(text))
	if text == "" {
		return time.Time{}, true
	}
	// A "+" that was not escaped in a query arrives as a space.
	if t, err := time.Parse(time.RFC3339, strings.ReplaceAll(text, " ", "+")); err == nil {
		return t, true
	}
	day, err := typed.ParseRecentDate(text)
	if err != nil {
		return time.Time{}, false
	}
	return time.Date(day.Year(), day.Month(), day.Day()+daysAfter, 0, 0, 0, 0, zone), true
}
