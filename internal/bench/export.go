package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	exportedNotices  = 500_000
	exportedCitizens = 50_000
)

// measureExport downloads the CSV file of a large town's notices.
func (b *bench) measureExport(ctx context.Context) error {
	return b.withSite(ctx, func(site rig.Site) error {
		log.Printf("export: storing %d notices", exportedNotices)
		if err := storeNotices(ctx, site); err != nil {
			return err
		}
		token, err := site.Command(ctx, "token", "create", "export", "--scope", "admin").Output()
		if err != nil {
			return fmt.Errorf("token create: %w", err)
		}
		return withServer(ctx, site, rig.Site.Replica, func(portal *rig.Server) error {
			start := time.Now()
			header := http.Header{"Authorization": {"Bearer " + strings.TrimSpace(string(token))}}
			resp, err := portal.Request(ctx, http.MethodGet, "/api/v1/admin/exports/notifications.csv", header, nil)
			if err != nil {
				return err
			}
			defer resp.Body.Close()
			lines, count := bufio.NewScanner(resp.Body), 0
			for lines.Scan() {
				count++
			}
			if err := lines.Err(); err != nil {
				return fmt.Errorf("read the export: %w", err)
			} else if count != exportedNotices+1 {
				return fmt.Errorf("the export was answered %s, with %d lines", resp.Status, count)
			}
			b.table.section(fmt.Sprintf("A CSV file of %d notices", exportedNotices), "took", "portal")
			b.table.memoryRow("peak memory", seconds(time.Since(start)), portal.Process().PeakMemory(), 100)
			return nil
		})
	})
}

// storeNotices writes rows straight into the site's database: as callbacks they would take minutes.
func storeNotices(ctx context.Context, site rig.Site) error {
	db, err := store.Open(ctx, store.Config{URL: site.DatabaseURL, Dir: filepath.Join(site.Dir, "data")})
	if err != nil {
		return err
	}
	defer db.Close()
	if err := migrations.Up(ctx, db); err != nil {
		return err
	}
	id := func(i int) string { return fmt.Sprintf("01a2aee9-808f-7000-8000-%012d", i) }
	err = insertRows(ctx, db, "citizens (id, gdi_id, country_id, country_key, full_name)", exportedCitizens, func(i int) store.Row {
		cuil := fmt.Sprintf("27%08d0", i)
		return store.Row{id(i), id(i), cuil, cuil, "Inés Ejemplo Muñoz"}
	})
	if err != nil {
		return err
	}
	const notices = `notices (id, citizen_id, case_id, document_id, callback_id,
		case_number, case_reference, official_number, document_name, available_at)`
	return insertRows(ctx, db, notices, exportedNotices, func(i int) store.Row {
		return store.Row{
			id(i), id(i % exportedCitizens), id(i), id(i), id(i),
			fmt.Sprintf("EE-2026-%06d-MSOL-OBRA", i), "Permiso de obra en Av. Belgrano 450",
			fmt.Sprintf("RESO-2026-%08d-MSOL-OBRA", i), "Resolución de aprobación de planos", db.Now(),
		}
	})
}

func insertRows(ctx context.Context, db *store.DB, into string, n int, row func(i int) store.Row) error {
	const batch = 5000
	for first := 0; first < n; first += batch {
		var rows []store.Row
		for i := first; i < min(first+batch, n); i++ {
			rows = append(rows, row(i))
		}
		if err := db.Write(ctx, func(tx *store.Tx) error { return tx.Insert(ctx, into, rows) }); err != nil {
			return err
		}
	}
	return nil
}
