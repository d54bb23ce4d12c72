// Package portal is the whole of gdi-portal, to run or to embed: [Open] it,
// serve its [Portal.Handler], and [Portal.Run] its background work.
package portal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/once"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/evidence"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mailing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// Portal is one replica.
type Portal struct {
	cfg     Config
	public  *url.URL // cfg.URL
	zone    *time.Location
	log     *slog.Logger
	db      *store.DB
	blobs   *blob.Store
	jobs    *jobs.Runner
	handler http.Handler
	closers []func() error

	ledger    *ledger.Ledger
	gateway   *gateway.Gateway
	citizens  *citizen.Service
	pdfs      *pdf.Service
	notices   *notice.Service
	filings   *filing.Service
	mailings  *mailing.Service
	downloads *download.Service
	receipts  *evidence.Service
	sessions  *session.Service
	forms     *once.Forms
	intake    *intake.Service
	relay     *relay.Service
	status    *status.Reader
}

// Open checks cfg, opens and migrates the database, and readies the portal. It
// does not need GDI to be up. The caller must Close it.
func Open(ctx context.Context, cfg Config) (*Portal, error) {
	cfg, err := cfg.resolved()
	if err != nil {
		return nil, err
	}
	p := &Portal{cfg: cfg, log: cfg.Logger}
	if err = p.openStorage(ctx); err == nil {
		err = p.wire()
	}
	if err == nil {
		err = p.filings.FingerprintOldSends(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Handler serves callbacks, the API and the pages.
func (p *Portal) Handler() http.Handler { return p.handler }

// Run does the background work until ctx ends, and returns nil once it has
// stopped. Without it callbacks are kept but not applied, and nothing is filed.
func (p *Portal) Run(ctx context.Context) error { return p.jobs.Run(ctx) }

// Settle returns when no background work is due by [Config.Now]. It is for tests
// that move that clock, which the job queue by itself notices only every few
// seconds. Run must be running.
func (p *Portal) Settle(ctx context.Context) error {
	_, err := p.jobs.Settle(ctx)
	return err
}

// Close releases the database. Call it after Run and all requests have ended.
func (p *Portal) Close() (err error) {
	for _, closer := range slices.Backward(p.closers) {
		err = errors.Join(err, closer())
	}
	p.closers = nil
	return err
}

func (p *Portal) openStorage(ctx context.Context) (err error) {
	cfg := p.cfg
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return fmt.Errorf("PORTAL_DATA_DIR: %w", err)
	}
	if cfg.DatabaseURL == "" {
		lock := flock.New(filepath.Join(cfg.DataDir, "serve.lock"))
		if locked, err := lock.TryLock(); err != nil {
			return fmt.Errorf("PORTAL_DATA_DIR: %w", err)
		} else if !locked {
			return fmt.Errorf("another gdi-portal is already serving %s; SQLite takes one process, and replicas need DATABASE_URL", cfg.DataDir)
		}
		p.closers = append(p.closers, lock.Unlock)
	}
	if p.db, err = store.Open(ctx, store.Config{URL: cfg.DatabaseURL, Dir: cfg.DataDir, Now: cfg.Now}); err != nil {
		return err
	}
	p.closers = append(p.closers, p.db.Close)
	if err := migrations.Up(ctx, p.db); err != nil {
		return err
	}
	p.warnOfEncoding(ctx)
	if p.blobs, err = blob.Open(ctx, cfg.BlobURL, filepath.Join(cfg.DataDir, blobDir)); err != nil {
		return err
	}
	p.closers = append(p.closers, p.blobs.Close)
	return nil
}

// blobDir holds PDFs and large filings, inside the data directory.
const blobDir = "blobs"

// wire builds each package on those below it.
func (p *Portal) wire() (err error) {
	cfg, db, log := p.cfg, p.db, p.log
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
	if p.gateway, err = gateway.New(db, log, cfg.GDIURL, cfg.GDIAPIKey, cfg.GDIRateLimit); err != nil {
		return err
	}
	p.jobs = jobs.New(db, log)
	p.gateway.Watch(p.jobs)
	p.ledger = ledger.New(db, cfg.URL+api.Prefix)
	p.citizens = citizen.New(db, p.gateway, p.jobs)
	p.notices = notice.New(db, p.ledger, p.citizens)
	p.mailings = mailing.New(db, p.ledger, log)
	p.filings = filing.New(db, p.jobs, log, filing.Config{
		Resubmits: cfg.Resubmits,
		Ledger:    p.ledger, Gateway: p.gateway, Citizens: p.citizens, Blobs: p.blobs,
	})
	p.intake = intake.New(db, p.jobs, log, intake.Config{
		GDIPath: signedPath, GDISecrets: []string{cfg.GDIWebhookSecret, cfg.GDIWebhookSecretPrevious}, NotificadoSecret: cfg.NotificadoWebhookSecret,
		SpoolDir: cfg.DataDir, Ledger: p.ledger, Gateway: p.gateway, Notices: p.notices, Filings: p.filings, Mailings: p.mailings,
	})
	p.pdfs = pdf.New(db, p.jobs, log, pdf.Config{Archive: cfg.Archive, Ledger: p.ledger, Gateway: p.gateway, Citizens: p.citizens, Blobs: p.blobs})
	p.downloads = download.New(db, log, download.Config{
		PortalURL: cfg.URL, Secret: cfg.APIToken,
		Citizens: p.citizens, Notices: p.notices, Filings: p.filings, PDFs: p.pdfs,
	})
	p.jobs.Loop("ask about withheld notices", time.Minute, p.downloads.Recheck)
	p.receipts = evidence.New(evidence.Config{
		DB: db, Name: p.name, Zone: p.zone,
		Ledger: p.ledger, Notices: p.notices, PDFs: p.pdfs, Citizens: p.citizens,
	})
	p.sessions = session.New(db, p.jobs, session.Config{PortalURL: p.public, AdminToken: cfg.AdminToken, Citizens: p.citizens})
	p.forms = once.New(db, p.jobs)
	p.relay = relay.New(db, p.ledger, p.jobs, log, relay.Config{Allow: cfg.RelayAllow})
	p.status = &status.Reader{
		DB: db, Intake: p.intake, Gateway: p.gateway, Citizens: p.citizens, Filings: p.filings, PDFs: p.pdfs, Relay: p.relay, Ledger: p.ledger,
	}
	if err := p.wireAlerts(); err != nil {
		return err
	}
	p.handler, err = p.routes(signedPath)
	return err
}
