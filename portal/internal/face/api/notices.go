package api

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

type inbox struct {
	page.List[notice.Notice]
	Unread int `json:"unread" doc:"How many of all the citizen's are neither opened, acknowledged nor withheld."`
}

type inboxQuery struct {
	ViewedCitizen
	page.Request
	Text   string `query:"q" doc:"Words of the document's name, the case's reference or either's number, in any order, case or accents."`
	Unread bool   `query:"unread" doc:"Only those that unread counts."`
	CaseID string `query:"case_id"`
}

type noticeQuery struct {
	page.Request
	Since          string `query:"since" doc:"Available at or after this RFC 3339 time."`
	Opened         string `query:"opened" doc:"true or false."`
	CaseNumber     string `query:"case_number"`
	OfficialNumber string `query:"official_number"`
}

func (s *Server) noticeRoutes(api group) {
	route(api, "list-citizen-notifications", "GET /citizens/{c}/notifications", "List a citizen's notices",
		func(ctx context.Context, in *inboxQuery) (list inbox, err error) {
			by, c, err := in.parties(ctx, s)
			if err == nil {
				list.List, list.Unread, err = s.Notices.Search(ctx, by, c, notice.Query{Text: in.Text, Unread: in.Unread, CaseID: in.CaseID}, in.Request)
			}
			return list, err
		})
	route(api, "get-notification", "GET /citizens/{c}/notifications/{id}", "Get a notice",
		func(ctx context.Context, in *viewedItem) (notice.Notice, error) {
			by, c, err := in.parties(ctx, s)
			if err != nil {
				return notice.Notice{}, err
			}
			return s.Notices.Get(ctx, by, c, in.ID)
		})
	route(api, "acknowledge-notification", "POST /citizens/{c}/notifications/{id}/acknowledge",
		"Record that the citizen acknowledged a notice; only the first time counts",
		func(ctx context.Context, in *citizenItem) (notice.Notice, error) {
			c, err := s.Citizens.Find(ctx, in.C)
			if err != nil {
				return notice.Notice{}, err
			}
			return s.Notices.Acknowledge(ctx, actorOf(ctx), c, in.ID)
		})
	route(api, "list-notifications", "GET /notifications", "List the whole municipality's notices",
		func(ctx context.Context, in *noticeQuery) (page.List[notice.Notice], error) {
			filter, err := in.filter()
			if err != nil {
				return page.List[notice.Notice]{}, err
			}
			return s.Notices.List(ctx, actorOf(ctx), filter, in.Request)
		})
}

func (q *noticeQuery) filter() (f notice.Filter, err error) {
	f = notice.Filter{CaseNumber: q.CaseNumber, OfficialNumber: q.OfficialNumber}
	if since := strings.ToUpper(strings.TrimSpace(q.Since)); since != "" {
		// A "+" that was not escaped arrives as a space.
		if f.Since, err = time.Parse(time.RFC3339, strings.ReplaceAll(since, " ", "+")); err != nil {
			return f, fault.InvalidField("since", "must be a time with its zone, such as 2026-11-03T00:00:00-03:00")
		}
	}
	if text := strings.TrimSpace(q.Opened); text != "" {
		opened, err := strconv.ParseBool(text)
		if err != nil {
			return f, fault.InvalidField("opened", "must be true or false")
		}
		f.Opened = &opened
	}
	return f, nil
}
