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
	"time"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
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
	// Town, if set, is the only one whose database may be opened.
	Town string
	// MaxConnections and Now are those of [store.Config].
	MaxConnections int
	Now            func() time.Time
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
	version, err := SchemaVersion(ctx, db)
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
	db, _, err := s.open(ctx)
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

// OpenMigrated opens the database, created or brought to this build's schema, and records its town.
func (s Storage) OpenMigrated(ctx context.Context) (*store.DB, error) {
	db, _, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := s.bringUpToDate(ctx, db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenToFill is OpenMigrated for a database that is to take a copy. One that
// holds data is opened as it is, since the build that serves it may be an earlier one.
func (s Storage) OpenToFill(ctx context.Context) (db *store.DB, holdsData bool, err error) {
	if db, _, err = s.open(ctx); err != nil {
		return nil, false, err
	}
	full, err := tableWithData(ctx, db)
	if err == nil && full == "" {
		_, err = s.bringUpToDate(ctx, db)
	}
	if err != nil {
		return nil, false, errors.Join(err, db.Close())
	}
	return db, full != "", nil
}

// RenameTown corrects the acronym that the database has recorded.
func (s Storage) RenameTown(ctx context.Context, from, to string, out io.Writer) error {
	s.Town = "" // it may be either, in a settings file that is being corrected
	db, err := s.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := town.Rename(ctx, db, from, to); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "The database %s now belongs to %s. Set PORTAL_TOWN to that, and restart the portal.\n", s.Place(), town.Acronym(to))
	return err
}

// open is how every command gets the database. It refuses another town's, and a
// SQLite one that has been moved.
func (s Storage) open(ctx context.Context) (*store.DB, town.Owner, error) {
	if s.DatabaseURL == "" {
		if err := CheckNotMoved(s.DataDir); err != nil {
			return nil, town.Owner{}, err
		}
	}
	return s.connect(ctx)
}

// connect is open for those who may read a moved database.
func (s Storage) connect(ctx context.Context) (db *store.DB, owner town.Owner, err error) {
	if db, err = store.Open(ctx, store.Config{URL: s.DatabaseURL, Dir: s.DataDir, Now: s.Now, MaxConnections: s.MaxConnections}); err != nil {
		return nil, owner, err
	}
	if owner, err = town.Of(ctx, db); err == nil {
		err = owner.Admit(s.Town)
	}
	if err != nil {
		return nil, owner, errors.Join(err, db.Close())
	}
	return db, owner, nil
}

func (s Storage) bringUpToDate(ctx context.Context, db *store.DB) (town.Owner, error) {
	if err := migrations.Up(ctx, db); err != nil {
		return town.Owner{}, err
	}
	return town.Claim(ctx, db, s.Town)
}

// embedded is s without PostgreSQL.
func (s Storage) embedded() Storage {
	s.DatabaseURL = ""
	return s
}

// tableWithData is [table.FirstWithData] for a database at any schema.
func tableWithData(ctx context.Context, db *store.DB) (string, error) {
	var present []table.Table
	for _, t := range table.Portable() {
		if found, err := hasTable(ctx, db, t.Name); err != nil {
			return "", err
		} else if found {
			present = append(present, t)
		}
	}
	return table.FirstWithData(ctx, db, present)
}

// lastServed returns when a portal last ran on a database, or nil if none has.
func lastServed(ctx context.Context, db *store.DB) (at *time.Time, err error) {
	if found, err := hasTable(ctx, db, "intake_heartbeat"); err != nil || !found {
		return nil, err
	}
	err = db.Get(ctx, &at, `SELECT at FROM intake_heartbeat`)
	return at, err
}

func hasTable(ctx context.Context, db *store.DB, name string) (found bool, err error) {
	query := `SELECT count(*) > 0 FROM sqlite_schema WHERE name = $1`
	if db.Postgres() {
		query = `SELECT to_regclass($1::text) IS NOT NULL`
	}
	err = db.Get(ctx, &found, query, name)
	return found, err
}

// SchemaVersion returns the number of the last migration that a database has had.
func SchemaVersion(ctx context.Context, db *store.DB) (version int, err error) {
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
