package filing

import (
	"context"
	"errors"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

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
