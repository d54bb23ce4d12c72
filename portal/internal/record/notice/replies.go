package notice

import (
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// Reply is a filing that answers a notice. Package filing owns its row.
type Reply struct {
	ID         string    `db:"id"`
	NoticeID   string    `db:"in_reply_to"`
	Status     string    `db:"status"` // the filing's
	ReceivedAt time.Time `db:"created_at"`
	// OnTime says whether it was received by the due date, as that stands now. It
	// is nil if the notice has none.
	OnTime *bool `db:"-"`
}

// Stands reports whether the reply is signed or may yet be.
func (r Reply) Stands() bool { return r.Status != "refused" && r.Status != "abandoned" }

// Answered reports whether n has a reply that stands.
func (n Notice) Answered() bool { return slices.ContainsFunc(n.Replies, Reply.Stands) }

// addReplies gives notices, which have their dates, their replies, oldest first.
func (s *Service) addReplies(ctx context.Context, notices []Notice) error {
	var ids []string
	for _, n := range notices {
		if n.HasReplies {
			ids = append(ids, n.ID)
		}
	}
	if ids == nil {
		return nil
	}
	var replies []Reply
	err := s.db.Select(ctx, &replies, `
		SELECT id, in_reply_to, status, created_at FROM filings WHERE in_reply_to <> '' AND in_reply_to IN ($1) ORDER BY created_at, id`, ids)
	for _, r := range replies {
		n := &notices[slices.IndexFunc(notices, func(n Notice) bool { return n.ID == r.NoticeID })]
		if due := n.Dates.Due; due != nil {
			r.OnTime = new(calendar.DateOf(r.ReceivedAt, n.Law.Zone) <= due.Date)
		}
		n.Replies = append(n.Replies, r)
	}
	return err
}
