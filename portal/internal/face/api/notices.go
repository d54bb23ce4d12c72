package api

import (
	"context"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

type inbox struct {
	page.List[notification]
	Unread int `json:"unread" doc:"How many of all the citizen's are neither opened, acknowledged nor withheld."`
}

type inboxQuery struct {
	CitizenPath
	page.Request
	Text   string `query:"q" doc:"Words of the document's name, the case's reference or either's number, in any order, case or accents."`
	Unread bool   `query:"unread" doc:"Only those that unread counts."`
	CaseID string `query:"case_id"`
}

// NoticeFilter narrows the municipality's notices. It is exported as CitizenPath is.
type NoticeFilter struct {
	Since          string `query:"since" doc:"Available at or after this RFC 3339 time, or from this local day: 2026-11-03 or 03/11/2026."`
	Until          string `query:"until" doc:"Available before this RFC 3339 time, or up to the end of this local day."`
	Opened         string `query:"opened" doc:"true or false."`
	Acknowledged   string `query:"acknowledged" doc:"true or false."`
	HandedOver     string `query:"handed_over" doc:"true or false."`
	Withheld       string `query:"withheld" doc:"true or false."`
	CaseNumber     string `query:"case_number"`
	OfficialNumber string `query:"official_number"`
	Citizen        string `query:"citizen" doc:"Any of the ways to name one. 404 if the portal knows of none."`
	Order          string `query:"order" doc:"newest, the default, or oldest."`
}

type noticeQuery struct {
	page.Request
	NoticeFilter
}

func (s *Server) noticeRoutes(api group) {
	route(api, "list-citizen-notifications", "GET /citizens/{c}/notifications", "List a citizen's notices",
		func(ctx context.Context, in *inboxQuery) (inbox, error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return inbox{}, err
			}
			list, unread, err := s.Notices.Search(ctx, actorOf(ctx), c, notice.Query{Text: in.Text, Unread: in.Unread, CaseID: in.CaseID}, in.Request)
			return inbox{listOf(list, noticeOf), unread}, err
		})
	route(api, "get-notification", "GET /citizens/{c}/notifications/{id}", "Get a notice", s.oneNotice(s.Notices.Get))
	route(api, "acknowledge-notification", "POST /citizens/{c}/notifications/{id}/acknowledge",
		"Record that the citizen acknowledged a notice; only the first time counts", s.oneNotice(s.Notices.Acknowledge))
	route(api, "list-notifications", "GET /notifications", "List the whole municipality's notices", s.listNotices(noticeOf))
}

type noticeCall func(ctx context.Context, by actor.Actor, c citizen.Citizen, id string) (notice.Notice, error)

func (s *Server) oneNotice(call noticeCall) func(context.Context, *citizenItem) (notification, error) {
	return func(ctx context.Context, in *citizenItem) (notification, error) {
		c, err := s.Citizens.Find(ctx, in.C)
		if err != nil {
			return notification{}, err
		}
		n, err := call(ctx, actorOf(ctx), c, in.ID)
		return noticeOf(n), err
	}
}

func (s *Server) listNotices(reply func(notice.Notice) notification) func(context.Context, *noticeQuery) (page.List[notification], error) {
	return func(ctx context.Context, in *noticeQuery) (page.List[notification], error) {
		filter, err := s.noticeFilter(ctx, in.NoticeFilter)
		if err != nil {
			return page.List[notification]{}, err
		}
		list, err := s.Notices.List(ctx, actorOf(ctx), filter, in.Request)
		return listOf(list, reply), err
	}
}

func (s *Server) noticeFilter(ctx context.Context, q NoticeFilter) (f notice.Filter, err error) {
	f = notice.Filter{CaseNumber: q.CaseNumber, OfficialNumber: q.OfficialNumber}
	if f.Period, err = period.Parse(q.Since, q.Until, s.Zone); err != nil {
		return f, err
	}
	var bad []fault.Field
	flag := func(name, text string) *bool {
		if text = strings.ToLower(strings.TrimSpace(text)); text == "" {
			return nil
		}
		value, err := strconv.ParseBool(text)
		if err != nil {
			bad = append(bad, fault.Field{Name: name, Message: "must be true or false"})
		}
		return &value
	}
	f.Opened, f.Acknowledged = flag("opened", q.Opened), flag("acknowledged", q.Acknowledged)
	f.HandedOver, f.Withheld = flag("handed_over", q.HandedOver), flag("withheld", q.Withheld)
	switch strings.ToLower(strings.TrimSpace(q.Order)) {
	case "oldest":
		f.OldestFirst = true
	case "", "newest":
	default:
		bad = append(bad, fault.Field{Name: "order", Message: "must be newest or oldest"})
	}
	if bad != nil {
		return f, fault.Invalid(bad...)
	}
	if strings.TrimSpace(q.Citizen) != "" {
		if f.Citizen, err = s.Citizens.Find(ctx, q.Citizen); err == nil && f.Citizen.ID == "" {
			err = fault.ErrNotFound
		}
	}
	return f, err
}
