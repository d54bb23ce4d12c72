package calendar

import (
	"fmt"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/store"
)

// A year outside these is taken for a slip of the hand.
const (
	firstYear = 1900
	lastYear  = 2200
)

var errYear = fmt.Errorf("must be in the years %d to %d", firstYear, lastYear)

// CheckYear returns a fault for a year that the calendar does not cover.
func CheckYear(year int) error {
	if year < firstYear || year > lastYear {
		return fault.InvalidField("year", errYear.Error())
	}
	return nil
}

// parseDay is ParseDate for the years that the calendar covers.
func parseDay(text string) (Date, error) {
	d, err := ParseDate(text)
	if err == nil && CheckYear(d.Year()) != nil {
		return d, errYear
	}
	return d, err
}

func oneLine(text string, limit int) (string, error) {
	text = fold.Line(store.Text(text))
	if text == "" || utf8.RuneCountInString(text) > limit {
		return "", fmt.Errorf("must have 1 to %d characters", limit)
	}
	return text, nil
}

// badFields gathers what is wrong with a request.
type badFields []fault.Field

func (b *badFields) add(name string, err error) {
	if err != nil {
		*b = append(*b, fault.Field{Name: name, Message: err.Error()})
	}
}

func (b badFields) err() error {
	if b == nil {
		return nil
	}
	return fault.Invalid(b...)
}
