package notice

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/store"
)

// Occasion is what a citizen is reminded of, once for each notice.
type Occasion string

// The occasions. Each starts the name of a column.
const (
	// BeforeEffect is a notice that is about to take effect unopened.
	BeforeEffect Occasion = "effect"
	// BeforeDue is a term that is about to end.
	BeforeDue Occasion = "term"
)

// How many business days before its date each reminder falls due.
const (
	effectWarning = 1
	dueWarning    = 2
)

// Reminder is one that is due.
type Reminder struct {
	Occasion Occasion
	Notice   Notice
	// Since is the day on which it fell due.
	Since calendar.Date
}

// Needs reports whether a reminder would still be true and of use today.
func (n Notice) Needs(o Occasion, today calendar.Date) bool {
	if n.Answered() {
		return false
	} else if o == BeforeEffect {
		return n.Dates.Legal != nil && today < n.Dates.Legal.Date && n.Unread() && n.HandedOverAt == nil
	}
	return n.termRuns(today) && n.WithheldAt == nil
}

func (n Notice) termRuns(today calendar.Date) bool {
	return n.Dates.Due != nil && today <= n.Dates.Due.Date
}

// remindOn returns the day on which a reminder falls due, if it is due today. That
// is never the notice's first day, which has the message that announces it.
func (t timeline) remindOn(o Occasion, law calendar.Law, dates calendar.Dates, today calendar.Date) (day calendar.Date, due bool) {
	switch {
	case o == BeforeEffect && !t.EffectReminded && dates.Legal != nil && today < dates.Legal.Date:
		day = law.BusinessDayBefore(dates.Legal.Date, effectWarning)
	case o == BeforeDue && !t.TermReminded && dates.Due != nil && today <= dates.Due.Date:
		day = law.BusinessDayBefore(dates.Due.Date, dueWarning)
	default:
		return 0, false
	}
	day = max(day, calendar.DateOf(t.AvailableAt, law.Zone)+1)
	return day, day <= today
}

// DueReminders returns those of a batch of notices that are due today and not
// claimed, and the cursor of the next batch. Both the first cursor and the one
// after the last are empty. It is for the system, and takes no actor.
func (s *Service) DueReminders(ctx context.Context, today calendar.Date, cursor string) (due []Reminder, next string, err error) {
	law, err := s.calendar.Law(ctx)
	if err != nil || len(law.Rules) == 0 {
		return nil, "", err
	}
	batch, next, err := s.timelines(ctx, where{}.reaching(today, law), cursor)
	if err != nil {
		return nil, "", err
	}
	var ids []string
	byNotice := map[string][]Reminder{}
	for _, t := range batch {
		dates := law.Dates(t.facts())
		for _, o := range []Occasion{BeforeEffect, BeforeDue} {
			if day, ok := t.remindOn(o, law, dates, today); ok {
				ids, byNotice[t.ID] = append(ids, t.ID), append(byNotice[t.ID], Reminder{Occasion: o, Since: day})
			}
		}
	}
	notices, err := s.LookupAll(ctx, ids)
	for _, n := range notices {
		for _, r := range byNotice[n.ID] {
			if r.Notice = n; n.Needs(r.Occasion, today) {
				due = append(due, r)
			}
		}
	}
	return due, next, err
}

// ClaimReminders marks a reminder of some notices as queued, and returns those
// for which this is the first time.
func (s *Service) ClaimReminders(ctx context.Context, tx *store.Tx, o Occasion, ids []string) (claimed []string, err error) {
	column := string(o) + "_reminded_at"
	err = tx.Select(ctx, &claimed, `UPDATE notices SET `+column+` = $1 WHERE id IN ($2) AND `+column+` IS NULL RETURNING id`, tx.Now(), ids)
	return claimed, err
}
