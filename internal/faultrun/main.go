// Command faultrun drives real gdi-portal processes through callbacks and
// filings while it breaks everything around them, and then holds the portal
// against the simulator's own record.
//
//	go run ./internal/faultrun [-seed N] [-long] [-connections N] [-database-url URL | -pg-bin DIR]
//
// It runs one process on SQLite, or two on PostgreSQL. The seed fixes the work
// and the order of the faults, but not how the processes interleave. Exit 1
// names what broke, and keeps the logs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// plan is the size of a run.
type plan struct {
	storm               time.Duration // the least time over which the work and the faults are spread
	citizens, callbacks int
	filers, filings     int
	kills, outages      int // outages are the database's
	// haste is how much faster GDI's time passes, so that its retries come within the run.
	haste time.Duration
	// patient waits out the 90 s for which the portal looks for a case that GDI
	// may have opened. It must be set if a citizen has several filings, since the
	// others' cases wait meanwhile.
	patient bool
}

var (
	shortRun = plan{storm: 20 * time.Second, citizens: 300, callbacks: 4000, filers: 60, filings: 60, kills: 8, outages: 2, haste: 50}
	longRun  = plan{storm: 8 * time.Minute, citizens: 10_000, callbacks: 500_000, filers: 700, filings: 900, kills: 250, outages: 20, haste: 20, patient: true}
)

// limit keeps the simulator within the day that its idempotency keys last.
func (p plan) limit() time.Duration { return 20 * time.Hour / p.haste }

type options struct {
	seed                       uint64
	long                       bool
	databaseURL, pgBin, binary string
	connections                string
}

func main() {
	log.SetFlags(log.Ltime)
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the work and the faults")
	flag.BoolVar(&o.long, "long", false, "500,000 callbacks and 250 kills")
	flag.StringVar(&o.connections, "connections", "", "each process's DATABASE_MAX_CONNECTIONS")
	flag.StringVar(&o.databaseURL, "database-url", "", "create a database on the PostgreSQL at this `URL`; the server is never stopped, only the connections to it are cut")
	flag.StringVar(&o.pgBin, "pg-bin", "", "start a PostgreSQL from the binaries in this `directory`, and really crash and restart it")
	flag.StringVar(&o.binary, "binary", "", "run this gdi-portal `file` instead of building one")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := faultRun(ctx, o)
	if stop(); err != nil {
		log.Fatalf("FAILED with -seed %d: %v", o.seed, err)
	}
	log.Printf("passed with -seed %d", o.seed)
}

func faultRun(ctx context.Context, o options) (err error) {
	if o.databaseURL != "" && o.pgBin != "" {
		return errors.New("give -database-url or -pg-bin, not both")
	}
	r := &run{plan: shortRun, seed: o.seed}
	if o.long {
		r.plan = longRun
	}
	ctx, cancel := context.WithTimeout(ctx, r.limit())
	defer cancel()
	// The limit is high enough for the filings, and the archive takes what they leave.
	r.site = rig.Site{Binary: o.binary, Settings: []string{"GDI_RATE_LIMIT=2400", "DATABASE_MAX_CONNECTIONS=" + o.connections}}
	if r.site.Dir, err = os.MkdirTemp("", "gdi-portal-faultrun-"); err != nil {
		return err
	}
	defer func() {
		if err == nil {
			err = os.RemoveAll(r.site.Dir)
		} else {
			err = fmt.Errorf("%w\nthe logs are in %s", err, r.site.Dir)
		}
	}()
	if o.binary == "" {
		if r.site.Binary, err = rig.Build(ctx, r.site.Dir); err != nil {
			return err
		}
	}
	switch {
	case o.pgBin != "":
		r.database, err = startPostgres(ctx, o.pgBin, r.site.Dir)
	case o.databaseURL != "":
		r.database, err = startProxy(ctx, o.databaseURL)
	}
	if err != nil {
		return err
	}
	if r.database != nil {
		defer func() { err = errors.Join(err, r.database.close()) }()
		r.site.DatabaseURL = r.database.url()
	}
	return r.play(ctx)
}

// dice are seeded, and belong to one goroutine.
type dice struct{ *rand.Rand }

func (r *run) dice(stream uint64) dice { return dice{rand.New(rand.NewPCG(r.seed, stream))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) upTo(limit time.Duration) time.Duration { return time.Duration(d.Int64N(int64(limit))) }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }
