// Package migrations holds the portal's schema, embedded and forward-only.
//
// Each file is written once, in PostgreSQL's dialect; SQLite gets it with a few
// type names replaced, so the two schemas cannot drift apart. Where the two must
// differ, a migration is a pair instead, NNN_name.postgres.sql and
// NNN_name.sqlite.sql, each run as it is written.
//
// A migration is one transaction, and may take any time.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"github.com/gdi-portal/gdi-portal/store"
)

//go:embed *.sql
var files embed.FS

// Up brings the database to the schema of this build.
// Any number of processes may call it at once. It refuses a
// database that a later build has migrated, and a new one that is not UTF-8.
func Up(ctx context.Context, db *store.DB) error {
	dialect := goose.DialectPostgres
	if !db.Postgres() {
		dialect = goose.DialectSQLite3
	}
	steps, err := load(files, db.Postgres())
	if err != nil {
		return err
	}
	schema, err := goose.NewProvider(dialect, db.SQL(), nil, goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	return db.Exclusively(ctx, func() error {
		current, target, err := schema.GetVersions(ctx)
		if err != nil {
			return fmt.Errorf("read the schema's version: %w", err)
		}
		if current > target {
			return fmt.Errorf("the database has schema %d and this build knows only %d: run the later build", current, target)
		}
		if current == 0 && db.Encoding() != store.UTF8 {
			return fmt.Errorf("the database's encoding is %s, and the portal needs UTF-8: "+
				"make another with createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0", db.Encoding())
		}
		if _, err := schema.Up(ctx); err != nil {
			return fmt.Errorf("migrate: %w", err)
		}
		return nil
	})
}

// load makes goose's migrations of the scripts for one database.
func load(dir fs.FS, postgres bool) ([]*goose.Migration, error) {
	scripts, err := readScripts(dir, postgres)
	if err != nil {
		return nil, err
	}
	var steps []*goose.Migration
	for _, s := range scripts {
		steps = append(steps, goose.NewGoMigration(s.version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, s.sql)
			return err
		}}, nil))
	}
	return steps, nil
}

type script struct {
	version int64
	sql     string
}

var toSQLite = strings.NewReplacer(" timestamptz", " timestamp", " bytea", " blob", " bigint", " integer", ` COLLATE "C"`, "")

// readScripts returns what one database must run. Half a pair is an error on
// both, so that their versions always agree.
func readScripts(dir fs.FS, postgres bool) (scripts []script, err error) {
	own, other := ".postgres.sql", ".sqlite.sql"
	if !postgres {
		own, other = other, own
	}
	names, err := fs.Glob(dir, "*.sql")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if stem, ok := strings.CutSuffix(name, other); ok {
			if !slices.Contains(names, stem+own) {
				return nil, fmt.Errorf("migration %s lacks %s", name, stem+own)
			}
			continue
		}
		stem, paired := strings.CutSuffix(name, own)
		if paired && !slices.Contains(names, stem+other) {
			return nil, fmt.Errorf("migration %s lacks %s", name, stem+other)
		}
		version, err := goose.NumericComponent(name)
		if err != nil {
			return nil, err
		}
		content, err := fs.ReadFile(dir, name)
		if err != nil {
			return nil, err
		}
		text := string(content)
		if !postgres && !paired {
			text = toSQLite.Replace(text)
		}
		scripts = append(scripts, script{version, text})
	}
	return scripts, nil
}
