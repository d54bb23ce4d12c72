// Package notice keeps the documents that GDI notified to citizens: one notice
// for each citizen, case and document, with when it became available, and when
// and by whom it was first opened, acknowledged and handed over.
package notice

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Service reads and records notices.
type Service struct {
	db       *store.DB
	ledger   *ledger.Ledger
	citizens *citizen.Service
	calendar *calendar.Service
	listing  chan struct{} // a token for each List under way
}

// maxListing is how many Lists run at a time. A filter that few notices pass can
// read the whole table, and must leave connections and cores for callbacks.
const maxListing = 2

// New returns the service.
func New(db *store.DB, ledger *ledger.Ledger, citizens *citizen.Service, calendar *calendar.Service) *Service {
	return &Service{db: db, ledger: ledger, citizens: citizens, calendar: calendar, listing: make(chan struct{}, maxListing)}
}

// Notice is one document notified to one citizen.
type Notice struct {
	ID string `db:"id"`
	// CitizenID is the portal's own ID of the identity that GDI notified.
	CitizenID string        `db:"citizen_id"`
	Citizen   citizen.Named `db:"-"`
	Case      Case          `db:"case"`
	Document  Document      `db:"document"`
	// AvailableAt is when GDI's callback was first stored.
	AvailableAt time.Time   `db:"available_at"`
	AlertStatus AlertStatus `db:"alert_status"`

	// OpenedAt is when the citizen or a representative was first given the PDF.
	OpenedAt       *time.Time `db:"opened_at"`
	OpenedBy       Author     `db:"opened_by"`
	AcknowledgedAt *time.Time `db:"acknowledged_at"`
	AcknowledgedBy Author     `db:"acknowledged_by"`
	HandedOverAt   *time.Time `db:"handed_over_at"`
	HandedOverBy   Author     `db:"handed_over_by"`
	HandOverNote   string     `db:"hand_over_note"`

	// WithheldAt is when the portal learnt that GDI no longer gives the document
	// to the citizen, and Refusal why.
	WithheldAt *time.Time      `db:"withheld_at"`
	Refusal    gateway.Refusal `db:"refusal"`

	// TermDays is a term set for this notice alone, or 0.
	TermDays int `db:"term_days"`
	// Dates are computed each time it is read, from Law as it then stands.
	Dates calendar.Dates `db:"-"`
	Law   calendar.Law   `db:"-"`

	// HasReplies spares most reads the query for Replies.
	HasReplies bool    `db:"has_replies"`
	Replies    []Reply `db:"-"`
}

// AlertStatus is how the e-mail that tells of a notice stands.
type AlertStatus string

// The values of AlertStatus.
const (
	AlertNone    AlertStatus = "none"
	AlertPending AlertStatus = "pending"
	AlertSent    AlertStatus = "sent"
	AlertFailed  AlertStatus = "failed"
)

// Case is the case (expediente) that a notice belongs to.
type Case struct {
	ID        string `db:"id"`
	Number    string `db:"number"`
	Reference string `db:"reference"`
}

// Document is what was notified.
type Document struct {
	ID             string  `db:"id"`
	OfficialNumber *string `db:"official_number"`
	Name           string  `db:"name"`
}

// Unread reports whether the citizen has neither opened nor acknowledged it,
// and can still open it.
func (n Notice) Unread() bool {
	return n.OpenedAt == nil && n.AcknowledgedAt == nil && n.WithheldAt == nil
}

func idOf(n Notice) string { return n.ID }

func (s *Service) page(ctx context.Context, p page.Request, w where) (page.List[Notice], error) {
	return page.Read(p, idOf, func(before string, limit int) ([]Notice, error) {
		return s.find(ctx, w.and("id < ?", before), limit)
	})
}

// Get returns a citizen's notice. Someone else's is fault.ErrNotFound.
func (s *Service) Get(ctx context.Context, by actor.Actor, c citizen.Citizen, id string) (Notice, error) {
	if err := by.MayFor(actor.ViewNotice, c.ID); err != nil {
		return Notice{}, err
	}
	n, err := s.Lookup(ctx, c, id)
	if err != nil {
		return Notice{}, err
	}
	return n, audit.Look(ctx, s.db, by, n.Act(actor.ViewNotice))
}

// GetAny returns anyone's notice, for staff.
func (s *Service) GetAny(ctx context.Context, by actor.Actor, id string) (Notice, error) {
	if err := by.May(actor.ViewNotice); err != nil {
		return Notice{}, err
	}
	n, err := s.LookupAny(ctx, id)
	if err != nil {
		return Notice{}, err
	}
	return n, audit.Look(ctx, s.db, by.AsOnlooker(), n.Act(actor.ViewNotice))
}

// Act describes an action on n for the audit log.
func (n Notice) Act(action actor.Action) audit.Act {
	return audit.Act{Action: action, CitizenID: n.CitizenID, Target: n.ID}
}

// Lookup is Get for other packages, which check and record their own act.
func (s *Service) Lookup(ctx context.Context, c citizen.Citizen, id string) (Notice, error) {
	return s.one(ctx, ownedBy(c).and(hasID, gdiid.Clean(id)))
}

// LookupAny is GetAny for other packages, which check and record their own act.
func (s *Service) LookupAny(ctx context.Context, id string) (Notice, error) {
	return s.one(ctx, where{}.and(hasID, gdiid.Clean(id)))
}

// OfDocument returns the notice, if there is one, that told a citizen of a
// document in a case. Like Lookup, it is for other packages.
func (s *Service) OfDocument(ctx context.Context, c citizen.Citizen, caseID, documentID string) (Notice, error) {
	return s.one(ctx, ownedBy(c).and("case_id = ?", gdiid.Clean(caseID)).and("document_id = ?", gdiid.Clean(documentID)))
}

// hasID also takes an ID that the notice had before a recovery, which links and codes still carry.
const hasID = `id = coalesce((SELECT id FROM former_ids WHERE former = ?), ?)`

func (s *Service) one(ctx context.Context, w where) (Notice, error) {
	found, err := s.find(ctx, w, 1)
	if err != nil {
		return Notice{}, err
	}
	if len(found) == 0 {
		return Notice{}, fault.ErrNotFound
	}
	return found[0], nil
}

func (n Notice) eventData() ledger.Data {
	data := ledger.Data{NoticeID: n.ID, CitizenID: n.CitizenID, CaseID: n.Case.ID, DocumentID: n.Document.ID}
	if n.Document.OfficialNumber != nil {
		data.OfficialNumber = *n.Document.OfficialNumber
	}
	return data
}
