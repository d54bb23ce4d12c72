// Package migrations holds the portal's schema, embedded and forward-only.
//
// Each file is written once, in PostgreSQL's dialect; SQLite gets it with a few
// type names replaced, so the two schemas cannot drift apart.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"log/slog"
	"strings"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/gdi-portal/gdi-portal/store"
)

//go:embed *.sql
var files embed.FS

// Up brings the database, the job queue's tables included, to the schema of
// this build. Any number of processes may call it at once. It refuses a
// database that a later build has migrated.
func Up(ctx context.Context, db *store.DB) error {
	dialect, queue := goose.DialectPostgres, riverdriver.Driver[*sql.Tx](riverdatabasesql.New(db.SQL()))
	translate := strings.NewReplacer()
	if !db.Postgres() {
		dialect, queue = goose.DialectSQLite3, riversqlite.New(db.SQL())
		translate = strings.NewReplacer(" timestamptz", " timestamp", " bytea", " blob", " bigint", " integer", ` COLLATE "C"`, "")
	}
	steps, err := load(translate)
	if err != nil {
		return err
	}
	schema, err := goose.NewProvider(dialect, db.SQL(), nil, goose.WithGoMigrations(steps...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	queueSchema, err := rivermigrate.New(queue, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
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
		if _, err := queueSchema.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return fmt.Errorf("migrate the job queue: %w", err)
		}
		if _, err := schema.Up(ctx); err != nil {
			return fmt.Errorf("migrate: %w", err)
		}
		return nil
	})
}

func load(translate *strings.Replacer) ([]*goose.Migration, error) {
	entries, err := files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	var steps []*goose.Migration
	for _, entry := range entries {
		version, err := goose.NumericComponent(entry.Name())
		if err != nil {
			return nil, err
		}
		script, err := files.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		steps = append(steps, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, translate.Replace(string(script)))
			return err
		}}, nil))
	}
	return steps, nil
}
