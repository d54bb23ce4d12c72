package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"text/template"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/store"
)

//go:embed town.sql
var townSQL string

const (
	townAge           = 730 * 24 * time.Hour
	noticesPerCitizen = 10
)

// townFacts are what town.sql is given. Times are in Unix seconds.
type townFacts struct {
	Notices, Citizens, FirstDNI int
	Start, Span, Now            int64
	// Names is a query for n, given and surname.
	Names string
}

// dialect spells, as formats for fmt.Sprintf, what the two databases write differently.
type dialect struct {
	series, hex, pad, at, iso, year, bytes string
	// indexes lists the name and the definition of those that no constraint needs.
	indexes string
}

var (
	sqliteDialect = dialect{
		series:  "(WITH RECURSIVE up (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i + 1 < %v) SELECT i FROM up) AS series",
		hex:     "printf('%%0%dx', %v)",
		pad:     "printf('%%0%dd', %v)",
		at:      "datetime(%v, 'unixepoch') || '+00:00'",
		iso:     "strftime('%%Y-%%m-%%dT%%H:%%M:%%SZ', %v, 'unixepoch')",
		year:    "strftime('%%Y', %v, 'unixepoch')",
		bytes:   "CAST(%v AS blob)",
		indexes: "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL",
	}
	postgresDialect = dialect{
		series: "generate_series(0, CAST(%v AS bigint) - 1) AS i",
		hex:    "lpad(to_hex(%[2]v), %[1]d, '0')",
		pad:    "lpad(CAST(%[2]v AS text), %[1]d, '0')",
		at:     "to_timestamp(%v)",
		iso:    `to_char(to_timestamp(%v) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"')`,
		year:   "to_char(to_timestamp(%v), 'YYYY')",
		bytes:  "convert_to(%v, 'UTF8')",
		indexes: `SELECT indexname, indexdef FROM pg_indexes
			WHERE schemaname = current_schema AND indexname NOT IN (SELECT conname FROM pg_constraint)`,
	}
)

// functions are those of town.sql. They take and give SQL expressions.
func (d dialect) functions() template.FuncMap {
	of := func(format string) func(any) string { return func(x any) string { return fmt.Sprintf(format, x) } }
	hex := func(width int, format string, x any) string { return fmt.Sprintf(d.hex, width, fmt.Sprintf(format, x)) }
	tail := func(kind int, n string) string { return fmt.Sprintf("'-7000-8%03x-' || %s", kind, hex(12, "%v", n)) }
	return template.FuncMap{
		"series": of(d.series), "at": of(d.at), "iso": of(d.iso), "year": of(d.year), "bytes": of(d.bytes),
		"pad":  func(width int, n string) string { return fmt.Sprintf(d.pad, width, n) },
		"hash": func() string { return strings.Repeat("5a", 32) },
		// id is the nth of a kind, and sorts by time as those of store.NewID do.
		"id": func(t any, kind int, n string) string {
			const millis = "CAST(%v AS bigint) * 1000"
			return hex(8, millis+" / 65536", t) + " || '-' || " + hex(4, millis+" %% 65536", t) + " || " + tail(kind, n)
		},
		// uuid is one of GDI's, which are in no order.
		"uuid": func(kind int, n string) string {
			return hex(8, "(%v) * 2654435761 %% 4294967296", n) + " || '-0000' || " + tail(kind, n)
		},
	}
}

// townStatements returns the SQL that makes a town.
func townStatements(d dialect, notices int) ([]string, error) {
	var names []string
	for n := range givenNames {
		names = append(names, fmt.Sprintf("SELECT %d AS n, '%s' AS given, '%s' AS surname", n, givenNames[n], surnames[n]))
	}
	now := time.Now()
	facts := townFacts{
		Notices: notices, Citizens: notices / noticesPerCitizen, FirstDNI: firstDNI, Names: strings.Join(names, " UNION ALL "),
		Start: now.Add(-townAge).Unix(), Span: int64(townAge.Seconds()), Now: now.Unix(),
	}
	script, err := template.New("town").Funcs(d.functions()).Parse(townSQL)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := script.Execute(&text, facts); err != nil {
		return nil, err
	}
	return strings.Split(strings.TrimSpace(text.String()), ";\n"), nil
}

func openStore(ctx context.Context, site rig.Site) (*store.DB, error) {
	return store.Open(ctx, store.Config{URL: site.DatabaseURL, Dir: filepath.Join(site.Dir, "data")})
}

// fillTown stores a town on a site that no portal is serving, unless it has one.
func fillTown(ctx context.Context, site rig.Site, notices int) error {
	db, err := openStore(ctx, site)
	if err != nil {
		return err
	}
	var filled bool
	if err = migrations.Up(ctx, db); err == nil {
		err = db.Get(ctx, &filled, `SELECT name <> '' FROM municipality`)
	}
	if err := errors.Join(err, db.Close()); err != nil || filled {
		return err
	}
	log.Printf("lists: storing a town of %d notices", notices)
	// A connection of its own, with no timeouts and nothing spent on durability.
	d, driver, source := postgresDialect, "postgres", site.DatabaseURL
	before, after := []string{"SET work_mem = '256MB'", "SET maintenance_work_mem = '256MB'", "SET jit = off"}, []string{"VACUUM ANALYZE"}
	if site.DatabaseURL == "" {
		d, driver, source = sqliteDialect, "sqlite", filepath.Join(site.Dir, "data", store.SQLiteFile)
		before, after = []string{"PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF", "PRAGMA cache_size = -262144"}, nil
	}
	fill, err := townStatements(d, notices)
	if err != nil {
		return err
	}
	pool, err := sql.Open(driver, source)
	if err != nil {
		return err
	}
	defer pool.Close()
	pool.SetMaxOpenConns(1)
	drop, create, err := indexStatements(ctx, pool, d)
	if err != nil {
		return err
	}
	for _, statements := range [][]string{before, drop, fill, create, after} {
		for _, statement := range statements {
			if _, err := pool.ExecContext(ctx, statement); err != nil {
				return fmt.Errorf("%w in:\n%s", err, statement)
			}
		}
	}
	return nil
}

// indexStatements returns those that drop the indexes and make them again:
// building one whole is several times quicker than adding to it row by row.
func indexStatements(ctx context.Context, pool *sql.DB, d dialect) (drop, create []string, err error) {
	rows, err := pool.QueryContext(ctx, d.indexes)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var name, definition string
		if err := rows.Scan(&name, &definition); err != nil {
			return nil, nil, err
		}
		drop, create = append(drop, "DROP INDEX "+name), append(create, definition)
	}
	return drop, create, rows.Err()
}
