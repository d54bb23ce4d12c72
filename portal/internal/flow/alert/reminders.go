package alert

import (
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

// Reminders are queued from the first of these local hours until the second.
const (
	remindFrom  = 9
	remindUntil = 20
)

var occasions = []notice.Occasion{notice.BeforeDue, notice.BeforeEffect}

// reminderType is the type of the items that remind of an occasion.
func reminderType(o notice.Occasion) string { return "reminder." + string(o) }

// round is how far this process has got in a day's look through the notices.
// Another replica, or this one after a restart, looks again and finds all claimed.
type round struct {
	day    calendar.Date
	cursor string
	done   bool
}

// remind queues the reminders of a batch of notices. Once the day's round is
// done it only reads the clock.
func (s *service) remind(ctx context.Context) (more bool, err error) {
	now := s.db.Now().In(s.cfg.Zone)
	if today := calendar.DateOf(now, s.cfg.Zone); today != s.round.day {
		s.round = round{day: today}
	}
	if s.round.done || now.Hour() < remindFrom || now.Hour() >= remindUntil {
		return false, nil
	}
	due, next, err := s.cfg.Notices.DueReminders(ctx, s.round.day, s.round.cursor)
	if err == nil && len(due) > 0 {
		due, err = s.withoutBacklog(ctx, due)
	}
	if err == nil && len(due) > 0 {
		err = s.db.Write(ctx, func(tx *store.Tx) error { return s.queueReminders(ctx, tx, due) })
	}
	if err != nil {
		return false, err
	}
	s.round.cursor, s.round.done = next, next == ""
	return !s.round.done, nil
}

// withoutBacklog drops the reminders that had fallen due by the day on which mail
// was turned on, or their rule was recorded. So neither sends any by itself.
func (s *service) withoutBacklog(ctx context.Context, due []notice.Reminder) ([]notice.Reminder, error) {
	onSince, err := s.markOn(ctx)
	if err != nil {
		return nil, err
	}
	events, err := s.cfg.Ledger.OfLaw(ctx)
	recorded := map[string]time.Time{}
	for _, e := range events {
		if e.Type == ledger.RuleRecorded {
			recorded[e.Data.RuleID] = e.OccurredAt
		}
	}
	return slices.DeleteFunc(due, func(r notice.Reminder) bool {
		return r.Since <= max(calendar.DateOf(onSince, s.cfg.Zone), calendar.DateOf(recorded[r.Notice.Dates.Rule.ID], s.cfg.Zone))
	}), err
}

// queueReminders claims the reminders that somebody can be sent, and adds them to
// the alerts of the citizen and of each representative.
func (s *service) queueReminders(ctx context.Context, tx *store.Tx, due []notice.Reminder) error {
	if err := lock(ctx, tx); err != nil {
		return err
	}
	var people []string
	for _, r := range due {
		people = append(people, r.Notice.CitizenID)
	}
	representatives, err := mandate.Candidates(ctx, tx, people)
	if err != nil {
		return err
	}
	for _, ids := range representatives {
		people = append(people, ids...)
	}
	withEmail, err := citizen.WithEmail(ctx, tx, people)
	if err != nil {
		return err
	}
	news := map[string][]item{}
	for _, o := range occasions {
		var ids []string
		recipients := map[string][]string{}
		for _, r := range due {
			n := r.Notice
			for _, id := range append([]string{n.CitizenID}, representatives[n.CitizenID]...) {
				if r.Occasion == o && withEmail[id] != "" {
					ids, recipients[n.ID] = append(ids, n.ID), append(recipients[n.ID], withEmail[id])
				}
			}
		}
		claimed, err := s.cfg.Notices.ClaimReminders(ctx, tx, o, ids)
		if err != nil {
			return err
		}
		for _, id := range claimed {
			for _, to := range recipients[id] {
				news[to] = append(news[to], item{Type: reminderType(o), Subject: id})
			}
		}
	}
	return s.add(ctx, tx, news)
}
