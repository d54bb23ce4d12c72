// Package download turns a citizen's request for a PDF, by any of its routes,
// into the PDF, and records that a notice was opened or is withheld.
package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
	"github.com/gdi-portal/gdi-portal/store"
)

// timeLimit keeps the wait for GDI and its PDF host within ten seconds.
const timeLimit = 9500 * time.Millisecond

// Config is what the service works with.
type Config struct {
	// PortalURL is where the public reaches the portal, with no final slash.
	PortalURL string
	// Secret, which all replicas share, signs links.
	Secret string

	Citizens *citizen.Service
	Notices  *notice.Service
	Filings  *filing.Service
	PDFs     *pdf.Service
	Tokens   *token.Service
	Mandates *mandate.Service
}

// Service serves PDFs.
type Service struct {
	db  *store.DB
	log *slog.Logger
	cfg Config
	key [sha256.Size]byte
}

// New returns the service, and has notices follow what GDI says of their documents.
func New(db *store.DB, log *slog.Logger, cfg Config) *Service {
	cfg.PDFs.Watch(cfg.Notices.Revise)
	return &Service{db: db, log: log, cfg: cfg, key: sha256.Sum256([]byte("pdf-link\n" + cfg.Secret))}
}

// Target is a PDF that a citizen asks for: that of a notice, of a document in
// one of their cases or, with a DocumentID alone, of one that they signed.
type Target struct {
	// Citizen is any of the ways to name one.
	Citizen    string `json:"c"`
	NoticeID   string `json:"n,omitempty"`
	CaseID     string `json:"e,omitempty"`
	DocumentID string `json:"d,omitempty"`
}

// Locate returns what answers a GET or a HEAD for the target, which must then be
// served: a redirect to GDI's link if there is one. Its errors are those of
// [pdf.Service.Locate], and what is not the citizen's is fault.ErrNotFound.
func (s *Service) Locate(ctx context.Context, by actor.Actor, t Target, method string) (pdf.PDF, error) {
	return s.open(ctx, by, t, method, s.cfg.PDFs.Locate)
}

// Fetch is Locate for a browser, which always gets the PDF's bytes: it could
// make nothing of a link that has expired or whose host is down.
func (s *Service) Fetch(ctx context.Context, by actor.Actor, t Target, method string) (pdf.PDF, error) {
	return s.open(ctx, by, t, method, s.cfg.PDFs.Fetch)
}

func (s *Service) open(ctx context.Context, by actor.Actor, t Target, method string, get func(context.Context, pdf.Ref) (pdf.PDF, error)) (pdf.PDF, error) {
	asking, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	ref, n, err := s.resolve(asking, by, t)
	if err != nil {
		return nil, err
	}
	p, err := get(asking, ref)
	if err != nil {
		return nil, err
	}
	if err := s.record(ctx, by, ref, n, method); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// record writes down that by is about to be given a PDF. Nothing is sent if it
// fails: a legal date can rest on the opening.
func (s *Service) record(ctx context.Context, by actor.Actor, ref pdf.Ref, n *notice.Notice, method string) error {
	look := audit.Act{Action: actor.ViewPDF, CitizenID: ref.CitizenID, Target: ref.DocumentID}
	if err := audit.Look(ctx, s.db, by, look); err != nil || n == nil || method == http.MethodHead {
		return err
	}
	if err := s.cfg.Notices.MarkOpened(ctx, by, *n); err != nil {
		return fmt.Errorf("record that notice %s was opened: %w", n.ID, err)
	}
	return nil
}

// TownCopy returns the bytes of anyone's notice for staff, even if GDI no longer
// shares it with the citizen. It opens nothing.
func (s *Service) TownCopy(ctx context.Context, by actor.Actor, noticeID string) (pdf.PDF, error) {
	if err := by.May(actor.ViewTownCopy); err != nil {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	n, err := s.cfg.Notices.LookupAny(asking, noticeID)
	if err != nil {
		return nil, err
	}
	p, err := s.cfg.PDFs.TownCopy(asking, refOf(n))
	if err != nil {
		return nil, err
	}
	if err := audit.Look(ctx, s.db, by.AsOnlooker(), n.Act(actor.ViewTownCopy)); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Recheck is a background pass that asks GDI about one withheld notice whose
// turn has come, since no callback tells that a document is shared again.
func (s *Service) Recheck(ctx context.Context) (more bool, err error) {
	n, err := s.cfg.Notices.ClaimRecheck(ctx)
	if errors.Is(err, fault.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	err = s.cfg.PDFs.Recheck(ctx, refOf(n))
	if gateway.Denied(err) {
		return true, s.cfg.Notices.PostponeRecheck(ctx, n)
	}
	if err != nil {
		s.log.DebugContext(ctx, "could not ask about a withheld notice; it will be tried again", "notification_id", n.ID, "error", err)
	}
	return err == nil, nil
}

// resolve works out what to ask GDI for, and the notice, if any, that it is the document of.
func (s *Service) resolve(ctx context.Context, by actor.Actor, t Target) (ref pdf.Ref, n *notice.Notice, err error) {
	c, err := s.cfg.Citizens.Find(ctx, t.Citizen)
	if err != nil {
		return ref, nil, err
	}
	if err := by.MayFor(actor.ViewPDF, c.ID); err != nil {
		return ref, nil, err
	}
	ref = pdf.Ref{CaseID: gdiid.Clean(t.CaseID), DocumentID: gdiid.Clean(t.DocumentID)}
	var found notice.Notice
	switch {
	case t.NoticeID != "":
		if found, err = s.cfg.Notices.Lookup(ctx, c, t.NoticeID); err != nil {
			return ref, nil, err
		}
	case t.CaseID != "":
		found, err = s.cfg.Notices.OfDocument(ctx, c, ref.CaseID, ref.DocumentID)
	default:
		var f filing.Filing
		if f, err = s.cfg.Filings.OfDocument(ctx, c, ref.DocumentID); err == nil {
			ref, err = s.refOfFiling(ctx, f, ref.DocumentID)
			return ref, nil, err
		}
	}
	if errors.Is(err, fault.ErrNotFound) {
		// The portal knows nothing of it, so GDI alone judges.
		c, err = s.cfg.Citizens.Identify(ctx, c)
		ref.CitizenID, ref.GDICitizen = c.ID, c.GDIRef()
		return ref, nil, err
	} else if err != nil {
		return ref, nil, err
	}
	return refOf(found), &found, nil
}

func refOf(n notice.Notice) pdf.Ref {
	ref := pdf.Ref{
		CitizenID: n.CitizenID, GDICitizen: *n.Citizen.ID,
		CaseID: n.Case.ID, DocumentID: n.Document.ID, GrantedAt: n.AvailableAt, Refusal: n.Refusal,
	}
	if n.Document.OfficialNumber != nil {
		ref.OfficialNumber = *n.Document.OfficialNumber
	}
	return ref
}

func (s *Service) refOfFiling(ctx context.Context, f filing.Filing, documentID string) (pdf.Ref, error) {
	c, err := s.cfg.Citizens.Find(ctx, f.CitizenID)
	return pdf.Ref{CitizenID: f.CitizenID, GDICitizen: c.GDIRef(), DocumentID: documentID, GrantedAt: f.CreatedAt}, err
}
