package pages

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
)

const mandatesPath = "/cuenta/representantes"

// The parameters that name the mandate just granted or ended.
const (
	grantedParam = "otorgada"
	endedParam   = "terminada"
)

func (s *server) mandateRoutes(router chi.Router) {
	view.Get(router, mandatesPath, s.own(s.mandates))
	router.Post(mandatesPath, s.own(s.grantMandate))
	router.Post(mandatesPath+"/{id}/revocar", s.own(s.revokeMandate))
	router.Post(mandatesPath+"/{id}/renunciar", s.own(s.resignMandate))
	// Where signing in again leads, after a press of one of those two buttons.
	view.Get(router, mandatesPath+"/{id}", s.own(func(v *view.Visit, _ citizen.Citizen) error {
		s.Site.Redirect(v.W, mandatesPath)
		return nil
	}))

	view.Get(router, clientsPath, s.own(s.clients))
	router.Post(clientsPath+"/elegir", s.signedIn(s.chooseClient))
	view.Get(router, clientsPath+"/novedades", s.own(s.clientNews))
}

type powerWord struct {
	Power  actor.Power
	allows actor.Action
	// Short completes "puede", and Long is for the person who grants it.
	Short, Long string
}

var powerWords = []powerWord{
	{actor.PowerRead, actor.ListNotices, "ver y descargar", "Ver y descargar tus notificaciones, expedientes y trámites"},
	{actor.PowerAcknowledge, actor.AcknowledgeNotice, "acusar recibo", "Acusar recibo en tu nombre"},
	{actor.PowerFile, actor.CreateFiling, "presentar trámites", "Presentar trámites en tu nombre"},
}

// wordsFor returns the words of some powers, and of reading, which each implies.
func wordsFor(powers []actor.Power) []powerWord {
	return slices.DeleteFunc(slices.Clone(powerWords), func(w powerWord) bool {
		return w.Power != actor.PowerRead && !slices.Contains(powers, w.Power)
	})
}

// mandateRow is a mandate, as one of its sides sees the other.
type mandateRow struct {
	mandate.Mandate
	// Name is what to call the other side. CountryID is empty if that is it.
	Name, CountryID string
	Can             []powerWord
	Until           *time.Time
}

func mandateRowOf(m mandate.Mandate, other mandate.Party) mandateRow {
	row := mandateRow{Mandate: m, Name: other.FullName, CountryID: citizen.Labelled(other.CountryID), Can: wordsFor(m.Powers), Until: lastMoment(m.ExpiresAt)}
	if row.Name == "" {
		row.Name, row.CountryID = cmp.Or(row.CountryID, "Persona sin nombre informado"), ""
	}
	return row
}

// lastMoment lets a mandate that expires at midnight be shown with its last day.
func lastMoment(expiresAt *time.Time) *time.Time {
	if expiresAt == nil {
		return nil
	}
	return new(expiresAt.Add(-time.Millisecond))
}

type mandatesPage struct {
	Granted []mandateRow
	Held    view.List[mandateRow]
	Form    mandateForm
	// JustGranted and JustEnded are set only while they are true.
	JustGranted *mandateRow
	JustEnded   bool
}

func (s *server) mandates(v *view.Visit, c citizen.Citizen) error {
	return s.showMandates(v, c, mandateForm{For: c.ID})
}

func (s *server) showMandates(v *view.Visit, c citizen.Citizen, form mandateForm) error {
	data := mandatesPage{Form: form, JustEnded: v.Query(endedParam) != ""}
	// All that were granted are shown, so that none can go unseen.
	for next := new(""); next != nil; {
		granted, err := s.Mandates.GrantedBy(v.R.Context(), v.Actor, c, page.Request{Cursor: *next})
		if err != nil {
			return err
		}
		for _, m := range granted.Items {
			row := mandateRowOf(m, m.Representative)
			data.Granted = append(data.Granted, row)
			data.JustEnded = data.JustEnded && m.ID != v.Query(endedParam)
			if m.ID == v.Query(grantedParam) {
				data.JustGranted = &row
			}
		}
		next = granted.NextCursor
	}
	held, err := s.Mandates.HeldBy(v.R.Context(), v.Actor, c, v.PageRequest())
	if err != nil {
		return err
	}
	rows := page.List[mandateRow]{NextCursor: held.NextCursor}
	for _, m := range held.Items {
		rows.Items = append(rows.Items, mandateRowOf(m, m.Subject))
	}
	data.Held = view.Paged(v, rows)
	return v.Show(view.Page{Template: "mandates", Title: "Representantes", Status: form.Status, Data: data})
}

func (s *server) revokeMandate(v *view.Visit, c citizen.Citizen) error {
	return s.afterEnding(v, s.Mandates.Revoke(v.R.Context(), v.Actor, c, v.Param("id")))
}

func (s *server) resignMandate(v *view.Visit, c citizen.Citizen) error {
	return s.afterEnding(v, s.Mandates.Resign(v.R.Context(), v.Actor, c, v.Param("id")))
}

func (s *server) afterEnding(v *view.Visit, err error) error {
	if err == nil {
		s.Site.Redirect(v.W, mandatesPath+"?"+endedParam+"="+url.QueryEscape(v.Param("id")))
	}
	return err
}
