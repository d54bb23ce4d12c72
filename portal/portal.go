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
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/face"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/draft"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/store"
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

	services face.Services
	pdfs     *pdf.Service
	drafts   *draft.Service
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
		err = p.wire(ctx)
	}
	if err == nil {
		err = p.services.Filings.FingerprintOldSends(ctx)
	}
	if err == nil {
		err = p.services.Sessions.EndOperatorSessions(ctx)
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
// that move that clock, which the portal by itself notices only every few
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
	// Replicas on PostgreSQL share the lock, which then only tells a command that the directory is in use.
	lock := flock.New(filepath.Join(cfg.DataDir, "serve.lock"))
	take := lock.TryLock
	if cfg.DatabaseURL != "" {
		take = lock.TryRLock
	}
	if locked, err := take(); err != nil {
		return fmt.Errorf("PORTAL_DATA_DIR: %w", err)
	} else if !locked {
		return fmt.Errorf("another gdi-portal is already serving %s; SQLite takes one process, and replicas need DATABASE_URL", cfg.DataDir)
	}
	p.closers = append(p.closers, lock.Unlock)
	if p.db, err = store.Open(ctx, store.Config{URL: cfg.DatabaseURL, Dir: cfg.DataDir, Now: cfg.Now, MaxConnections: cfg.DatabaseMaxConnections}); err != nil {
		return err
	}
	p.closers = append(p.closers, p.db.Close)
	if err := p.db.MarkLog(ctx); err != nil {
		return err
	}
	if err := migrations.Up(ctx, p.db); err != nil {
		return err
	}
	p.warnOfEncoding(ctx)
	if p.blobs, err = blob.Open(ctx, cfg.BlobURL, cfg.storage().BlobDir()); err != nil {
		return err
	}
	p.closers = append(p.closers, p.blobs.Close)
	return nil
}

// warnOfEncoding logs that a database which was already in use is not UTF-8.
func (p *Portal) warnOfEncoding(ctx context.Context) {
	if encoding := p.db.Encoding(); encoding != store.UTF8 {
		p.log.WarnContext(ctx, "the database is not UTF-8, so it may refuse notices; gdi-portal check says how to convert it", "encoding", encoding)
	}
}
