package main

import (
	"context"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// crash kills the portal's processes and takes their database away.
func (r *run) crash(ctx context.Context) error {
	d := r.dice(4)
	steps := r.kills
	if r.database != nil {
		steps += r.outages
	}
	for i, step := range d.Perm(steps) {
		if err := r.pace(ctx, i+1, steps+1); err != nil {
			return err
		}
		act := r.kill
		if step >= r.kills {
			act = r.cutDatabase
		}
		if err := act(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) cutDatabase(ctx context.Context, d dice) error {
	r.database.stop()
	rig.Sleep(ctx, 500*time.Millisecond+d.upTo(2*time.Second))
	err := r.database.start(ctx)
	r.cuts, r.lastCrash = r.cuts+1, time.Now()
	return err
}

// kill ends one process or all with kill -9, and starts them again.
func (r *run) kill(ctx context.Context, d dice) error {
	for _, replica := range r.portals.Replicas {
		if p := replica.Process(); p.Exited() {
			return fmt.Errorf("a process ended by itself, with exit code %d:\n%s", p.ExitCode(), replica.LogTail())
		}
	}
	victims := r.portals.Replicas
	if !d.oneIn(3) {
		victims = []*rig.Server{pick(d, victims...)}
	}
	if d.oneIn(2) {
		r.killAtNextWrite(ctx, victims)
	}
	rig.Kill(victims...)
	r.killed, r.lastCrash = r.killed+1, time.Now()
	rig.Sleep(ctx, d.upTo(500*time.Millisecond))

	if d.oneIn(5) { // and once more, while starting
		if err := victims[0].Launch(); err != nil {
			return err
		}
		rig.Sleep(ctx, d.upTo(100*time.Millisecond))
		rig.Kill(victims[0])
		r.killed, r.lastCrash = r.killed+1, time.Now()
	}
	return rig.Start(ctx, victims...)
}

// killAtNextWrite aims at the worst moment, which chance seldom hits: GDI has
// acted, and the portal has not heard. It gives up if no write comes in a second.
func (r *run) killAtNextWrite(ctx context.Context, victims []*rig.Server) {
	struck := make(chan struct{})
	r.gdi.ambush <- func() {
		rig.Kill(victims...)
		close(struck)
	}
	select {
	case <-struck:
		return
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
	select {
	case <-r.gdi.ambush:
	case <-struck:
	}
}
