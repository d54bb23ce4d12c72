package portal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

var errNoDatabase = errors.New("there is no portal database")

// Migrate creates the database or brings it to this build's schema. It needs
// only the database's settings.
func Migrate(ctx context.Context, env Env, out io.Writer) error {
	cfg, err := env.databaseConfig()
	if err != nil {
		return err
	}
	db, err := openMigrated(ctx, store.Config{URL: cfg.DatabaseURL, Dir: cfg.DataDir})
	if err != nil {
		return err
	}
	defer db.Close()
	version, err := schemaVersion(ctx, db)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "The database %s is up to date, at schema %d.\n", cfg.databasePlace(), version)
	return err
}

// ExportLedger writes every event to out, one a line. It needs only the
// database's settings.
func ExportLedger(ctx context.Context, env Env, out io.Writer) error {
	return withLedger(ctx, env, func(l *ledger.Ledger) error { return l.Export(ctx, out) })
}

// VerifyLedger checks the chain in export or, if that is nil, in the database,
// and writes its head to out only if it is whole. Unless head is empty, the
// chain must pass through that SEQ:HASH. An error names the first bad seq.
func VerifyLedger(ctx context.Context, env Env, export io.Reader, head string, out io.Writer) error {
	var want *ledger.Head
	if head != "" {
		parsed, err := ledger.ParseHead(head)
		if err != nil {
			return err
		}
		want = &parsed
	}
	report := func(reached ledger.Head, err error) error {
		if err == nil {
			_, err = fmt.Fprintln(out, reached)
		}
		return err
	}
	if export != nil {
		return report(ledger.VerifyExport(export, want))
	}
	return withLedger(ctx, env, func(l *ledger.Ledger) error { return report(l.Verify(ctx, want)) })
}

func withLedger(ctx context.Context, env Env, use func(*ledger.Ledger) error) error {
	cfg, err := env.databaseConfig()
	if err != nil {
		return err
	}
	db, err := openExisting(ctx, cfg)
	if err != nil {
		return err
	}
	defer db.Close()
	return use(ledger.New(db, ""))
}

// databaseConfig reads the settings, and minds only those of the database.
func (env Env) databaseConfig() (Config, error) {
	cfg, bad := env.config(io.Discard)
	return cfg, bad.among("PORTAL_DATA_DIR", "DATABASE_URL").err()
}

// openExisting opens the database beside any running portal, and changes
// nothing. Where no portal has been, it fails with errNoDatabase.
func openExisting(ctx context.Context, cfg Config) (*store.DB, error) {
	missing := fmt.Errorf("%w %s; PORTAL_DATA_DIR and DATABASE_URL must be those that serve has", errNoDatabase, cfg.databasePlace())
	hasSchema := `SELECT to_regclass('goose_db_version') IS NOT NULL`
	if cfg.DatabaseURL == "" {
		hasSchema = `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'goose_db_version'`
		if _, err := os.Stat(filepath.Join(cfg.DataDir, store.SQLiteFile)); errors.Is(err, fs.ErrNotExist) {
			return nil, missing
		}
	}
	db, err := store.Open(ctx, store.Config{URL: cfg.DatabaseURL, Dir: cfg.DataDir})
	if err != nil {
		return nil, err
	}
	var found bool
	if err = db.Get(ctx, &found, hasSchema); err == nil && !found {
		err = missing
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func openMigrated(ctx context.Context, cfg store.Config) (*store.DB, error) {
	db, err := store.Open(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if err := migrations.Up(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// warnOfEncoding logs that a database which was already in use is not UTF-8.
func (p *Portal) warnOfEncoding(ctx context.Context) {
	if encoding := p.db.Encoding(); encoding != store.UTF8 {
		p.log.WarnContext(ctx, "the database is not UTF-8, so it may refuse notices; gdi-portal check says how to convert it", "encoding", encoding)
	}
}

func schemaVersion(ctx context.Context, db *store.DB) (version int, err error) {
	err = db.Get(ctx, &version, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	return version, err
}

// databasePlace says where the database is, without quoting a URL.
func (c Config) databasePlace() string {
	if c.DatabaseURL != "" {
		return "in PostgreSQL at DATABASE_URL"
	}
	dir, _ := filepath.Abs(c.DataDir) // fails only with no working directory
	return "in SQLite under " + dir
}
