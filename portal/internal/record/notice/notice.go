// Package notice keeps the documents that GDI notified to citizens: one notice
// for each citizen, case and document, with when it became available, was first
// opened and was acknowledged.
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
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// Service reads and records notices.
type Service struct {
	db       *store.DB
	ledger   *ledger.Ledger
	citizens *citizen.Service
	listing  chan struct{} // a token for each List under way
}

// maxListing is how many Lists run at a time. A filter that few notices pass can
// read the whole table, and must leave connections and cores for callbacks.
const maxListing = 2

// New returns the service.
func New(db *store.DB, ledger *ledger.Ledger, citizens *citizen.Service) *Service {
	return &Service{db: db, ledger: ledger, citizens: citizens, listing: make(chan struct{}, maxListing)}
}

// Notice is one document notified to one citizen.
type Notice struct {
	ID string `db:"id" json:"id"`
	// CitizenID is the portal's own ID of the identity that GDI notified.
	CitizenID      string           `db:"citizen_id" json:"-"`
	Citizen        citizen.Identity `db:"-" json:"citizen"`
	Case           Case             `db:"case" json:"case"`
	Document       Document         `db:"document" json:"document"`
	AvailableAt    time.Time        `db:"available_at" json:"available_at" doc:"When GDI's callback was first stored. It is not the legal date of notification."`
	OpenedAt       *time.Time       `db:"opened_at" json:"opened_at" doc:"When the citizen was first given the PDF, or the API's link to it. It is not proof of reading."`
	AcknowledgedAt *time.Time       `db:"acknowledged_at" json:"acknowledged_at"`
	WithheldAt     *time.Time       `db:"withheld_at" json:"withheld_at" doc:"When the portal learnt that GDI no longer gives the document to the citizen; null once it does again."`
	// Refusal is why it is withheld.
	Refusal     gateway.Refusal `db:"refusal" json:"-"`
	AlertStatus string          `db:"alert_status" json:"alert_status" doc:"The e-mail that told of it: none, pending, sent or failed."`
}

// Case is the case (expediente) that a notice belongs to.
type Case struct {
	ID        string `db:"id" json:"id"`
	Number    string `db:"number" json:"number"`
	Reference string `db:"reference" json:"reference"`
}

// Document is what was notified.
type Document struct {
	ID             string  `db:"id" json:"id"`
	OfficialNumber *string `db:"official_number" json:"official_number"`
	Name           string  `db:"name" json:"name"`
}

// Unread reports whether the citizen has neither opened nor acknowledged it,
// and can still open it.
func (n Notice) Unread() bool {
	return n.OpenedAt == nil && n.AcknowledgedAt == nil && n.WithheldAt == nil
}

// Filter narrows the municipality's list. Zero fields let everything through.
type Filter struct {
	Since          time.Time
	Opened         *bool
	CaseNumber     string
	OfficialNumber string
}

// List returns a page of the whole municipality's notices.
func (s *Service) List(ctx context.Context, by actor.Actor, f Filter, p page.Request) (page.List[Notice], error) {
	if err := audit.Search(ctx, s.db, by, actor.SearchNotices, f.CaseNumber+f.OfficialNumber); err != nil {
		return page.List[Notice]{}, err
	}
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return page.List[Notice]{}, ctx.Err()
	}
	return s.page(ctx, p, matching(f))
}

func (s *Service) page(ctx context.Context, p page.Request, w where) (page.List[Notice], error) {
	return page.Read(p, func(n Notice) string { return n.ID }, func(before string, limit int) ([]Notice, error) {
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

// Act describes an action on n for the audit log.
func (n Notice) Act(action actor.Action) audit.Act {
	return audit.Act{Action: action, CitizenID: n.CitizenID, Target: n.ID}
}

// Lookup is Get for other packages, which check and record their own act.
func (s *Service) Lookup(ctx context.Context, c citizen.Citizen, id string) (Notice, error) {
	return s.one(ctx, ownedBy(c).and("id = ?", gdiid.Clean(id)))
}

// OfDocument returns the notice, if there is one, that told a citizen of a
// document in a case. Like Lookup, it is for other packages.
func (s *Service) OfDocument(ctx context.Context, c citizen.Citizen, caseID, documentID string) (Notice, error) {
	return s.one(ctx, ownedBy(c).and("case_id = ?", gdiid.Clean(caseID)).and("document_id = ?", gdiid.Clean(documentID)))
}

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

// Acknowledge records that the citizen acknowledged receipt. Only the first time counts.
func (s *Service) Acknowledge(ctx context.Context, by actor.Actor, c citizen.Citizen, id string) (Notice, error) {
	if err := by.MayFor(actor.AcknowledgeNotice, c.ID); err != nil {
		return Notice{}, err
	}
	n, err := s.Lookup(ctx, c, id)
	if err != nil || n.AcknowledgedAt != nil {
		return n, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if first, err := setOnce(ctx, tx, n.ID, "acknowledged_at"); err != nil || !first {
			return err
		}
		s.ledger.Append(ctx, tx, ledger.Event{Type: ledger.NoticeAcknowledged, Data: n.eventData().By(by)})
		return audit.Change(ctx, tx, by, n.Act(actor.AcknowledgeNotice))
	})
	if err != nil {
		return Notice{}, err
	}
	return s.Lookup(ctx, c, id)
}

// MarkOpened records that by is being given the PDF. Only the first time counts,
// and an onlooker never does. The caller records the look.
func (s *Service) MarkOpened(ctx context.Context, by actor.Actor, n Notice) error {
	if err := by.MayFor(actor.ViewPDF, n.CitizenID); err != nil || by.Onlooker() || n.OpenedAt != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		first, err := setOnce(ctx, tx, n.ID, "opened_at")
		if first {
			s.ledger.Append(ctx, tx, ledger.Event{Type: ledger.NoticeOpened, Data: n.eventData().By(by)})
		}
		return err
	})
}

func (n Notice) eventData() ledger.Data {
	data := ledger.Data{NoticeID: n.ID, CitizenID: n.CitizenID, CaseID: n.Case.ID, DocumentID: n.Document.ID}
	if n.Document.OfficialNumber != nil {
		data.OfficialNumber = *n.Document.OfficialNumber
	}
	return data
}
