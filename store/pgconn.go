package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"sync/atomic"
)

// A pooler refuses most settings when a client connects, and may give each
// transaction to another of the server's sessions. So nothing rests on a
// session: every transaction states its own terms, in the round trip that
// begins it.
const (
	durable = `SET LOCAL synchronous_commit = on; `
	// A replica that freezes in a transaction must not keep its locks.
	workTerms = durable + `SET LOCAL idle_in_transaction_session_timeout = '30s'`
	// A change of schema may take any time. Older servers lack some of these settings.
	migrationTerms = durable + `SELECT set_config(name, '0', true) FROM pg_settings
		WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')`

	// selectDurably begins a statement that is a transaction by itself.
	selectDurably = `SELECT set_config('synchronous_commit', 'on', true)`
)

// postgresConnector opens connections whose transactions begin as above, those
// of libraries included.
type postgresConnector struct {
	driver.Connector
	migrating *atomic.Int32
}

// pqConn is what database/sql uses of the driver's connection, which is also
// its own transaction.
type pqConn interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
	driver.Tx
}

func (c postgresConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return postgresConn{conn.(pqConn), c.migrating}, nil
}

type postgresConn struct {
	pqConn
	migrating *atomic.Int32
}

// BeginTx never calls the driver's own, which would leave behind a watcher of
// its context that every later commit on the connection trips over.
func (c postgresConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	isolation := cmp.Or(sql.IsolationLevel(options.Isolation), sql.LevelReadCommitted)
	access, terms := "READ WRITE", workTerms
	if options.ReadOnly {
		access = "READ ONLY"
	}
	if c.migrating.Load() > 0 {
		terms = migrationTerms
	}
	_, err := c.ExecContext(ctx, "BEGIN ISOLATION LEVEL "+isolation.String()+" "+access+"; "+terms, nil)
	switch {
	case postgresCode(err) != "":
		// The transaction may have begun and failed, so the connection is dropped.
		return nil, fmt.Errorf("%w: %w", driver.ErrBadConn, err)
	case err != nil:
		return nil, err
	}
	return c.pqConn, nil
}
