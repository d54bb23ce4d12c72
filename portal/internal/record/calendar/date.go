package calendar

import (
	"errors"
	"strings"
	"time"
)

// Date is a day on the wall calendar, in no time zone. It counts days from
// 1970-01-01, so d+1 is the next day and dates compare as numbers.
type Date int

const secondsInDay = 24 * 60 * 60

// NewDate returns the date with that year, month and day.
func NewDate(year int, month time.Month, day int) Date {
	return Date(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsInDay)
}

// DateOf returns the day that it is in zone at the instant t.
func DateOf(t time.Time, zone *time.Location) Date { return NewDate(t.In(zone).Date()) }

var errDate = errors.New("must be a date, such as 2026-03-24 or 24/03/2026")

// ParseDate reads YYYY-MM-DD, or day, month and a four-digit year as they are
// written in Argentina. Its error completes a field's name.
func ParseDate(text string) (Date, error) {
	text = strings.NewReplacer("/", "-", ".", "-").Replace(strings.TrimSpace(text))
	for _, layout := range []string{"2006-1-2", "2-1-2006"} {
		if t, err := time.Parse(layout, text); err == nil {
			return NewDate(t.Date()), nil
		}
	}
	return 0, errDate
}

func (d Date) utc() time.Time { return time.Unix(int64(d)*secondsInDay, 0).UTC() }

// Parts returns the date's year, month and day.
func (d Date) Parts() (year int, month time.Month, day int) { return d.utc().Date() }

// Year returns the date's year.
func (d Date) Year() int { return d.utc().Year() }

// Weekday returns the date's day of the week.
func (d Date) Weekday() time.Weekday { return d.utc().Weekday() }

// String returns YYYY-MM-DD.
func (d Date) String() string { return d.utc().Format(time.DateOnly) }
