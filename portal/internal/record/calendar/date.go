package calendar

import (
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/typed"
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
	t, err := typed.ParseDate(text)
	if err != nil {
		return 0, errDate
	}
	return NewDate(t.Date()), nil
}

func (d Date) utc() time.Time { return time.Unix(int64(d)*secondsInDay, 0).UTC() }

// Parts returns the date's year, month and day.
func (d Date) Parts() (year int, month time.Month, day int) { return d.utc().Date() }

// Noon returns an instant that is on the date in zone, whatever its clocks do at midnight.
func (d Date) Noon(zone *time.Location) time.Time {
	year, month, day := d.Parts()
	return time.Date(year, month, day, 12, 0, 0, 0, zone)
}

// Year returns the date's year.
func (d Date) Year() int { return d.utc().Year() }

// Weekday returns the date's day of the week.
func (d Date) Weekday() time.Weekday { return d.utc().Weekday() }

// String returns YYYY-MM-DD.
func (d Date) String() string { return d.utc().Format(time.DateOnly) }
