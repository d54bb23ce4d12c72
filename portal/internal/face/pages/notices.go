package pages

import (
	"net/url"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

// The inbox's parameters.
const (
	textParam   = "q"
	unreadParam = "nuevas"
	caseParam   = "expediente"
)

type inbox struct {
	view.List[notice.Notice]
	Unread      int
	Query       notice.Query
	Place       string
	Represented bool
	Reader      datetext.Reader
	// DueSoon are the first of the terms that end soon, and MoreDue how many others do.
	DueSoon []notice.Notice
	MoreDue int
}

// maxDueSoon is how many terms the inbox lists above its notices.
const maxDueSoon = 10

type noticePage struct {
	notice.Notice
	Place string
	// BlockedText is set if it is withheld because the citizen is blocked.
	BlockedText                 string
	Represented, MayAcknowledge bool
	// OwnAcknowledgement is set if it was acknowledged by whoever is looking.
	OwnAcknowledgement bool
	Words              *noticeDates
	Replying           replying
}

// Authorship says who a is, and for whom they acted.
func (p noticePage) Authorship(a notice.Author) string { return evidence.Authorship(p.Notice, a) }

// represented reports whether the notices on view are not the visitor's own.
func represented(v *view.Visit) bool { return v.Actor.Kind == actor.KindRepresentative }

// placeOf returns the query that leads back to the same search and page of the
// inbox. A notice's links pass it on.
func placeOf(v *view.Visit) string {
	place := url.Values{}
	for _, name := range []string{textParam, unreadParam, caseParam, "desde"} {
		if value := v.Query(name); value != "" {
			place.Set(name, value)
		}
	}
	return (&url.URL{RawQuery: place.Encode()}).String()
}

func (s *server) inbox(v *view.Visit, c citizen.Citizen) error {
	query := notice.Query{Text: v.Query(textParam), Unread: v.Query(unreadParam) != "", CaseID: v.Query(caseParam)}
	list, unread, err := s.Notices.Search(v.R.Context(), v.Actor, c, query, v.PageRequest())
	if err != nil {
		return err
	}
	due, err := s.Notices.DueSoon(v.R.Context(), v.Actor, c)
	if err != nil {
		return err
	}
	listed := min(len(due), maxDueSoon)
	return v.Show(view.Page{Template: "inbox", Title: "Notificaciones", Data: inbox{
		List: view.Paged(v, list, textParam, unreadParam, caseParam), Unread: unread, Query: query, Place: placeOf(v), Represented: represented(v),
		Reader: s.reader(v), DueSoon: due[:listed], MoreDue: len(due) - listed,
	}})
}

// Titles name no document: they stay in the history of a shared browser.
func (s *server) notice(v *view.Visit, c citizen.Citizen) error {
	n, err := s.Notices.Get(v.R.Context(), v.Actor, c, v.Param("id"))
	if err != nil {
		return err
	}
	data := noticePage{Notice: n, Place: placeOf(v), Represented: represented(v), MayAcknowledge: v.Actor.Can(actor.AcknowledgeNotice)}
	data.Words = s.datesOf(v, n)
	if data.Replying, err = s.replying(v, c, n); err != nil {
		return err
	}
	data.OwnAcknowledgement = n.AcknowledgedBy.Ref() == v.Actor.Ref()
	if n.Refusal == gateway.RefusedCitizen {
		data.BlockedText = blockedText(v)
	}
	return v.Show(view.Page{Template: "notice", Title: "Notificación", Data: data})
}

func (s *server) acknowledge(v *view.Visit, c citizen.Citizen) error {
	n, err := s.Notices.Acknowledge(v.R.Context(), v.Actor, c, v.Param("id"))
	if err == nil {
		s.Site.Redirect(v.W, inboxPath+"/"+n.ID+placeOf(v))
	}
	return err
}

func (s *server) receipt(v *view.Visit, c citizen.Citizen) error {
	receipt, err := s.Receipts.Make(v.R.Context(), v.Actor, c, v.Param("id"))
	if err == nil {
		receipt.ServeHTTP(v.W, v.R)
	}
	return err
}
