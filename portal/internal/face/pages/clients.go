package pages

import (
	"errors"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
)

const clientsPath = "/representados"

type clientsPage struct {
	Self    citizen.Citizen
	Clients []clientChoice
}

type clientChoice struct {
	citizen.Citizen
	Can []string
}

func (s *server) clients(v *view.Visit, c citizen.Citizen) error {
	clients, err := s.Mandates.Clients(v.R.Context(), v.Actor, c)
	if err != nil {
		return err
	}
	spanish := collate.New(language.Spanish)
	slices.SortStableFunc(clients, func(a, b mandate.Client) int { return spanish.CompareString(a.FullName, b.FullName) })
	data := clientsPage{Self: c}
	for _, client := range clients {
		choice := clientChoice{Citizen: client.Citizen}
		for _, p := range powerWords {
			if client.As.Can(p.allows) {
				choice.Can = append(choice.Can, p.Short)
			}
		}
		data.Clients = append(data.Clients, choice)
	}
	return v.Show(view.Page{Template: "clients", Title: "Representados", Data: data})
}

func (s *server) chooseClient(v *view.Visit, who session.Visitor) error {
	subject, _, err := s.subject(v, who, v.R.PostFormValue(forField))
	if errors.Is(err, fault.ErrNotFound) {
		return s.mandateEnded(v)
	} else if err != nil {
		return err
	}
	if err := s.actFor(v, who, subject.ID); err != nil {
		return err
	}
	s.Site.Redirect(v.W, inboxPath)
	return nil
}

func (s *server) clientNews(v *view.Visit, c citizen.Citizen) error {
	clients, err := s.Mandates.Clients(v.R.Context(), v.Actor, c)
	if err != nil {
		return err
	}
	list, err := s.Notices.UnreadOfClients(v.R.Context(), clients, v.PageRequest())
	if err != nil {
		return err
	}
	return v.Show(view.Page{Template: "client-news", Title: "Novedades de tus representados", Data: view.Paged(v, list)})
}
