// Package portal is the whole of gdi-portal, to run or to embed: [Open] it,
// serve its [Portal.Handler], and [Portal.Run] its background work.
package portal

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/face"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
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
	storage *upkeep.Serving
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
	if p.storage, err = p.cfg.storage().OpenToServe(ctx, p.log); err != nil {
		return err
	}
	p.db, p.blobs = p.storage.DB, p.storage.Blobs
	p.closers = append(p.closers, p.storage.Close)
	p.warnOfEncoding(ctx)
	return nil
}

// warnOfEncoding logs that a database which was already in use is not UTF-8.
func (p *Portal) warnOfEncoding(ctx context.Context) {
	if encoding := p.db.Encoding(); encoding != store.UTF8 {
		p.log.WarnContext(ctx, "the database is not UTF-8, so it may refuse notices; gdi-portal check says how to convert it", "encoding", encoding)
	}
}
