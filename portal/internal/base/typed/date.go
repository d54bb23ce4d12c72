package typed

import (
	"strings"
	"time"
	"unicode"
)

// ParseDate reads a day, a month and a year of four digits, or YYYY-MM-DD, and
// returns that day's midnight in UTC. Its error is an [*Error].
func ParseDate(text string) (time.Time, error) {
	// A phone's numeric keypad has no slash, so the digits may come alone.
	if day, ok := parseDay(text, "2/1/2006", "2006/1/2", "02012006"); ok {
		return day, nil
	}
	if _, ok := parseDay(text, shortYear); ok {
		return time.Time{}, &Error{ShortYear, "Escribí el año con sus cuatro cifras, como en 24/03/2026."}
	}
	return time.Time{}, &Error{NotDate, "Escribí una fecha que exista, con día, mes y año, como 24/03/2026."}
}

// ParseRecentDate is [ParseDate] where the century goes without saying, as in a
// search: it also takes a year of two digits, from 1969 to 2068.
func ParseRecentDate(text string) (time.Time, error) {
	if day, ok := parseDay(text, shortYear); ok {
		return day, nil
	}
	return ParseDate(text)
}

const shortYear = "2/1/06"

func parseDay(text string, layouts ...string) (time.Time, bool) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("/-.", r) || unicode.IsSpace(r) })
	for _, layout := range layouts {
		if day, err := time.Parse(layout, strings.Join(parts, "/")); err == nil {
			return day, true
		}
	}
	return time.Time{}, false
}

// FormatDate writes a day as 03/04/2026.
func FormatDate(day time.Time) string { return day.Format("02/01/2006") }
