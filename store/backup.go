package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
)

// Backup copies a SQLite database, as it stood at one instant, into dir, which
// must exist and hold no database. Other processes go on writing meanwhile.
// It fails on PostgreSQL.
func (db *DB) Backup(ctx context.Context, dir string) error {
	if db.postgres {
		return errors.New("only SQLite can be backed up this way")
	}
	// Absolute, so that SQLite cannot take it for a URI.
	path, err := filepath.Abs(filepath.Join(dir, SQLiteFile))
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	if _, err := db.writer.ExecContext(ctx, `VACUUM INTO $1`, path); err != nil {
		return err
	}
	// The copy belongs to no run: see MarkLog. It has the journal mode that Open
	// would set, so that opening it changes no byte. The commit syncs the file.
	backup, err := connectSQLite(path, sqliteWriter)
	if err != nil {
		return err
	}
	_, err = backup.ExecContext(ctx, `PRAGMA user_version = 0`)
	return errors.Join(err, backup.Close())
}

// OpenReadOnly opens the SQLite database in dir without changing it, so dir may
// be a backup, or on a disk that cannot be written. No other process may be
// writing to it. A log that a crash left is read, and stays as it is.
func OpenReadOnly(ctx context.Context, dir string) (*DB, error) {
	path, err := filepath.Abs(filepath.Join(dir, SQLiteFile))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	options := sqliteCommon + "&mode=ro"
	if !hasContent(path + "-wal") {
		options += "&immutable=1" // or SQLite would make a log
	} else if err := checkLog(ctx, path); err != nil {
		return nil, err
	}
	pool, err := connectSQLite(path, options)
	if err != nil {
		return nil, err
	}
	return &DB{reader: pool, writer: pool, dir: dir, now: time.Now, encoding: UTF8}, nil
}

// connectSQLite returns a pool that has yet to open the file at an absolute path.
func connectSQLite(path, options string) (*sqlx.DB, error) {
	dsn := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: options}
	connector, err := sqlite.NewConnector(dsn.String())
	if err != nil {
		return nil, err
	}
	return sqlx.NewDb(sql.OpenDB(preparing{connector}), "sqlite"), nil
}
