// Package store puts SQLite and PostgreSQL behind one handle.
//
// One set of queries serves both: write them with $1 placeholders, ON CONFLICT
// and RETURNING. Arguments are made safe for either database on their way in:
// times become UTC with microsecond precision, text goes through [Text], and a
// []string fills an IN list, as in "id IN ($1)" or "id NOT IN ($1)", whatever
// its length.
//
// A commit is on disk when it returns, on both. PostgreSQL may be behind a
// pooler, in session or transaction mode.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
)

// UTF8 is the [DB.Encoding] that holds any text. SQLite always has it.
const UTF8 = "UTF8"

// Config says which database to open.
type Config struct {
	// URL is a postgres:// URL. Empty means SQLite, in Dir.
	URL string
	// Dir holds the SQLite files. It is created if missing.
	Dir string
	// Now is the clock of the handle and its transactions. Nil means time.Now.
	Now func() time.Time
	// MaxConnections bounds the connections that the handle has open at once,
	// those of [DB.Reserved] included. Zero means [DefaultConnections]. SQLite
	// uses at most five: one writes, and the rest read.
	MaxConnections int
}

// The values of [Config.MaxConnections].
const (
	DefaultConnections = 16
	// MinConnections is one reserved, one for a transaction and one for reads.
	MinConnections = 3
)

// DB is a database handle, safe for concurrent use.
type DB struct {
	reader, writer *sqlx.DB // one and the same on PostgreSQL
	reserved       *DB      // nil in the reserved handle itself
	postgres       bool
	dir            string
	name           string
	encoding       string
	now            func() time.Time
	migrating      atomic.Int32 // calls of Exclusively under way
	connections    int
	transactions   turns // nil where reads have a pool of their own
	unhurried      turns
	commits        commits
}

// Querier reads, inside a transaction or outside one.
type Querier interface {
	Get(ctx context.Context, dest any, query string, args ...any) error
	Select(ctx context.Context, dest any, query string, args ...any) error
}

// Open connects to the database. It does not migrate it.
func Open(ctx context.Context, cfg Config) (*DB, error) {
	db := &DB{postgres: cfg.URL != "", dir: cfg.Dir, now: cfg.Now, encoding: UTF8, name: "gdi-portal-" + NewID(time.Now())}
	db.connections, db.unhurried = cmp.Or(cfg.MaxConnections, DefaultConnections), make(turns, 1)
	if db.connections < MinConnections {
		return nil, fmt.Errorf("the database needs at least %d connections, not %d", MinConnections, db.connections)
	}
	if db.now == nil {
		db.now = time.Now
	}
	open := db.openSQLite
	if db.postgres {
		open = func(ctx context.Context) error { return db.openPostgres(ctx, cfg.URL) }
	}
	if err := open(ctx); err != nil {
		return nil, err
	}
	return db, nil
}

// Close releases every connection.
func (db *DB) Close() error {
	return errors.Join(db.reader.Close(), db.writer.Close(), db.Reserved().writer.Close())
}

// Reserved returns a handle for the few short statements that must not queue
// behind other callers. On PostgreSQL it has connections of its own. SQLite has
// one writer, so there it shares db's. Its commits do not count for db's
// [DB.NextCommit]. Closing db closes both.
func (db *DB) Reserved() *DB { return cmp.Or(db.reserved, db) }

func (db *DB) reserve(reader, writer *sqlx.DB) {
	db.reserved = &DB{reader: reader, writer: writer, postgres: db.postgres, dir: db.dir, name: db.name, encoding: db.encoding, now: db.now}
}

// Now reads the handle's clock, at the precision that times are stored with.
func (db *DB) Now() time.Time { return stored(db.now()) }

// Postgres reports whether the database is PostgreSQL rather than SQLite.
func (db *DB) Postgres() bool { return db.postgres }

// Encoding returns the name that PostgreSQL has for the database's encoding.
// Any but [UTF8] refuses some text: see [Unencodable].
func (db *DB) Encoding() string { return db.encoding }

// Name tells this handle from all others. PostgreSQL shows it as the
// application_name of its connections.
func (db *DB) Name() string { return db.name }

// SQL is the writing pool, for libraries that bring their own queries.
func (db *DB) SQL() *sql.DB { return db.writer.DB }

// Get scans one row into dest, or returns [ErrNotFound].
func (db *DB) Get(ctx context.Context, dest any, query string, args ...any) error {
	leave, err := db.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer leave()
	query, args = db.bind(query, args)
	return db.reader.GetContext(ctx, dest, query, args...)
}

// Select appends every row to the slice that dest points at.
func (db *DB) Select(ctx context.Context, dest any, query string, args ...any) error {
	leave, err := db.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer leave()
	query, args = db.bind(query, args)
	return db.reader.SelectContext(ctx, dest, query, args...)
}

// Exec commits one statement and returns how many rows it changed.
func (db *DB) Exec(ctx context.Context, query string, args ...any) (changed int64, err error) {
	err = db.Write(ctx, func(tx *Tx) error {
		changed, err = tx.Exec(ctx, query, args...)
		return err
	})
	return changed, err
}

// Exclusively runs fn while no other process that uses this database runs
// Exclusively. It is meant for changes of schema: meanwhile no timeout, of the
// handle or of the server, cuts a transaction short.
func (db *DB) Exclusively(ctx context.Context, fn func() error) error {
	db.migrating.Add(1)
	defer db.migrating.Add(-1)
	lock := db.lockFile
	if db.postgres {
		lock = db.lockSchema
	}
	unlock, err := lock(ctx)
	if err != nil {
		return err
	}
	err = errors.Join(fn(), unlock())
	if db.postgres {
		// Close the connection that the lock took: many portals may be starting on this server.
		db.writer.SetMaxIdleConns(1)
		db.writer.SetMaxIdleConns(db.writer.Stats().MaxOpenConnections)
	}
	return err
}
