package web

import (
	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/web/view"
)

type inbox struct {
	view.List[notice.Notice]
	Unread int
}

func (s *server) inbox(v *view.Visit, c citizen.Citizen) error {
	list, unread, err := s.Notices.Inbox(v.R.Context(), c, v.PageRequest())
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "inbox", Title: "Notificaciones", Data: inbox{view.Paged(v, list), unread}})
}

// Titles name no document: they stay in the history of a shared browser.
func (s *server) notice(v *view.Visit, c citizen.Citizen) error {
	n, err := s.Notices.Get(v.R.Context(), c, v.Param("id"))
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "notice", Title: "Notificación", Data: n})
}

func (s *server) acknowledge(v *view.Visit, c citizen.Citizen) error {
	n, err := s.Notices.Acknowledge(v.R.Context(), c, v.Param("id"))
	if err == nil {
		s.Site.Redirect(v.W, inboxPath+"/"+n.ID)
	}
	return err
}

func (s *server) receipt(v *view.Visit, c citizen.Citizen) error {
	receipt, err := s.Receipts.Make(v.R.Context(), c, v.Param("id"))
	if err == nil {
		receipt.ServeHTTP(v.W, v.R)
	}
	return err
}
