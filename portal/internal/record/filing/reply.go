package filing

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// Reply is a filing that answers a notice.
type Reply struct {
	ID         string    `db:"id"`
	NoticeID   string    `db:"in_reply_to"`
	Status     Status    `db:"status"`
	ReceivedAt time.Time `db:"created_at"`
}

// Stands reports whether the reply is signed or may yet be.
func (r Reply) Stands() bool { return r.Status != Refused && r.Status != Abandoned }

// Replies returns the replies to each of the notices, oldest first. It takes no
// actor: its caller has been allowed the notices.
func (s *Service) Replies(ctx context.Context, noticeIDs ...string) (map[string][]Reply, error) {
	var rows []Reply
	err := s.db.Select(ctx, &rows, `
		SELECT id, in_reply_to, status, created_at FROM filings WHERE in_reply_to <> '' AND in_reply_to IN ($1) ORDER BY id`, noticeIDs)
	replies := map[string][]Reply{}
	for _, r := range rows {
		replies[r.NoticeID] = append(replies[r.NoticeID], r)
	}
	return replies, err
}

// answered returns the notice of c's that r replies to, if any, and adds to bad
// what is wrong with that.
func (s *Service) answered(ctx context.Context, bad *faults, c citizen.Citizen, r *Request) (n notice.Notice, err error) {
	if r.InReplyTo == "" {
		return n, nil
	}
	switch n, err = s.cfg.Notices.Lookup(ctx, c, r.InReplyTo); {
	case errors.Is(err, fault.ErrNotFound):
		bad.add("in_reply_to", FieldNotNotice)
	case err != nil:
		return n, err
	case r.CaseID != "" && r.CaseID != n.Case.ID:
		bad.add("case_id", FieldOtherCase)
	}
	return n, nil
}
