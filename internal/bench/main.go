// Command bench measures a real gdi-portal process against its targets of
// speed and memory, side by side with a plain receiver of callbacks.
//
//	go run ./internal/bench [-database-url URL]
//
// A missed target is reported, and is not an error: it exits 1 only if it could
// not measure.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

const memoryParts = "files,streams,packages,shapes,html,stalled-uploads,stalled-callbacks,wide-callback,passwords"

type options struct {
	databaseURL, binary, parts string
	kept                       string
	repeats, connections       int
	citizens, burst            int
	small, large, requests     int
	filings, filingMB          int
	pdfs, pdfMB                int
	events                     int
}

// bench is one run of the command.
type bench struct {
	options
	dir    string
	gdi    *gdi
	gdiURL string
	table  table
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.databaseURL, "database-url", "", "a PostgreSQL `URL` whose user may create databases (default: SQLite)")
	flag.StringVar(&o.binary, "binary", "", "measure this gdi-portal `file` instead of building one")
	flag.StringVar(&o.parts, "parts", "burst,lists,search,seals,export,packages,photos,passwords,idle,towns,memory", "what to measure; memory stands for "+memoryParts)
	flag.IntVar(&o.repeats, "repeats", 3, "burst: runs of each side, alternating; medians are reported")
	flag.IntVar(&o.connections, "connections", 32, "connections that callbacks arrive on")
	flag.IntVar(&o.citizens, "citizens", 5000, "citizens that the notices are spread over")
	flag.IntVar(&o.burst, "burst", 50_000, "burst: notices")
	flag.IntVar(&o.small, "small", 10_000, "lists: notices in the smaller database")
	flag.IntVar(&o.large, "large", 1_000_000, "lists: notices in the larger database")
	flag.IntVar(&o.requests, "requests", 50, "lists: requests of each kind at each size")
	flag.StringVar(&o.kept, "keep", "", "lists: keep the filled towns in this `directory`, and use those that it has")
	flag.IntVar(&o.events, "events", 1_000_000, "seals: events that the portal finds unsealed")
	flag.IntVar(&o.filings, "filings", 20, "files: simultaneous filings")
	flag.IntVar(&o.filingMB, "filing-mb", 30, "files: size of a filing's request")
	flag.IntVar(&o.pdfs, "pdfs", 100, "files: simultaneous downloads, each of another PDF")
	flag.IntVar(&o.pdfMB, "pdf-mb", 20, "files, streams, packages: size of a PDF")
	plainAddr := flag.String("plain", "", "be the plain receiver, on this `address`, with SQLite in the working directory; the benchmark does this itself")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	if *plainAddr != "" {
		err = servePlain(ctx, *plainAddr, os.Getenv("DATABASE_URL"), o.connections)
	} else {
		err = run(ctx, o)
	}
	if stop(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context, o options) (err error) {
	if min(o.repeats, o.connections, o.citizens, o.burst, o.small, o.large, o.requests, o.filings, o.filingMB, o.pdfs, o.pdfMB, o.events) < 1 {
		return errors.New("every size and count must be at least 1")
	}
	b := &bench{options: o}
	known := map[string]func(context.Context) error{
		"burst": b.measureBurst, "lists": b.measureLists, "seals": b.measureSeals, "export": b.measureExport,
		"files": b.measureFiles, "streams": b.measureStreams, "packages": b.measurePackages, "shapes": b.measureShapes, "html": b.measureHTML,
		"stalled-uploads": b.measureStalledUploads, "stalled-callbacks": b.measureStalledCallbacks, "wide-callback": b.measureWideCallback,
		"passwords": b.measurePasswords, "photos": b.measurePhotos, "search": b.measureSearch,
		"idle": b.measureIdle, "towns": b.measureTowns, "move": b.measureMove,
	}
	var parts []func(context.Context) error
	for name := range strings.SplitSeq(strings.ReplaceAll(o.parts, "memory", memoryParts), ",") {
		part := known[strings.TrimSpace(name)]
		if part == nil {
			return fmt.Errorf("-parts: %q is not memory or one of %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ","))
		}
		parts = append(parts, part)
	}
	// The generator shares the processors with what it measures.
	debug.SetGCPercent(400)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Hour)
	defer cancel()

	setting, err := describeSetting(ctx, o.databaseURL)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "gdi-portal-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.binary == "" {
		if b.binary, err = rig.Build(ctx, b.dir); err != nil {
			return err
		}
	}
	b.gdi = newGDI()
	server := httptest.NewServer(b.gdi)
	defer server.Close()
	defer b.gdi.Close()
	b.gdiURL = server.URL

	for _, part := range parts {
		if err = part(ctx); err != nil {
			break
		}
	}
	fmt.Printf("\n%s\n\n", setting)
	return errors.Join(err, b.table.print(os.Stdout))
}

// withSite calls use with an empty directory and database, and then removes them.
func (b *bench) withSite(ctx context.Context, use func(rig.Site) error) error {
	dir, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	databaseURL, drop, err := rig.CreateDatabase(ctx, b.databaseURL)
	if err != nil {
		return err
	}
	return errors.Join(use(rig.Site{Binary: b.binary, Dir: dir, GDIURL: b.gdiURL, DatabaseURL: databaseURL}), drop())
}

// withServer calls use while a server runs on the site.
func withServer(ctx context.Context, site rig.Site, newServer func(rig.Site) (*rig.Server, error), use func(*rig.Server) error) error {
	server, err := newServer(site)
	if err != nil {
		return err
	}
	if err := rig.Start(ctx, server); err != nil {
		return err
	}
	if err := use(server); err != nil {
		rig.Kill(server)
		return fmt.Errorf("%w\nthe server's log ends:\n%s", err, server.LogTail())
	}
	return server.Stop()
}

// withPortal calls use while a new portal runs, with its default settings
// but for those given.
func (b *bench) withPortal(ctx context.Context, use func(*rig.Server) error, settings ...string) error {
	return b.withSite(ctx, func(site rig.Site) error {
		site.Settings = settings
		return withServer(ctx, site, rig.Site.Replica, use)
	})
}
