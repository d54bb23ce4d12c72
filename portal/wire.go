package portal

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/once"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/spreadsheet"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/activity"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/contact"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/desk"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/privacy"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/report"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/submission"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mailing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/procedure"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// wire builds each package on those below it.
func (p *Portal) wire(ctx context.Context) (err error) {
	cfg, db, log, s := p.cfg, p.db, p.log, &p.services
	signedPath, err := webhook.CallbackPath(cfg.GDICallbackURL)
	if err != nil {
		return fmt.Errorf("GDI_CALLBACK_URL: %w", err)
	}
	if p.public, err = url.Parse(cfg.URL); err != nil {
		return fmt.Errorf("PORTAL_URL: %w", err)
	}
	if p.zone, err = time.LoadLocation(cfg.Timezone); err != nil {
		return fmt.Errorf("PORTAL_TIMEZONE: %w", err)
	}
	if s.Gateway, err = gateway.New(db, log, cfg.GDIURL, cfg.GDIAPIKey, cfg.GDIRateLimit); err != nil {
		return err
	}
	p.jobs = jobs.New(db, log)
	s.Gateway.Watch(p.jobs)
	s.Ledger = ledger.New(db, cfg.URL+api.Prefix)
	s.Seals, err = seal.Open(ctx, db, p.jobs, log, seal.Config{
		Ledger: s.Ledger, PortalURL: cfg.URL, Town: cmp.Or(cfg.Name, p.public.Hostname()),
		KeyFile: cfg.SealKey, CertFile: cfg.SealCert, AuthorityURL: cfg.TSAURL,
	})
	if err != nil {
		return err
	}
	s.Calendar = calendar.New(db, s.Ledger, p.zone)
	s.Citizens = citizen.New(db, s.Gateway, p.jobs)
	s.Mandates = mandate.New(db, s.Citizens)
	s.Notices = notice.New(db, s.Ledger, s.Citizens, s.Calendar)
	s.Mailings = mailing.New(db, s.Ledger, log)
	s.Procedures = procedure.New(db, p.jobs, s.Gateway)
	s.Filings = filing.New(db, p.jobs, log, filing.Config{
		Resubmits: cfg.Resubmits, Retention: cfg.Retention,
		Ledger: s.Ledger, Gateway: s.Gateway, Citizens: s.Citizens, Notices: s.Notices, Blobs: p.blobs,
	})
	s.Intake = intake.New(db, p.jobs, log, intake.Config{
		GDIPath: signedPath, GDISecrets: []string{cfg.GDIWebhookSecret, cfg.GDIWebhookSecretPrevious}, NotificadoSecret: cfg.NotificadoWebhookSecret,
		SpoolDir: cfg.DataDir, Citizens: s.Citizens, Ledger: s.Ledger, Gateway: s.Gateway, Notices: s.Notices, Filings: s.Filings, Mailings: s.Mailings,
	})
	p.pdfs = pdf.New(db, p.jobs, log, pdf.Config{Archive: cfg.Archive, Ledger: s.Ledger, Gateway: s.Gateway, Citizens: s.Citizens, Blobs: p.blobs})
	s.Staff = staff.New(db, cfg.URL)
	s.Tokens = token.New(db, log, token.Config{APIToken: cfg.APIToken, AdminToken: cfg.AdminToken})
	s.Downloads = download.New(db, log, download.Config{
		PortalURL: cfg.URL, Secret: cfg.APIToken,
		Citizens: s.Citizens, Notices: s.Notices, Filings: s.Filings, PDFs: p.pdfs, Tokens: s.Tokens, Mandates: s.Mandates,
	})
	p.jobs.Loop("ask about withheld notices", time.Minute, s.Downloads.Recheck)
	s.Receipts, err = evidence.Open(ctx, db, log, evidence.Config{
		Name: p.name, Zone: p.zone, Ledger: s.Ledger, Seals: s.Seals, Calendar: s.Calendar,
		Citizens: s.Citizens, Notices: s.Notices, Filings: s.Filings, Intake: s.Intake, Downloads: s.Downloads,
	})
	if err != nil {
		return err
	}
	s.Sessions = session.New(db, p.jobs, session.Config{PortalURL: p.public, AdminToken: cfg.consoleToken(), Citizens: s.Citizens, Tokens: s.Tokens})
	s.Zone, s.Spreadsheets = p.zone, spreadsheet.Config{Zone: p.zone, Log: log}
	s.Desk = &desk.Service{DB: db, Citizens: s.Citizens, Notices: s.Notices, Filings: s.Filings, Mandates: s.Mandates}
	s.Desk.Declare(p.jobs)
	s.Activity = &activity.Reader{
		DB: db, Zone: p.zone, Citizens: s.Citizens, Notices: s.Notices, Filings: s.Filings, Mandates: s.Mandates, Tokens: s.Tokens, Staff: s.Staff,
	}
	s.Privacy = privacy.New(db, p.jobs, log, privacy.Config{Name: p.name, Zone: p.zone, Citizens: s.Citizens, Blobs: p.blobs})
	s.Contact = contact.New(db, p.jobs, contact.Config{PortalURL: cfg.URL, MailOn: cfg.SMTPURL != "", Citizens: s.Citizens})
	p.drafts = draft.New(db, p.blobs, s.Citizens)
	s.Submissions = submission.New(submission.Config{
		Retention: cfg.Retention, Citizens: s.Citizens, Drafts: p.drafts, Filings: s.Filings, Notices: s.Notices, Procedures: s.Procedures,
	})
	s.Reports = report.New(db, p.jobs, p.zone, s.Procedures)
	s.Forms = once.New(db, p.jobs)
	s.Relay = relay.New(db, s.Ledger, p.jobs, log, relay.Config{Allow: cfg.RelayAllow})
	s.Status = &status.Reader{
		DB: db, Calendar: s.Calendar, Intake: s.Intake, Gateway: s.Gateway, Citizens: s.Citizens, Filings: s.Filings, PDFs: p.pdfs, Relay: s.Relay,
		Ledger: s.Ledger, Seals: s.Seals, BackupMaxAge: cfg.BackupMaxAge,
	}
	if err := p.wireAlerts(); err != nil {
		return err
	}
	p.handler, err = p.routes(signedPath)
	return err
}
