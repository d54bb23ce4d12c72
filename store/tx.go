package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/jmoiron/sqlx"
)

// Tx is a write transaction. It belongs to one goroutine.
type Tx struct {
	db     *DB
	tx     *sqlx.Tx
	now    time.Time
	before []func() error
	after  []func()
}

// Write runs fn in a transaction, and commits it if fn returns nil.
//
// fn runs again if PostgreSQL picks it to break a deadlock, so it must change
// nothing but the transaction. It must not call the network, nor Write again:
// there may be a single writer. It may read through db, which sees only what
// was committed: transactions always leave a connection for reads.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	for try := 1; ; try++ {
		if err := db.write(ctx, fn); !deadlocked(err) || try == 3 {
			return err
		}
	}
}

func (db *DB) write(ctx context.Context, fn func(*Tx) error) error {
	leave, err := db.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer leave()
	end, err := db.transactions.take(ctx)
	if err != nil {
		return err
	}
	defer end()
	conn, err := db.writer.Connx(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	sqlTx, err := conn.BeginTxx(db.statementContext(ctx), nil)
	if err != nil {
		return err
	}
	defer sqlTx.Rollback() //nolint:errcheck // does nothing after a commit; otherwise fn's error is the one to report

	tx := &Tx{db: db, tx: sqlTx, now: db.Now()}
	if err := fn(tx); err != nil {
		return err
	}
	for _, hook := range tx.before {
		if err := hook(); err != nil {
			return err
		}
	}
	if err := sqlTx.Commit(); err != nil {
		return err
	}
	for _, hook := range tx.after {
		hook()
	}
	db.commits.announce()
	return nil
}

// statementContext shields SQLite's only writer from cancellation: its
// statements never wait on a network, and an interrupt costs the connection.
func (db *DB) statementContext(ctx context.Context) context.Context {
	if db.postgres {
		return ctx
	}
	return context.WithoutCancel(ctx)
}

// Now is the one timestamp of the transaction.
func (tx *Tx) Now() time.Time { return tx.now }

// SQL is the transaction itself, for libraries that bring their own queries.
func (tx *Tx) SQL() *sql.Tx { return tx.tx.Tx }

// BeforeCommit defers fn to the end of the transaction. Its error rolls back.
func (tx *Tx) BeforeCommit(fn func() error) { tx.before = append(tx.before, fn) }

// AfterCommit runs fn once the transaction has committed. fn must not block.
func (tx *Tx) AfterCommit(fn func()) { tx.after = append(tx.after, fn) }

// Get scans one row into dest, or returns [ErrNotFound].
func (tx *Tx) Get(ctx context.Context, dest any, query string, args ...any) error {
	query, args = tx.db.bind(query, args)
	return tx.tx.GetContext(tx.db.statementContext(ctx), dest, query, args...)
}

// GetLocked is Get for a SELECT whose row nobody else may change until the
// transaction ends.
func (tx *Tx) GetLocked(ctx context.Context, dest any, query string, args ...any) error {
	if tx.db.postgres {
		query += " FOR NO KEY UPDATE"
	}
	return tx.Get(ctx, dest, query, args...)
}

// Select appends every row to the slice that dest points at.
func (tx *Tx) Select(ctx context.Context, dest any, query string, args ...any) error {
	query, args = tx.db.bind(query, args)
	return tx.tx.SelectContext(tx.db.statementContext(ctx), dest, query, args...)
}

// Exec runs a statement and returns how many rows it changed.
func (tx *Tx) Exec(ctx context.Context, query string, args ...any) (changed int64, err error) {
	query, args = tx.db.bind(query, args)
	result, err := tx.tx.ExecContext(tx.db.statementContext(ctx), query, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// Lock waits until no other transaction holds the lock of that name, and holds
// it to the end. On SQLite a write transaction is alone already.
func (tx *Tx) Lock(ctx context.Context, name string) error {
	if !tx.db.postgres {
		return nil
	}
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, lockKey(name))
	return err
}
