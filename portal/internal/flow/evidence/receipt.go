// Package evidence makes a notice's receipt (constancia): a PDF, in Spanish, of
// what the ledger says about it.
package evidence

import (
	"context"
	"fmt"
	"mime"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/store"
)

// Config is what receipts are made from.
type Config struct {
	DB       *store.DB
	Ledger   *ledger.Ledger
	Notices  *notice.Service
	PDFs     *pdf.Service
	Citizens *citizen.Service
	// Name is the municipality's.
	Name func(context.Context) string
	Zone *time.Location
}

// Service makes receipts.
type Service struct{ cfg Config }

// New returns the service.
func New(cfg Config) *Service { return &Service{cfg: cfg} }

// Make returns the receipt of a citizen's notice as it stands now. It opens
// nothing. Someone else's notice is fault.ErrNotFound.
func (s *Service) Make(ctx context.Context, by actor.Actor, c citizen.Citizen, noticeID string) (Receipt, error) {
	if err := by.MayFor(actor.ViewNoticeReceipt, c.ID); err != nil {
		return Receipt{}, err
	}
	n, err := s.cfg.Notices.Lookup(ctx, c, noticeID)
	if err != nil {
		return Receipt{}, err
	}
	return s.issue(ctx, by, n)
}

// MakeAny is Make for staff, who may have the receipt of anyone's notice.
func (s *Service) MakeAny(ctx context.Context, by actor.Actor, noticeID string) (Receipt, error) {
	if err := by.May(actor.ViewNoticeReceipt); err != nil {
		return Receipt{}, err
	}
	n, err := s.cfg.Notices.LookupAny(ctx, noticeID)
	if err != nil {
		return Receipt{}, err
	}
	return s.issue(ctx, by.AsOnlooker(), n)
}

func (s *Service) issue(ctx context.Context, by actor.Actor, n notice.Notice) (_ Receipt, err error) {
	if err := audit.Look(ctx, s.cfg.DB, by, n.Act(actor.ViewNoticeReceipt)); err != nil {
		return Receipt{}, err
	}
	f := facts{municipality: s.cfg.Name(ctx), notice: n, zone: s.cfg.Zone}
	// Of a person's identities, the receipt names the one that GDI notified.
	if f.citizen, err = s.cfg.Citizens.Find(ctx, n.CitizenID); err != nil {
		return Receipt{}, err
	}
	if f.pdfSHA256, err = s.cfg.PDFs.SHA256(ctx, n.Document.ID); err != nil {
		return Receipt{}, err
	}
	if f.events, err = s.cfg.Ledger.OfNotice(ctx, n.ID); err != nil {
		return Receipt{}, err
	}
	f.issuedAt = s.cfg.DB.Now()
	content, err := f.render()
	if err != nil {
		return Receipt{}, fmt.Errorf("make the receipt of notice %s: %w", n.ID, err)
	}
	name := n.ID
	if n.Document.OfficialNumber != nil {
		name = *n.Document.OfficialNumber
	}
	name = unfitForFileName.ReplaceAllString(name, "_")
	return Receipt{name: "constancia-" + name[:min(len(name), maxFileName)] + ".pdf", content: content}, nil
}

const maxFileName = 100

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// Receipt is a finished PDF.
type Receipt struct {
	name    string
	content []byte
}

// ServeHTTP sends the PDF whole. It offers no ranges: each request makes a
// receipt of its own, and pieces of two would not fit together.
func (r Receipt) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	h := w.Header()
	h.Set("Content-Type", "application/pdf")
	h.Set("Content-Disposition", mime.FormatMediaType("inline", map[string]string{"filename": r.name}))
	h.Set("Content-Length", strconv.Itoa(len(r.content)))
	h.Set("Cache-Control", "no-store")
	_, _ = w.Write(r.content) // fails only if the caller has left
}
