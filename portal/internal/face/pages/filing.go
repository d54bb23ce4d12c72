package pages

import (
	"errors"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/view"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/datetext"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

type filingPage struct {
	filing.Filing
	// JustSent is set on arriving from Send, for as long as nothing has gone wrong.
	JustSent bool
	// Mailed is whether the visitor will be mailed the outcome.
	Mailed   bool
	MayFile  bool
	Answered *answered
	History  []happening
	// WholeUntil is nil once the content is gone.
	WholeUntil *time.Time
}

type happening struct {
	At   time.Time
	Text string
}

// The title names no filing: it stays in the history of a shared browser.
func (s *server) filing(v *view.Visit, c citizen.Citizen) error {
	f, err := s.Filings.Get(v.R.Context(), v.Actor, c, v.Param("id"))
	if err != nil {
		return err
	}
	if f.ParentID != "" {
		s.Site.Redirect(v.W, filingsPath+"/"+f.ParentID+"#adjuntos")
		return nil
	}
	data := filingPage{Filing: f, MayFile: v.Actor.Can(actor.CreateFiling)}
	data.JustSent = v.R.URL.Query().Has("enviado") && !progressOf(f).Troubled
	if data.Mailed, err = s.willBeMailed(v, f); err != nil {
		return err
	}
	if data.Answered, err = s.answeredBy(v, c, f); err != nil {
		return err
	}
	if data.History, err = s.historyOf(v, f); err != nil {
		return err
	}
	if until, err := s.Filings.ContentKeptUntil(v.R.Context(), f.ID); err == nil {
		data.WholeUntil = &until
	} else if !errors.Is(err, filing.ErrContentGone) {
		return err
	}
	return v.Show(view.Page{Template: "filing", Title: "Trámite", Data: data})
}

func (s *server) willBeMailed(v *view.Visit, f filing.Filing) (bool, error) {
	if !s.Contact.MailOn() || f.Procedure == "" || represented(v) && f.FiledBy != v.Actor.Ref() {
		return false, nil
	}
	visitor, err := s.Citizens.Find(v.R.Context(), v.Actor.ID)
	return visitor.Email != "", err
}

func (s *server) answeredBy(v *view.Visit, c citizen.Citizen, f filing.Filing) (*answered, error) {
	if f.InReplyTo == "" {
		return nil, nil
	}
	n, err := s.Notices.Lookup(v.R.Context(), c, f.InReplyTo)
	if errors.Is(err, fault.ErrNotFound) { // its citizen has turned out to be someone else
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	a := &answered{Notice: n}
	for _, reply := range n.Replies {
		if reply.ID == f.ID {
			a.Timeliness = view.Timeliness(reply)
		}
	}
	if n.Dates.Due != nil {
		a.Due = datetext.Day(n.Dates.Due.Date)
	}
	return a, nil
}

// happenings word the events that matter to a citizen: of a filing, and of one of its parts.
var happenings = map[string]struct{ whole, part string }{
	ledger.FilingSigned:         {"Quedó firmado.", "quedó firmado."},
	ledger.FilingRefused:        {"Fue rechazado.", "fue rechazado."},
	ledger.FilingResubmitted:    {"Lo enviamos de nuevo a la firma.", ""},
	ledger.FilingNeedsAttention: {"Pasó a revisión del municipio.", "pasó a revisión del municipio."},
	ledger.FilingResolved:       {"El municipio lo revisó.", "fue revisado por el municipio."},
	ledger.FilingProposed:       {"Pedimos que se sume al expediente.", ""},
}

// historyOf tells what has happened to a filing and its parts, oldest first.
func (s *server) historyOf(v *view.Visit, f filing.Filing) ([]happening, error) {
	history := []happening{{f.CreatedAt, "Lo recibimos."}}
	events, err := s.Ledger.OfFiling(v.R.Context(), f.ID)
	if err != nil {
		return nil, err
	}
	for _, e := range events {
		if text := happenings[e.Type].whole; text != "" {
			history = append(history, happening{e.OccurredAt, text})
		}
	}
	if f.Status != filing.Signed { // no part has been sent
		return history, nil
	}
	for _, part := range f.Parts {
		if events, err = s.Ledger.OfFiling(v.R.Context(), part.ID); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(f.Parts, func(old filing.Filing) bool { return old.ReplacedBy == part.ID }) {
			history = append(history, happening{part.CreatedAt, "Recibimos el reemplazo de «" + part.PartLabel + "»."})
		}
		for _, e := range events {
			if text := happenings[e.Type].part; text != "" {
				history = append(history, happening{e.OccurredAt, "El adjunto «" + part.PartLabel + "» " + text})
			}
		}
	}
	slices.SortStableFunc(history, func(a, b happening) int { return a.At.Compare(b.At) })
	return history, nil
}
