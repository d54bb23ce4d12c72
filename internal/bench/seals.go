package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/store"
)

// eventsPerCallback sets how many callbacks arrive while the old events are sealed.
const eventsPerCallback = 50

// measureSeals starts a portal on a ledger that has no seals, as after an
// upgrade, and sends it callbacks meanwhile.
func (b *bench) measureSeals(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, b.citizens)
	if err != nil {
		return err
	}
	bodies, err := b.gdi.notify(ctx, citizens, max(b.events/eventsPerCallback, 1), 0)
	if err != nil {
		return err
	}
	return b.withSite(ctx, func(site rig.Site) error {
		db, err := store.Open(ctx, store.Config{URL: site.DatabaseURL, Dir: filepath.Join(site.Dir, "data")})
		if err != nil {
			return err
		}
		defer db.Close()
		log.Printf("seals: storing %d events", b.events)
		if err := storeOldEvents(ctx, db, b.events); err != nil {
			return err
		}
		start := time.Now()
		return withServer(ctx, site, rig.Site.Replica, func(portal *rig.Server) error {
			var (
				d    delivery
				took time.Duration
			)
			group, ctx := errgroup.WithContext(ctx)
			group.Go(func() (err error) { d, _, err = b.fill(ctx, portal, bodies); return err })
			group.Go(func() error {
				defer func() { took = time.Since(start) }()
				return rig.Await(ctx, 10*time.Minute, "the old events to be sealed", func(ctx context.Context) (done bool, err error) {
					err = db.Get(ctx, &done, `SELECT coalesce(max(last_seq), 0) >= $1 FROM seals`, b.events)
					return done, err
				})
			})
			if err := group.Wait(); err != nil {
				return err
			}
			b.table.section(fmt.Sprintf("%d old events, while %d callbacks arrive", b.events, len(bodies)), "", "portal")
			b.table.row("all sealed, from the start", "", seconds(took), "", "under 120 s", verdict(took < 2*time.Minute))
			b.table.row("p99 of an acknowledgement", "", millis(quantile(d.latencies, 0.99)), "", "", "")
			b.table.memoryRow("peak memory", "", portal.Process().PeakMemory(), 100)
			return nil
		})
	})
}

// oldEvent is a notice's event without its evidence and its last brace. Its arguments are an ID and a hash.
const oldEvent = `{"api_version":"2026-12-25","data":{"callback_sha256":"%[2]s","case_id":"%[1]s","citizen_id":"%[1]s","document_id":"%[1]s",` +
	`"notification_id":"%[1]s","official_number":"RESO-2026-00000001-MSOL-OBRA"},"id":"%[1]s",` +
	`"links":{"notification":"https://portal.example.org/api/v1/citizens/%[1]s/notifications/%[1]s"},` +
	`"occurred_at":"2026-12-25T20:34:28.111Z","type":"notification.available"`

// storeOldEvents makes a ledger of n events, hashed as docs/ledger.md says, whose PDFs need no archiving.
func storeOldEvents(ctx context.Context, db *store.DB, n int) error {
	if err := migrations.Up(ctx, db); err != nil {
		return err
	}
	var rows []store.Row
	head := strings.Repeat("0", 2*sha256.Size)
	for seq := 1; seq <= n; seq++ {
		id, previous := fmt.Sprintf("01a2aee9-808f-7000-8000-%012d", seq), head
		event := fmt.Sprintf(oldEvent, id, previous)
		head = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d\n%s\n%s}", seq, previous, event)))
		line := fmt.Sprintf(`%s,"evidence":{"seq":%d,"hash":"%s","prev_hash":"%s"}}`, event, seq, head, previous)
		if rows = append(rows, store.Row{seq, "notification.available", id, line}); len(rows) < 5000 && seq < n {
			continue
		}
		err := db.Write(ctx, func(tx *store.Tx) error {
			return tx.Insert(ctx, "ledger_events (seq, type, notification_id, line)", rows)
		})
		if err != nil {
			return err
		}
		rows = rows[:0]
	}
	if _, err := db.Exec(ctx, `INSERT INTO ledger_cursors (name, seq) VALUES ('archive', $1)`, n); err != nil {
		return err
	}
	_, err := db.Exec(ctx, `UPDATE ledger_head SET seq = $1, hash = $2`, n, head)
	return err
}
