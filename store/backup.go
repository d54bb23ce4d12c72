package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Backup copies a SQLite database, as it stood at one instant, into dir, which
// must exist and hold no database. Other processes go on writing meanwhile.
// PostgreSQL has pg_dump for this.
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
	if _, err = db.writer.ExecContext(ctx, `VACUUM INTO $1`, path); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
