package console

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

type search struct {
	view.List[notice.Notice]
	Query   string
	Citizen citizen.Citizen
}

func (s *server) notices(v *view.Visit) error {
	query := v.Query("q")
	c, list, err := s.search(v.R.Context(), v.Actor, query, v.PageRequest())
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "notices", Title: "Notificaciones", Data: search{view.Paged(v, list, "q"), query, c}})
}

// search takes query for a citizen, else a case's number, else a document's.
// An empty one finds every notice.
func (s *server) search(ctx context.Context, by actor.Actor, query string, p page.Request) (c citizen.Citizen, list page.List[notice.Notice], err error) {
	if c, err = s.Citizens.Find(ctx, query); err != nil {
		return c, list, err
	}
	if c.ID != "" {
		list, _, err = s.Notices.Search(ctx, by, c, notice.Query{}, p)
	} else if list, err = s.Notices.List(ctx, by, notice.Filter{CaseNumber: query}, p); err == nil && len(list.Items) == 0 {
		list, err = s.Notices.List(ctx, by, notice.Filter{OfficialNumber: query}, p)
	}
	return c, list, err
}

func (s *server) receipt(v *view.Visit) error {
	c, err := s.Citizens.Find(v.R.Context(), v.Param("citizen"))
	if err != nil {
		return err
	}
	receipt, err := s.Receipts.Make(v.R.Context(), v.Actor, c, v.Param("id"))
	if err == nil {
		receipt.ServeHTTP(v.W, v.R)
	}
	return err
}
