package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// side gathers one receiver's figures, one of each for every run.
type side struct {
	acknowledged, p99, listed []time.Duration
	memory                    []int64
}

func (s *side) record(d delivery, server *rig.Server) string {
	p99, memory := quantile(d.latencies, 0.99), server.Process().PeakMemory()
	s.acknowledged, s.p99, s.memory = append(s.acknowledged, d.took), append(s.p99, p99), append(s.memory, memory)
	return fmt.Sprintf("%.0f callbacks/s, p99 %s, %s, acknowledged in %s", float64(len(d.latencies))/d.took.Seconds(), millis(p99), megabytes(memory), seconds(d.took))
}

// measureBurst sends the same burst of notices to the plain receiver and to the
// portal, in turn and each time on an empty database.
func (b *bench) measureBurst(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, b.citizens)
	if err != nil {
		return err
	}
	bodies, err := b.gdi.notify(ctx, citizens, b.burst, 0)
	if err != nil {
		return err
	}
	var plain, portal side
	for i := range b.repeats {
		err := b.withSite(ctx, func(site rig.Site) error {
			return withServer(ctx, site, b.plainReceiver, func(server *rig.Server) error {
				d, err := b.deliver(ctx, server, bodies)
				if err == nil {
					log.Printf("burst %d, plain:  %s", i+1, plain.record(d, server))
				}
				return err
			})
		})
		if err != nil {
			return fmt.Errorf("plain receiver: %w", err)
		}
		err = b.withPortal(ctx, func(server *rig.Server) error {
			d, listed, err := b.fill(ctx, server, bodies)
			if err != nil {
				return err
			}
			portal.listed = append(portal.listed, listed)
			log.Printf("burst %d, portal: %s, listed in %s", i+1, portal.record(d, server), seconds(listed))
			_, err = requireListed(ctx, server, b.burst)
			return err
		})
		if err != nil {
			return fmt.Errorf("portal: %w", err)
		}
	}
	b.reportBurst(plain, portal)
	return nil
}

func (b *bench) reportBurst(plain, portal side) {
	rate := func(s side) string { return fmt.Sprintf("%.0f", float64(b.burst)/median(s.acknowledged).Seconds()) }
	faster := ratio(median(plain.acknowledged), median(portal.acknowledged))
	later := ratio(median(portal.listed), median(plain.acknowledged))
	p99Limit, fasterLimit, laterLimit := max(50*time.Millisecond, median(plain.p99)), 2.0, 1.0
	if b.databaseURL != "" {
		fasterLimit, laterLimit = 1.5, 1.5
	}
	b.table.section(fmt.Sprintf("%d notices on %d connections, median of %d", b.burst, b.connections, b.repeats), "plain", "portal")
	b.table.row("callbacks acknowledged a second", rate(plain), rate(portal), times(faster), fmt.Sprintf("at least %g×", fasterLimit), verdict(faster >= fasterLimit))
	b.table.row("p99 of an acknowledgement", millis(median(plain.p99)), millis(median(portal.p99)), "", "at most "+millis(p99Limit), verdict(median(portal.p99) <= p99Limit))
	b.table.row("all acknowledged (plain), all listed (portal)", seconds(median(plain.acknowledged)), seconds(median(portal.listed)), times(later),
		fmt.Sprintf("at most %g×", laterLimit), verdict(later <= laterLimit))
	b.table.memoryRow("peak memory", megabytes(median(plain.memory)), median(portal.memory), 100)
}
