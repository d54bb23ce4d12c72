package calendar

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	maxDayName = 100
	// MaxDaysAtOnce is the most days that one call may set.
	MaxDaysAtOnce = 366
)

// DayRequest is a day as it was typed.
type DayRequest struct {
	Date, Name string
	Business   bool
}

// Parse returns the day, or a fault that names each field that is wrong.
func (r DayRequest) Parse() (day Day, err error) {
	var bad badFields
	day.Date, err = parseDay(r.Date)
	bad.add("date", err)
	day.Name, err = oneLine(r.Name, maxDayName)
	bad.add("name", err)
	day.Business = r.Business
	return day, bad.err()
}

// WithDays returns the law as it would be with some days set.
func (l Law) WithDays(days ...Day) Law {
	own := map[Date]Day{}
	maps.Copy(own, l.Own)
	for _, day := range days {
		own[day.Date] = day
	}
	l.Own = own
	return l
}

// WithoutDay returns the law as it would be with a day back at its built-in answer.
func (l Law) WithoutDay(d Date) Law {
	l.Own = maps.Clone(l.Own)
	delete(l.Own, d)
	return l
}

// SetDays overrules the built-in answer for some days, all or none. They come
// from [DayRequest.Parse].
func (s *Service) SetDays(ctx context.Context, by actor.Actor, days ...Day) error {
	if err := by.May(actor.SetDay); err != nil {
		return err
	} else if len(days) > MaxDaysAtOnce {
		return fault.InvalidField("date", fmt.Sprintf("may be %d days at a time at most", MaxDaysAtOnce))
	}
	return s.amend(ctx, by, actor.SetDay, func(tx *store.Tx, law Law) (changes []change, err error) {
		for _, day := range days {
			if law.Own[day.Date] == day {
				continue
			}
			if err := upsertDay(ctx, tx, day); err != nil {
				return nil, err
			}
			law.Own[day.Date], changes = day, append(changes, day.change())
		}
		return changes, nil
	})
}

// ResetDay takes a day back to its built-in answer.
func (s *Service) ResetDay(ctx context.Context, by actor.Actor, date string) error {
	if err := by.May(actor.ResetDay); err != nil {
		return err
	}
	d, err := parseDay(date)
	if err != nil {
		return fault.InvalidField("date", err.Error())
	}
	return s.amend(ctx, by, actor.ResetDay, func(tx *store.Tx, law Law) ([]change, error) {
		if _, own := law.Own[d]; !own {
			return nil, nil
		}
		return []change{law.WithoutDay(d).Day(d).change()}, deleteDay(ctx, tx, d)
	})
}

func (d Day) change() change {
	return change{d.Date.String(), ledger.CalendarChanged, ledger.Data{Date: d.Date.String(), DayName: d.Name, Business: strconv.FormatBool(d.Business)}}
}

// ToConfirm returns the years that staff should confirm by today: this one and,
// from 1 November, the next. A year before the first rule needs none.
func (l Law) ToConfirm(today Date) (years []int) {
	if len(l.Rules) == 0 {
		return nil
	}
	last := today.Year()
	if today >= NewDate(last, time.November, 1) {
		last++
	}
	for year := max(today.Year(), l.Rules[0].From.Year()); year <= last; year++ {
		if !l.Confirmed[year] {
			years = append(years, year)
		}
	}
	return years
}

// Confirm records that staff have checked a year's days, so that the dates which
// rest on it are no longer provisional. Its days can still be corrected.
func (s *Service) Confirm(ctx context.Context, by actor.Actor, year int) error {
	if err := by.May(actor.ConfirmYear); err != nil {
		return err
	} else if err := CheckYear(year); err != nil {
		return err
	}
	return s.amend(ctx, by, actor.ConfirmYear, func(tx *store.Tx, law Law) ([]change, error) {
		if law.Confirmed[year] {
			return nil, nil
		}
		text := strconv.Itoa(year)
		return []change{{text, ledger.CalendarChanged, ledger.Data{Year: text}}}, insertConfirmed(ctx, tx, year)
	})
}
