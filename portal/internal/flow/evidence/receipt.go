package evidence

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"regexp"
	"strconv"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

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

func (s *Service) issue(ctx context.Context, by actor.Actor, n notice.Notice) (Receipt, error) {
	if err := audit.Look(ctx, s.db, by, n.Act(actor.ViewNoticeReceipt)); err != nil {
		return Receipt{}, err
	}
	f, err := s.noticeFacts(ctx, n)
	if err != nil {
		return Receipt{}, err
	}
	content, err := s.printNotice(ctx, f)
	return Receipt{fileName("constancia", cmp.Or(f.officialNumber, n.ID), "pdf"), content}, err
}

// FilingReceipt returns the receipt of a citizen's filing as it stands now. It asks GDI nothing.
func (s *Service) FilingReceipt(ctx context.Context, by actor.Actor, c citizen.Citizen, filingID string) (Receipt, error) {
	if err := by.MayFor(actor.ViewFilingReceipt, c.ID); err != nil {
		return Receipt{}, err
	}
	row, err := s.cfg.Filings.Find(ctx, c, filingID)
	if err != nil {
		return Receipt{}, err
	}
	if err := audit.Look(ctx, s.db, by, actOn(row, actor.ViewFilingReceipt)); err != nil {
		return Receipt{}, err
	}
	f, err := s.filingFacts(ctx, row)
	if err != nil {
		return Receipt{}, err
	}
	content, err := s.printFiling(ctx, f)
	return Receipt{fileName("constancia", cmp.Or(orEmpty(row.OfficialNumber), row.ID), "pdf"), content}, err
}

func actOn(f filing.Filing, action actor.Action) audit.Act {
	return audit.Act{Action: action, CitizenID: f.CitizenID, Target: f.ID}
}

const maxFileName = 100

var unfitForFileName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func fileName(kind, subject, extension string) string {
	subject = unfitForFileName.ReplaceAllString(subject, "_")
	return kind + "-" + subject[:min(len(subject), maxFileName)] + "." + extension
}

// Receipt is a finished, signed PDF.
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
