package store

import (
	"context"
	"errors"
)

// Checkpoint empties SQLite's write-ahead log, in which deleted rows can still
// be read until it is written over. Writers wait meanwhile, so it gives way
// within a second to a long reader such as a backup, and then leaves the log as
// it is. On PostgreSQL it does nothing.
func (db *DB) Checkpoint(ctx context.Context) error {
	if db.postgres {
		return nil
	}
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	for _, pragma := range []string{"busy_timeout(1000)", "wal_checkpoint(TRUNCATE)", sqliteBusyTimeout} {
		_, failure := conn.ExecContext(db.statementContext(ctx), "PRAGMA "+pragma)
		err = errors.Join(err, failure)
	}
	return err
}
