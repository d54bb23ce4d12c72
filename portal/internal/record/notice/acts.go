package notice

import (
	"context"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// MaxNote is the most characters in the note of a hand-over, or the reason for a term.
const MaxNote = 500

// Author is whoever did something to a notice, as they were named at the time.
// It is zero if nobody has, or if a release that kept no authors recorded it.
type Author struct {
	Kind actor.Kind
	ID   string
	Name string
	// Via is what vouched for a person, as in [actor.Actor].
	Via string
}

// Ref names a.
func (a Author) Ref() actor.Ref { return actor.Ref{Kind: a.Kind, ID: a.ID} }

// milestone is something that happens to a notice once.
type milestone struct {
	// column starts the names of the columns for its time and its author.
	column    string
	eventType string
}

var (
	opened       = milestone{"opened", ledger.NoticeOpened}
	acknowledged = milestone{"acknowledged", ledger.NoticeAcknowledged}
	handedOver   = milestone{"handed_over", ledger.NoticeHandedOver}
)

// reach records a milestone and its event, and reports whether this is the first time.
func (s *Service) reach(ctx context.Context, tx *store.Tx, by actor.Actor, n Notice, m milestone) (first bool, err error) {
	if first, err = setOnce(ctx, tx, by, n.ID, m.column); first {
		s.ledger.Append(ctx, tx, ledger.Event{Type: m.eventType, Data: n.eventData().By(by)})
	}
	return first, err
}

// MarkOpened records that by is being given the PDF. Only the first time counts,
// and an onlooker never does. The caller records the look.
func (s *Service) MarkOpened(ctx context.Context, by actor.Actor, n Notice) error {
	if err := by.MayFor(actor.ViewPDF, n.CitizenID); err != nil || by.Onlooker() || n.OpenedAt != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		_, err := s.reach(ctx, tx, by, n, opened)
		return err
	})
}

// Acknowledge records that by acknowledged receipt for the citizen. Only the
// first time counts.
func (s *Service) Acknowledge(ctx context.Context, by actor.Actor, c citizen.Citizen, id string) (Notice, error) {
	if err := by.MayFor(actor.AcknowledgeNotice, c.ID); err != nil {
		return Notice{}, err
	}
	n, err := s.Lookup(ctx, c, id)
	if err != nil || n.AcknowledgedAt != nil {
		return n, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if first, err := s.reach(ctx, tx, by, n, acknowledged); err != nil || !first {
			return err
		}
		return audit.Change(ctx, tx, by, n.Act(actor.AcknowledgeNotice))
	})
	if err != nil {
		return Notice{}, err
	}
	return s.Lookup(ctx, c, id)
}

// HandOver records that a notice was given on paper, in person. Only the first
// time counts: first is false for a later one, whose note is not kept.
func (s *Service) HandOver(ctx context.Context, by actor.Actor, id, note string) (n Notice, first bool, err error) {
	if err := by.May(actor.HandOverNotice); err != nil {
		return Notice{}, false, err
	}
	if n, err = s.LookupAny(ctx, id); err != nil {
		return Notice{}, false, err
	}
	note = strings.Join(strings.Fields(store.Text(note)), " ")
	if utf8.RuneCountInString(note) > MaxNote {
		return Notice{}, false, fault.InvalidField("note", "must have at most "+strconv.Itoa(MaxNote)+" characters")
	}
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if first, err = s.reach(ctx, tx, by, n, handedOver); err != nil || !first {
			return err
		}
		if err := setHandOverNote(ctx, tx, n.ID, note); err != nil {
			return err
		}
		act := n.Act(actor.HandOverNotice)
		act.Reason = note
		return audit.Change(ctx, tx, by, act)
	})
	if err != nil {
		return Notice{}, false, err
	}
	n, err = s.LookupAny(ctx, id)
	return n, first, err
}
