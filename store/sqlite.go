package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/jmoiron/sqlx"
)

// SQLiteFile is the name of the database inside [Config.Dir].
const SQLiteFile = "portal.db"

const (
	sqliteBusyTimeout = "busy_timeout(10000)"

	sqliteCommon = "_pragma=" + sqliteBusyTimeout + "&_time_format=sqlite&_timezone=UTC"
	// Any commit empties a reader's cache, so a larger one would seldom pay for its memory.
	sqliteReader = sqliteCommon + "&_pragma=query_only(1)&_pragma=cache_size(-512)"
	// secure_delete keeps what retention erases from lingering in free pages.
	// A longer log copies an index's pages back less often.
	sqliteWriter = sqliteCommon + "&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=journal_size_limit(67108864)&_pragma=cache_size(-8192)" +
		"&_pragma=wal_autocheckpoint(10000)"

	sqliteReaders = 4
)

// openSQLite opens one writing connection, which makes writers queue in the
// process instead of spinning on the file's lock, and a pool that only reads.
func (db *DB) openSQLite(ctx context.Context) error {
	path, err := filepath.Abs(filepath.Join(db.dir, SQLiteFile))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(db.dir, 0o700); err != nil {
		return err
	}
	open := func(options string, conns int) (*sqlx.DB, error) {
		pool, err := connectSQLite(path, options)
		if err != nil {
			return nil, err
		}
		if err := pool.PingContext(ctx); err != nil {
			return nil, fmt.Errorf("open %s: %w", path, errors.Join(err, pool.Close()))
		}
		pool.SetMaxOpenConns(conns)
		pool.SetMaxIdleConns(conns)
		return pool, nil
	}
	// Switching a new file to WAL does not wait for other processes; the lock does.
	return db.Exclusively(ctx, func() (err error) {
		if err := admitLog(ctx, path); err != nil {
			return err
		}
		if db.writer, err = open(sqliteWriter, 1); err != nil {
			return err
		}
		if db.reader, err = open(sqliteReader, min(db.connections-1, sqliteReaders)); err != nil {
			return errors.Join(err, db.writer.Close())
		}
		db.reader.SetConnMaxIdleTime(time.Minute) // each has its own cache of pages and statements
		db.reserve(db.reader, db.writer)
		return nil
	})
}

func (db *DB) lockFile(ctx context.Context) (unlock func() error, err error) {
	lock := flock.New(filepath.Join(db.dir, "schema.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return lock.Unlock, nil
}
