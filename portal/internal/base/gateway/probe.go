package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
)

const (
	probeEvery = time.Minute
	// probeQuiet is how long GDI must have had no request for a probe to be needed.
	probeQuiet = probeEvery / 2
	// probeTimeout is when a GDI that does not answer counts as down.
	probeTimeout = 20 * time.Second
	// waitProbe names the row of gdi_waits that says when the next probe may be.
	waitProbe = "probe"
)

// Watch has runner call [Gateway.Probe] once a minute. It counts real minutes,
// from now, so that neither a restart nor a jump of the clock sends a request.
func (g *Gateway) Watch(runner *jobs.Runner) {
	last := time.Now()
	runner.Loop("probe GDI", probeEvery, func(ctx context.Context) (more bool, err error) {
		if time.Since(last) < probeEvery {
			return false, nil
		}
		last = time.Now()
		return false, g.Probe(ctx)
	})
}

// Probe makes one small request, so that [Gateway.Status] knows of an outage or
// a refused key even with no traffic. It does nothing if some replica has made a
// request lately, or the budget has no room. GDI's failure is recorded, not returned.
func (g *Gateway) Probe(ctx context.Context) error {
	now := g.db.Now()
	b, err := g.load(ctx, g.db, now)
	if err != nil || len(b.slots) > 0 && now.Sub(b.slots[len(b.slots)-1].At) < probeQuiet {
		return err
	}
	mine, err := g.db.Exec(ctx, `
		INSERT INTO gdi_waits (name, until) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET until = excluded.until WHERE gdi_waits.until <= $3`, waitProbe, now.Add(probeEvery), now)
	if err != nil || mine == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err = read(ctx, g, Caller{Lane: Check}, func() ([]gdiclient.CaseTemplate, error) { return g.client.CaseTemplates(ctx) })
	if errors.As(err, new(*gdiclient.Error)) || isBusy(err) {
		return nil
	}
	return err
}
