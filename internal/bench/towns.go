package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	townCount      = 30
	noticesPerTown = 3
	settleTime     = 75 * time.Second // autovacuum takes a minute to go once over the new databases
	idleTime       = time.Minute
)

// hostedTown is one portal of a province, with the callbacks that GDI has for it.
type hostedTown struct {
	acronym, secret string
	portal          *rig.Server
	callbacks       [][]byte
}

// measureTowns runs a province's portals side by side, offers every callback
// to all of them, and then leaves them idle.
func (b *bench) measureTowns(ctx context.Context) error {
	// The same people are notified in every town, so nothing but the secret tells the callbacks apart.
	citizens, err := rig.AddCitizens(b.gdi.Simulator, noticesPerTown)
	if err != nil {
		return err
	}
	return b.withSites(ctx, townCount, func(sites []rig.Site) error {
		towns := make([]hostedTown, len(sites))
		for i, site := range sites {
			if towns[i], err = b.newTown(ctx, fmt.Sprintf("M%02d", i+1), site, citizens); err != nil {
				return err
			}
		}
		return b.runTowns(ctx, towns)
	})
}

// withSites is withSite for n at once.
func (b *bench) withSites(ctx context.Context, n int, use func([]rig.Site) error) error {
	if n == 0 {
		return use(nil)
	}
	return b.withSite(ctx, func(site rig.Site) error {
		return b.withSites(ctx, n-1, func(others []rig.Site) error { return use(append(others, site)) })
	})
}

func (b *bench) newTown(ctx context.Context, acronym string, site rig.Site, citizens []gditest.Citizen) (t hostedTown, err error) {
	t = hostedTown{acronym: acronym, secret: "secret-of-" + acronym}
	site.Settings = []string{"PORTAL_TOWN=" + acronym, "GDI_WEBHOOK_SECRET=" + t.secret, "DATABASE_MAX_CONNECTIONS=3"}
	if t.portal, err = site.Replica(); err != nil {
		return t, err
	}
	bodies, err := b.gdi.notify(ctx, citizens, noticesPerTown, 0)
	for _, body := range bodies {
		t.callbacks = append(t.callbacks, bytes.ReplaceAll(body, []byte(`"MSOL"`), []byte(`"`+acronym+`"`))) // the simulator plays one town
	}
	return t, err
}

func (b *bench) runTowns(ctx context.Context, towns []hostedTown) error {
	var postgres *postgresWatch
	if b.databaseURL != "" {
		var err error
		if postgres, err = watchPostgres(ctx, b.databaseURL); err != nil {
			return err
		}
		defer postgres.close()
	}
	var portals []*rig.Server
	for _, t := range towns {
		portals = append(portals, t.portal)
	}
	if err := rig.Start(ctx, portals...); err != nil {
		return err
	}
	defer rig.Kill(portals...)

	group, groupCtx := errgroup.WithContext(ctx)
	for _, t := range towns {
		group.Go(func() error {
			if err := t.takesOnlyItsOwn(groupCtx, towns); err != nil {
				return fmt.Errorf("town %s: %w\nits log ends:\n%s", t.acronym, err, t.portal.LogTail())
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	b.table.section(fmt.Sprintf("%d towns side by side", len(towns)), "of which PostgreSQL", "in all")
	b.table.row("callbacks taken and listed, each by its own town", "", fmt.Sprint(len(towns)*noticesPerTown), "", "", "")
	b.table.row("callbacks refused, by all the others", "", fmt.Sprint(len(towns)*(len(towns)-1)*noticesPerTown), "", "", "")

	log.Printf("towns: each took only its own callbacks; now idle for %s", settleTime+idleTime)
	return b.measureIdleTowns(ctx, portals, postgres)
}

// takesOnlyItsOwn sends t every town's callbacks, and returns once it has archived its notices.
func (t hostedTown) takesOnlyItsOwn(ctx context.Context, towns []hostedTown) error {
	for _, sender := range towns {
		for _, body := range sender.callbacks {
			status, err := t.offer(ctx, body, sender.secret)
			if err != nil {
				return err
			}
			if own := sender.acronym == t.acronym; own && status/100 != 2 || !own && status != http.StatusUnauthorized {
				return fmt.Errorf("answered %d to a callback of %s", status, sender.acronym)
			}
		}
	}
	if err := t.portal.AwaitApplied(ctx, time.Minute); err != nil {
		return err
	}
	notices, err := requireListed(ctx, t.portal, len(t.callbacks))
	if err != nil {
		return err
	}
	for _, n := range notices {
		if !slices.ContainsFunc(t.callbacks, func(body []byte) bool { return bytes.Contains(body, []byte(`"`+n.Document.ID+`"`)) }) {
			return fmt.Errorf("lists document %s, which is another town's", n.Document.ID)
		}
	}
	return rig.Await(ctx, 3*time.Minute, "the PDFs to be archived", func(ctx context.Context) (bool, error) {
		status, err := t.portal.Status(ctx)
		return status.Backlogs.Archive == 0, err
	})
}

func (t hostedTown) offer(ctx context.Context, body []byte, secret string) (status int, err error) {
	scheme, header := webhook.GDI(rig.CallbackPath), http.Header{"Content-Type": {"application/json"}}
	header.Set(scheme.Header(), scheme.Sign(time.Now(), body, secret))
	resp, err := t.portal.Request(ctx, http.MethodPost, rig.CallbackPath, header, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	return resp.StatusCode, resp.Body.Close()
}

// measureIdleTowns reports what the portals take at rest. postgres is nil on SQLite.
func (b *bench) measureIdleTowns(ctx context.Context, portals []*rig.Server, postgres *postgresWatch) error {
	after := func(wait time.Duration) (ours, database rig.Usage, err error) {
		if !rig.Sleep(ctx, wait) {
			return ours, database, ctx.Err()
		}
		for _, portal := range portals {
			err = errors.Join(err, ours.Add(portal.Process().PID()))
		}
		if err == nil && postgres != nil {
			database, err = postgres.usage()
		}
		return ours, database, err
	}
	oursBefore, databaseBefore, err := after(settleTime)
	if err != nil {
		return err
	}
	ours, database, err := after(idleTime)
	if err != nil {
		return err
	}

	percent := func(cpu time.Duration) string { return fmt.Sprintf("%.1f%%", 100*ratio(cpu, idleTime)) }
	databaseCPU := database.CPU - databaseBefore.CPU
	cpu, memory := ours.CPU-oursBefore.CPU+databaseCPU, ours.PSS+database.PSS
	b.table.row("CPU over an idle minute, of one core", percent(databaseCPU), percent(cpu), "", "at most 15% (the aim is 5%)", verdict(ratio(cpu, idleTime) <= 0.15))
	b.table.row("memory, shared pages counted once (PSS)", megabytes(database.PSS), megabytes(memory), "", "at most 1500 MB (the aim is 750)", verdict(memory <= 1500*megabyte))
	b.table.row("memory, shared pages counted in each process (RSS)", megabytes(database.RSS), megabytes(ours.RSS+database.RSS), "", "", "")
	if postgres == nil {
		return nil
	}
	last, peak, err := postgres.stop()
	b.table.row("connections at rest", "", fmt.Sprint(last), "", "", "")
	b.table.row(fmt.Sprintf("connections at the peak, with max_connections=%d", postgres.maxConnections), "", fmt.Sprint(peak), "", "at most 3 a town", verdict(peak <= 3*len(portals)))
	return err
}
