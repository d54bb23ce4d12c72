// Package upkeep is the work of keeping a portal running: checking its setup,
// migrating and backing up its storage, verifying its ledger, and erasing what
// has outlived retention.
package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/store"
)

// blobDir holds PDFs and large filings, inside the data directory.
const blobDir = "blobs"

var errNoDatabase = errors.New("there is no portal database")

// Storage is where a portal keeps its data. With no DatabaseURL the database is
// SQLite, and with no BlobURL the blobs are files, both under DataDir.
type Storage struct {
	DataDir, DatabaseURL, BlobURL string
	// SealKey and SealCert are files. With none, the key is in the database.
	SealKey, SealCert string
}

// BlobDir is where the blobs are if there is no BlobURL.
func (s Storage) BlobDir() string { return filepath.Join(s.DataDir, blobDir) }

// Migrate creates the database or brings it to this build's schema.
func (s Storage) Migrate(ctx context.Context, out io.Writer) error {
	db, err := s.OpenMigrated(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	version, err := schemaVersion(ctx, db)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "The database %s is up to date, at schema %d.\n", s.Place(), version)
	return err
}

// OpenExisting opens the database beside any running portal, and changes
// nothing. Where no portal has been, it fails and says so.
func (s Storage) OpenExisting(ctx context.Context) (*store.DB, error) {
	missing := fmt.Errorf("%w %s; PORTAL_DATA_DIR and DATABASE_URL must be those that serve has", errNoDatabase, s.Place())
	if s.DatabaseURL == "" {
		if _, err := os.Stat(filepath.Join(s.DataDir, store.SQLiteFile)); errors.Is(err, fs.ErrNotExist) {
			return nil, missing
		}
	}
	db, err := store.Open(ctx, store.Config{URL: s.DatabaseURL, Dir: s.DataDir})
	if err != nil {
		return nil, err
	}
	found, err := hasTable(ctx, db, "goose_db_version")
	if err == nil && !found {
		err = missing
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenMigrated opens the database, created or brought to this build's schema.
func (s Storage) OpenMigrated(ctx context.Context) (*store.DB, error) {
	db, err := store.Open(ctx, store.Config{URL: s.DatabaseURL, Dir: s.DataDir})
	if err != nil {
		return nil, err
	}
	if err := migrations.Up(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func hasTable(ctx context.Context, db *store.DB, name string) (found bool, err error) {
	query := `SELECT count(*) > 0 FROM sqlite_schema WHERE name = $1`
	if db.Postgres() {
		query = `SELECT to_regclass($1::text) IS NOT NULL`
	}
	err = db.Get(ctx, &found, query, name)
	return found, err
}

func schemaVersion(ctx context.Context, db *store.DB) (version int, err error) {
	err = db.Get(ctx, &version, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	return version, err
}

// Place says where the database is, without quoting a URL.
func (s Storage) Place() string {
	if s.DatabaseURL != "" {
		return "in PostgreSQL at DATABASE_URL"
	}
	dir, _ := filepath.Abs(s.DataDir) // fails only with no working directory
	return "in SQLite under " + dir
}
