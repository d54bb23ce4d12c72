package portal

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/spool"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/metrics"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// maxSpooled is how much of the data directory arriving filings may take: 85 of the largest.
const maxSpooled = 3 << 30

// wireOperations adds the spool, retention, the metrics and the middleware of every route.
// router must have no route yet.
func (p *Portal) wireOperations(router *chi.Mux, server *api.Server) {
	server.Spool = spool.New(spool.Config{Dir: p.cfg.DataDir, MaxBody: filing.MaxRequest, MaxDisk: maxSpooled})
	every := min(max(p.cfg.Retention, time.Second), 10*time.Minute)
	p.jobs.Loop("retention", every, p.prune)
	p.jobs.Loop("sweep", every, func(ctx context.Context) (bool, error) { return false, p.sweep(ctx, server.Spool) })
	m := metrics.New(p.services.Status, p.log)
	router.Use(m.Measure, front.LogPanics(p.log))
	router.Method(http.MethodGet, "/metrics", server.Metrics(m))
}

// prune erases one batch of each kind of thing that has outlived PORTAL_RETENTION.
func (p *Portal) prune(ctx context.Context) (more bool, err error) {
	before := p.db.Now().Add(-p.cfg.Retention)
	if before.Unix() <= 0 {
		return false, nil // nothing is that old, and IDs cannot express such a time
	}
	for _, prune := range []func(context.Context, time.Time) (bool, error){p.services.Intake.Prune, p.services.Filings.Prune, p.services.Relay.Prune} {
		again, failure := prune(ctx, before)
		more, err = more || again, errors.Join(err, failure)
	}
	return more, err
}

// sweep removes the files that a crash or a failed commit left with no row, once
// they have outlived PORTAL_RETENTION.
func (p *Portal) sweep(ctx context.Context, uploads *spool.Spool) error {
	// However short retention is, a file gets an hour: writing one and committing its row takes minutes at most.
	before := p.db.Now().Add(-max(p.cfg.Retention, time.Hour))
	return errors.Join(p.services.Filings.Sweep(ctx, before), p.blobs.RemoveUnfinished(ctx, before), uploads.Sweep(before))
}
