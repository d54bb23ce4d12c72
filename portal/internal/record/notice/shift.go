package notice

import (
	"context"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// Shift counts the notices whose dates a change of the law would move. Each is
// counted once, under the first of these that is true of either of its dates.
type Shift struct {
	// Earlier have a date brought forward, and Later one put back.
	Earlier, Later int
	// Gained get a date that they did not have, and Lost lose one.
	Gained, Lost int
}

// Shift compares every notice's dates under a proposed law with those it has now.
func (s *Service) Shift(ctx context.Context, by actor.Actor, proposed calendar.Law) (shift Shift, err error) {
	current, err := s.calendar.View(ctx, by)
	if err != nil {
		return shift, err
	}
	first, differ := current.FirstDifference(proposed)
	if !differ || len(current.Rules)+len(proposed.Rules) == 0 {
		return shift, nil
	}
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return shift, ctx.Err()
	}
	err = s.eachBatch(ctx, where{}.reaching(first, current, proposed), func(batch []timeline) {
		// Neighbours mostly share their days, so each kind is worked out once.
		counters := map[sameDates]*int{}
		for _, t := range batch {
			kind := t.kind(current.Zone)
			counter, known := counters[kind]
			if !known {
				counter = shift.counter(current.Dates(t.facts()), proposed.Dates(t.facts()))
				counters[kind] = counter
			}
			if counter != nil {
				*counter++
			}
		}
	})
	return shift, err
}

// sameDates is equal for notices that have the same dates under any law.
type sameDates struct {
	days     [4]calendar.Date
	acronym  string
	termDays int
}

func (t timeline) kind(zone *time.Location) (kind sameDates) {
	for i, at := range []*time.Time{&t.AvailableAt, t.OpenedAt, t.AcknowledgedAt, t.HandedOverAt} {
		if at != nil {
			kind.days[i] = calendar.DateOf(*at, zone)
		}
	}
	kind.acronym, _, _ = strings.Cut(t.OfficialNumber, "-")
	kind.termDays = t.TermDays
	return kind
}

// counter returns the count that such a move belongs to, or nil if nothing moves.
func (s *Shift) counter(was, is calendar.Dates) *int {
	legal, due := was.Legal != nil && is.Legal != nil, was.Due != nil && is.Due != nil
	switch {
	case legal && is.Legal.Date < was.Legal.Date, due && is.Due.Date < was.Due.Date:
		return &s.Earlier
	case legal && is.Legal.Date > was.Legal.Date, due && is.Due.Date > was.Due.Date:
		return &s.Later
	case was.Legal == nil && is.Legal != nil, was.Due == nil && is.Due != nil:
		return &s.Gained
	case was.Legal != nil && is.Legal == nil, was.Due != nil && is.Due == nil:
		return &s.Lost
	}
	return nil
}
