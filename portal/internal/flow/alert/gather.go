package alert

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

// nearlyCaughtUp is how many events may be unread when alerts are sealed. With
// more, a burst is under way, and the rest of a citizen's batch may be in it.
const nearlyCaughtUp = 100

// item is one thing that an alert tells of.
type item struct {
	Type    string `db:"type"`
	Subject string `db:"subject"`
	// CitizenID is whose notice it is, for the type clientNotice.
	CitizenID string `db:"citizen_id"`
}

// pass gathers a batch of events, and seals a batch of the alerts that are due.
func (s *service) pass(ctx context.Context) (more bool, err error) {
	if s.onSince.IsZero() {
		if s.onSince, err = s.markOn(ctx); err != nil {
			return false, err
		}
	}
	if err := s.takeWarnings(ctx); err != nil {
		return false, err
	}
	if _, err := s.follower.Next(ctx, func(tx *store.Tx, events []ledger.Event) error { return s.gather(ctx, tx, events) }); err != nil {
		return false, err
	}
	if behind, err := s.follower.Behind(ctx); err != nil || behind > nearlyCaughtUp {
		return true, err
	}
	return s.seal(ctx)
}

// gather adds each event to its recipients' alerts.
func (s *service) gather(ctx context.Context, tx *store.Tx, events []ledger.Event) error {
	news, err := s.byRecipient(ctx, tx, events)
	if err != nil || len(news) == 0 {
		return err
	}
	if err := lock(ctx, tx); err != nil {
		return err
	}
	return s.add(ctx, tx, news)
}

// add puts items in their recipient's gathering alert, or in a new one. The caller holds the lock.
func (s *service) add(ctx context.Context, tx *store.Tx, news map[string][]item) error {
	recipients := slices.Sorted(maps.Keys(news))
	latest, err := selectLatest(ctx, tx, recipients)
	if err != nil {
		return err
	}
	var (
		added   []alert
		items   []store.Row
		notices []string
	)
	for _, recipient := range recipients {
		a := latest[recipient]
		if a.Status != gathering {
			a = alert{ID: store.NewID(tx.Now()), Recipient: recipient, DueAt: a.nextDue(tx.Now())}
			added = append(added, a)
		}
		for _, it := range news[recipient] {
			items = append(items, store.Row{a.ID, it.Type, it.Subject, it.CitizenID})
		}
		notices = append(notices, subjects(news[recipient], ledger.NoticeAvailable)...)
	}
	if err := insert(ctx, tx, added, items); err != nil {
		return err
	}
	return s.cfg.Notices.SetAlert(ctx, tx, notice.AlertPending, notices)
}

// nextDue is when the alert that follows a may be sealed: nil if that is for
// the end of a to settle. The zero alert stands for none.
func (a alert) nextDue(now time.Time) *time.Time {
	due := now.Add(gatherFor)
	switch {
	case a.Status == sending:
		return nil
	case a.Status == sent && a.FinishedAt.Add(quiet(a.Recipient)).After(due):
		due = a.FinishedAt.Add(quiet(a.Recipient))
	}
	return &due
}

// byRecipient says who is to hear of which events. Nobody hears of those from
// before mail was turned on.
func (s *service) byRecipient(ctx context.Context, tx *store.Tx, events []ledger.Event) (map[string][]item, error) {
	events = slices.DeleteFunc(events, func(e ledger.Event) bool { return e.OccurredAt.Before(s.onSince) })
	citizenIDs := make([]string, len(events))
	for i, e := range events {
		citizenIDs[i] = e.Data.CitizenID
	}
	withEmail, err := citizen.WithEmail(ctx, tx, citizenIDs)
	if err != nil {
		return nil, err
	}
	news, err := forRepresentatives(ctx, tx, events)
	if err != nil {
		return nil, err
	}
	add := func(recipient, eventType, subject string) {
		news[recipient] = append(news[recipient], item{Type: eventType, Subject: subject})
	}
	for _, e := range events {
		switch d := e.Data; {
		case e.Type == ledger.NoticeAvailable && withEmail[d.CitizenID] != "":
			add(withEmail[d.CitizenID], e.Type, d.NoticeID)
		case s.cfg.Operator == "":
		case e.Type == ledger.FilingNeedsAttention, e.Type == ledger.FilingSignedTwice:
			add(operator, e.Type, d.FilingID)
		case e.Type == ledger.EndpointPaused:
			add(operator, e.Type, d.EndpointID)
		case e.Type == ledger.IntakeGap && (intake.Gap{From: d.From, To: d.To}).Long():
			add(operator, e.Type, e.ID)
		}
	}
	return news, addFilings(ctx, tx, events, news)
}

// seal ends the gathering of alerts that are due, and has them sent.
func (s *service) seal(ctx context.Context) (sealed bool, err error) {
	if next, err := selectNextDue(ctx, s.db); err != nil || len(next) == 0 {
		return false, err
	} else if next[0].After(s.db.Now()) {
		s.loop.NudgeAt(next[0])
		return false, nil
	}
	return true, s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		due, err := selectDue(ctx, tx, tx.Now())
		if err != nil {
			return err
		}
		for _, id := range due {
			if err := s.queue.Wake(ctx, tx, id); err != nil {
				return err
			}
		}
		return markSending(ctx, tx, due)
	})
}

func subjects(items []item, eventType string) (ids []string) {
	for _, it := range items {
		if it.Type == eventType {
			ids = append(ids, it.Subject)
		}
	}
	return ids
}
