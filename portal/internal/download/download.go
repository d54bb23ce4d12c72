// Package download turns a citizen's request for a PDF, by any of its routes,
// into the PDF, and records that a notice was opened.
package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/pdf"
	"github.com/gdi-portal/gdi-portal/store"
)

// timeLimit keeps every answer within ten seconds.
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
}

// Service serves PDFs.
type Service struct {
	db  *store.DB
	log *slog.Logger
	cfg Config
	key [sha256.Size]byte
}

// New returns the service.
func New(db *store.DB, log *slog.Logger, cfg Config) *Service {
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
	// Staff is set when it is not the citizen who will see it.
	Staff bool `json:"s,omitempty"`
}

// Open returns what answers a GET or a HEAD for the target, which must then be
// served. What is not the citizen's is fault.ErrNotFound, and what cannot be had
// now a 503 fault.
func (s *Service) Open(ctx context.Context, t Target, method string) (pdf.PDF, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	ref, n, err := s.resolve(ctx, t)
	if err != nil {
		return pdf.PDF{}, err
	}
	p, err := s.cfg.PDFs.Get(ctx, ref)
	if err == nil && n != nil && !t.Staff && method != http.MethodHead {
		// An opening is a hint, and not worth refusing the PDF over.
		if err := s.cfg.Notices.MarkOpened(ctx, *n); err != nil {
			s.log.ErrorContext(ctx, "could not record that a notice was opened", "notification_id", n.ID, "error", err)
		}
	}
	return p, err
}

// resolve works out what to ask GDI for, and the notice, if any, that it is the document of.
func (s *Service) resolve(ctx context.Context, t Target) (ref pdf.Ref, n *notice.Notice, err error) {
	c, err := s.cfg.Citizens.Find(ctx, t.Citizen)
	if err != nil {
		return ref, nil, err
	}
	ref = pdf.Ref{CaseID: gateway.ID(t.CaseID), DocumentID: gateway.ID(t.DocumentID)}
	var found notice.Notice
	switch {
	case t.NoticeID != "":
		if found, err = s.cfg.Notices.Get(ctx, c, t.NoticeID); err != nil {
			return ref, nil, err
		}
	case t.CaseID != "":
		found, err = s.cfg.Notices.OfDocument(ctx, c, ref.CaseID, ref.DocumentID)
	default:
		var f filing.Filing
		if f, err = s.cfg.Filings.OfDocument(ctx, c, ref.DocumentID); err == nil {
			ref.GrantedAt = f.CreatedAt
			c, err = s.cfg.Citizens.Find(ctx, f.CitizenID)
			ref.CitizenID, ref.GDICitizen = f.CitizenID, c.GDIRef()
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
	ref = pdf.Ref{
		CitizenID: found.CitizenID, GDICitizen: *found.Citizen.ID,
		CaseID: found.Case.ID, DocumentID: found.Document.ID, GrantedAt: found.AvailableAt,
	}
	if found.Document.OfficialNumber != nil {
		ref.OfficialNumber = *found.Document.OfficialNumber
	}
	return ref, &found, nil
}
