package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// measureIdle leaves a portal alone, with mail, a webhook and the archive on,
// and then times the first work that it is given.
func (b *bench) measureIdle(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, 1)
	if err != nil {
		return err
	}
	outside, err := newOutside(ctx, b.gdi)
	if err != nil {
		return err
	}
	defer outside.close()
	return b.withSite(ctx, func(site rig.Site) error {
		site.GDIURL, site.Settings = outside.gdi.URL, outside.settings()
		return withServer(ctx, site, rig.Site.Replica, func(portal *rig.Server) error {
			endpoint := fmt.Sprintf(`{"url":%q,"event_types":["notification.available"]}`, outside.system.URL)
			if err := sendJSON(ctx, portal, http.MethodPost, "/api/v1/admin/endpoints", endpoint); err != nil {
				return err
			}
			if err := sendJSON(ctx, portal, http.MethodPut, "/api/v1/citizens/"+citizens[0].ID, `{"email":"ana@example.org"}`); err != nil {
				return err
			}
			log.Printf("idle: waiting for %s", 2*idleTime+settleTime)
			if err := b.reportIdleCost(ctx, portal, site.DatabaseURL); err != nil {
				return err
			}
			return b.reportFirstWork(ctx, portal, outside, citizens)
		})
	})
}

func sendJSON(ctx context.Context, portal *rig.Server, method, path, body string) error {
	resp, err := portal.Request(ctx, method, path, http.Header{"Content-Type": {"application/json"}}, strings.NewReader(body))
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("%s %s: %s", method, path, resp.Status)
	}
	return nil
}

func (b *bench) reportIdleCost(ctx context.Context, portal *rig.Server, databaseURL string) error {
	pid := portal.Process().PID()
	var costs [2]map[int]cost // of the portal and its backends, before and after
	for i := range costs {
		// The first wait lets the connections of the start close.
		if !rig.Sleep(ctx, idleTime) {
			return ctx.Err()
		}
		backends, err := localBackends(ctx, databaseURL)
		if err != nil {
			return err
		}
		costs[i] = map[int]cost{}
		for _, pid := range append(backends, pid) {
			if costs[i][pid], err = costOf(pid); err != nil {
				return err
			}
		}
	}
	// A backend that ended within the minute is missed.
	var all, postgres cost
	for process, after := range costs[1] {
		all.addSince(costs[0][process], after)
		if process != pid {
			postgres.addSince(costs[0][process], after)
		}
	}
	percent := func(c cost) string { return fmt.Sprintf("%.2f%%", 100*ratio(c.CPU, idleTime)) }
	perMinute := func(c cost) string { return fmt.Sprintf("%.0f kB", float64(c.written)/1000/idleTime.Minutes()) }
	b.table.section("An idle portal", fmt.Sprintf("of which %d local PostgreSQL backends", len(costs[1])-1), "in all")
	b.table.row("share of a core", percent(postgres), percent(all), "", "at most 0.5%", verdict(ratio(all.CPU, idleTime) <= 0.005))
	b.table.row("written to disk in a minute", perMinute(postgres), perMinute(all), "", "", "")
	b.table.row("the portal's resident memory", "", megabytes(costs[1][pid].RSS), "", "", "")
	return nil
}

// cost is what a process has taken so far.
type cost struct {
	rig.Usage
	written int64 // bytes sent to a disk
}

func (c *cost) addSince(before, after cost) {
	c.CPU += after.CPU - before.CPU
	c.written += after.written - before.written
}

func costOf(pid int) (c cost, err error) {
	if err := c.Add(pid); err != nil {
		return c, err
	}
	counts, err := os.ReadFile(fmt.Sprintf("/proc/%d/io", pid))
	if err != nil {
		return c, err
	}
	_, rest, _ := strings.Cut(string(counts), "\nwrite_bytes:")
	_, err = fmt.Sscan(rest, &c.written)
	return c, err
}

// localBackends returns the processes that serve a database's other clients,
// if it is a PostgreSQL on this machine.
func localBackends(ctx context.Context, databaseURL string) (pids []int, err error) {
	if databaseURL == "" {
		return nil, nil
	}
	db, err := sql.Open("postgres", databaseURL)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, `
		SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var pid int
		if err := rows.Scan(&pid); err != nil {
			return nil, err
		}
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "postgres\n" {
			pids = append(pids, pid)
		}
	}
	return pids, rows.Err()
}

// reportFirstWork times one notice and, after another rest, one filing.
func (b *bench) reportFirstWork(ctx context.Context, portal *rig.Server, o *outside, citizens []gditest.Citizen) error {
	bodies, err := b.gdi.notify(ctx, citizens, 1, 0)
	if err != nil {
		return err
	}
	start := time.Now()
	if _, err := b.deliver(ctx, portal, bodies); err != nil {
		return err
	}
	err = rig.Await(ctx, time.Minute, "the notice to be listed", func(ctx context.Context) (bool, error) {
		notices, err := portal.Inbox(ctx, citizens[0].ID)
		return len(notices) > 0, err
	})
	if err != nil {
		return err
	}
	b.table.row("then, from a callback to its notice listed", "", millis(time.Since(start)), "", "", "")
	report := func(what string, start time.Time, arrived arrival) error {
		select {
		case at := <-arrived:
			b.table.row(what, "", millis(at.Sub(start)), "", "", "")
			return nil
		case <-time.After(time.Minute):
			return fmt.Errorf("%s: it never came", what)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := report("to its webhook", start, o.webhook); err != nil {
		return err
	}
	if err := report("to its mail, which gathers for 5 s", start, o.mail); err != nil {
		return err
	}
	rig.Sleep(ctx, settleTime)
	start = time.Now()
	if _, err := portal.File(ctx, citizens[0].ID, "after-a-rest", rig.FilingBody("Poda", false)); err != nil {
		return err
	}
	return report("from a filing to its arrival at GDI", start, o.filing)
}
