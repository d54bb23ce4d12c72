package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
)

const (
	ageEvery = 100 * time.Millisecond
	// restLimit is how long the run waits with no filing settling: the three minutes in which work
	// resumes after a crash, and then time for a case that is never found and for another behind it.
	restLimit = 7 * time.Minute
)

type run struct {
	plan
	seed     uint64
	site     rig.Site
	database database // nil on SQLite
	gdi      *gdi
	portals  rig.Balancer

	notified  atomic.Int64
	errands   []errand
	killed    int
	cuts      int       // of the database
	lastCrash time.Time // when the latest kill or outage of the database ended
}

func (r *run) play(ctx context.Context) (err error) {
	r.gdi = newGDI(&r.portals)
	server := httptest.NewServer(r.gdi)
	defer server.Close()
	defer r.gdi.Close()
	r.site.GDIURL = server.URL

	replicas := 1
	if r.database != nil {
		replicas = 2
	}
	if r.portals.Replicas, err = r.site.Serve(ctx, replicas); err != nil {
		return err
	}
	defer rig.Kill(r.portals.Replicas...)
	if err := r.gdi.SetCallbackURL(r.portals.Next().URL(rig.CallbackPath)); err != nil {
		return err
	}
	if err := r.publish(ctx); err != nil {
		return err
	}
	var aging sync.WaitGroup
	defer aging.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	aging.Go(func() {
		for rig.Sleep(ctx, ageEvery) {
			r.gdi.Age(ageEvery * r.haste)
		}
	})

	log.Printf("%d process(es): %d callbacks and %d filings over at least %v of faults", replicas, r.callbacks, r.filings, r.storm)
	group, stormCtx := errgroup.WithContext(ctx)
	for _, part := range []func(context.Context) error{r.notify, r.file, r.certify, r.crash, r.spoil} {
		group.Go(func() error { return part(stormCtx) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	log.Print("healing, and waiting for the portal to come to rest")
	if err := r.rest(ctx); err != nil {
		return err
	}
	log.Print("auditing")
	if err := r.audit(ctx); err != nil {
		return err
	}
	for _, replica := range r.portals.Replicas {
		err = errors.Join(err, replica.Stop())
	}
	return err
}

// pace waits for the turn of step i out of n. The storm goes by the notices
// sent, not by the clock, so a slow machine meets the same mix for longer.
func (r *run) pace(ctx context.Context, i, n int) error {
	for int(r.notified.Load()) < r.callbacks*i/n && ctx.Err() == nil {
		rig.Sleep(ctx, 10*time.Millisecond)
	}
	return ctx.Err()
}

// rest returns when nothing more will change. Filings that never settle are
// left for the audit to name.
func (r *run) rest(ctx context.Context) error {
	for _, replica := range r.portals.Replicas {
		if err := replica.AwaitReady(ctx); err != nil {
			return err
		}
	}
	if err := r.gdi.heal(ctx); err != nil {
		return err
	}
	portal := r.portals.Next()
	// However slow the machine, an audit of filings that still move would compare two different moments.
	for fewest, settledAt := math.MaxInt, time.Now(); fewest > 0 && time.Since(settledAt) < restLimit && rig.Sleep(ctx, time.Second); {
		filings, err := portal.Filings(ctx)
		if err != nil {
			return err
		}
		if left := count(filings, func(f rig.Filing) bool { return r.underWay(f) && !waitsForParent(f, filings) }); left < fewest {
			fewest, settledAt = left, time.Now()
		}
	}
	// With nowhere to call back, the simulator's record stands still.
	if err := r.gdi.SetCallbackURL(""); err != nil {
		return err
	}
	if _, err := r.gdi.Flush(ctx); err != nil {
		return fmt.Errorf("wait for the last callbacks: %w", err)
	}
	return portal.AwaitApplied(ctx, 3*time.Minute)
}

func (r *run) underWay(f rig.Filing) bool {
	if f.Status != "signed" {
		return f.Status == "pending" || f.Status == "signing"
	}
	if !r.patient && f.Problem.Code == "case_unconfirmed" {
		return slices.ContainsFunc(r.gdi.State().Cases, func(c gditest.Case) bool { return errandOfCase(c.Reference) == f.Reference })
	}
	return f.OfficialNumber == "" || f.Case.Status == "opening" || f.Case.Status == "waiting"
}
