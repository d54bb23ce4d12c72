package calendar

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// Service keeps a town's rules and calendar.
type Service struct {
	db     *store.DB
	ledger *ledger.Ledger
	zone   *time.Location
	cached atomic.Pointer[versionedLaw]
}

type versionedLaw struct {
	Law
	version int64
}

// New returns the service of a town whose days are those of zone.
func New(db *store.DB, ledger *ledger.Ledger, zone *time.Location) *Service {
	return &Service{db: db, ledger: ledger, zone: zone}
}

// Today is the town's date by the portal's clock.
func (s *Service) Today() Date { return DateOf(s.db.Now(), s.zone) }

// Law returns the rules and the calendar as they stand, at the cost of one small
// query. It takes no actor, since they are public. Callers share it, and must
// not change it.
func (s *Service) Law(ctx context.Context) (Law, error) {
	// Read first, so that a change made meanwhile leaves the copy marked as old.
	version, err := selectVersion(ctx, s.db)
	if err != nil {
		return Law{}, err
	}
	if cached := s.cached.Load(); cached != nil && cached.version == version {
		return cached.Law, nil
	}
	law, err := s.selectLaw(ctx, s.db)
	if err == nil {
		s.cached.Store(&versionedLaw{law, version})
	}
	return law, err
}

// View is Law for the legal office.
func (s *Service) View(ctx context.Context, by actor.Actor) (Law, error) {
	if err := by.May(actor.ViewLaw); err != nil {
		return Law{}, err
	}
	return s.Law(ctx)
}

// A change is one entry of both the audit log and the ledger.
type change struct {
	target    string
	eventType string
	data      ledger.Data
}

// amend runs edit on the law as it stands, with nobody else amending it, and
// records the changes that edit says it made.
func (s *Service) amend(ctx context.Context, by actor.Actor, action actor.Action, edit func(*store.Tx, Law) ([]change, error)) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := nextVersion(ctx, tx); err != nil {
			return err
		}
		law, err := s.selectLaw(ctx, tx)
		if err != nil {
			return err
		}
		changes, err := edit(tx, law)
		if err != nil {
			return err
		}
		for _, c := range changes {
			if err := audit.Change(ctx, tx, by, audit.Act{Action: action, Target: c.target}); err != nil {
				return err
			}
			s.ledger.Append(ctx, tx, ledger.Event{Type: c.eventType, Data: c.data.By(by)})
		}
		return nil
	})
}

// EventsBehind returns the ledger's events that a notice's dates rest on, oldest
// first: its rule's, and the calendar's from its day of availability to its last date.
func (s *Service) EventsBehind(ctx context.Context, availableAt time.Time, dates Dates) (behind []ledger.Event, err error) {
	if dates.Rule == nil {
		return nil, nil
	}
	first := DateOf(availableAt, s.zone)
	last := first - 1
	if dates.Due != nil {
		last = dates.Due.Date
	} else if dates.Legal != nil {
		last = dates.Legal.Date
	}
	events, err := s.ledger.OfLaw(ctx)
	for _, e := range events {
		d := e.Data
		aboutItsDays := first.String() <= d.Date && d.Date <= last.String() || first.String()[:4] <= d.Year && d.Year <= last.String()[:4]
		if d.RuleID == dates.Rule.ID || e.Type == ledger.CalendarChanged && dates.Legal != nil && aboutItsDays {
			behind = append(behind, e)
		}
	}
	return behind, err
}
