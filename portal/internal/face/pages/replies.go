package pages

import (
	"errors"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
)

// replying is what a notice's page says of answering it.
type replying struct {
	Sent []sentReply
	// Offered is whether to show Responder, and Late whether the term is over.
	Offered, Late bool
}

type sentReply struct {
	filing.Filing
	Timeliness *view.Badge
}

// replying asks GDI nothing, so a notice never waits for it. Someone whom GDI
// has not validated learns so, with what to do, on pressing Responder.
func (s *server) replying(v *view.Visit, c citizen.Citizen, n notice.Notice) (r replying, err error) {
	ctx := v.R.Context()
	for _, reply := range n.Replies {
		f, err := s.Filings.Find(ctx, c, reply.ID)
		if errors.Is(err, fault.ErrNotFound) { // its citizen has turned out to be someone else
			continue
		} else if err != nil {
			return r, err
		}
		r.Sent = append(r.Sent, sentReply{f, view.Timeliness(reply)})
	}
	if !v.Actor.Can(actor.CreateFiling) || c.Blocked() {
		return r, nil
	}
	published, err := s.Procedures.Search(ctx, "")
	r.Offered = slices.ContainsFunc(published, func(p procedure.Version) bool { return p.Reply })
	r.Late = n.Dates.Due != nil && n.Dates.Due.Date < s.Notices.Today()
	return r, err
}

// answered is the notice that a filing replies to.
type answered struct {
	notice.Notice
	Timeliness *view.Badge
	Due        string // in words, or empty
}
