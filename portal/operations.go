package portal

import (
	"context"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/spool"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/metrics"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
)

// maxSpooled is how much of the data directory arriving filings may take: 85 of the largest.
const maxSpooled = 3 << 30

// wireOperations adds the spool, retention, the metrics and the middleware of every route.
// router must have no route yet.
func (p *Portal) wireOperations(router *chi.Mux, server *api.Server) {
	server.Spool = spool.New(spool.Config{Dir: p.cfg.DataDir, MaxBody: filing.MaxRequest, MaxDisk: maxSpooled})
	s := &p.services
	upkeep.Retention{
		Keep: p.cfg.Retention, Now: p.db.Now,
		Prunes: []func(context.Context, time.Time) (bool, error){s.Intake.Prune, s.Filings.Prune, p.drafts.Prune, s.Relay.Prune},
		Sweeps: []func(context.Context, time.Time) error{
			p.storage.Sweep(s.Filings.Sweep, p.drafts.Sweep), p.blobs.RemoveUnfinished, func(_ context.Context, before time.Time) error { return server.Spool.Sweep(before) },
		},
	}.Declare(p.jobs)
	m := metrics.New(p.services.Status, p.log)
	router.Use(m.Measure, front.LogPanics(p.log))
	router.Method(http.MethodGet, "/metrics", server.Metrics(m))
}
