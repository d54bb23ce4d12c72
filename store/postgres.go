package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/fnv"
	"net/url"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
)

const (
	// A quarter of the connections are for [DB.Reserved], up to maxReserved.
	maxReserved = 3
	// Connections that go unused for so long are closed. Those used last are used
	// first, so an idle portal is left with one of each kind.
	sharedIdleTime   = 10 * time.Second
	reservedIdleTime = 30 * time.Second
)

func (db *DB) openPostgres(ctx context.Context, rawURL string) error {
	cfg, err := pq.NewConfig(rawURL)
	if errors.As(err, new(*url.Error)) {
		// Its text quotes the URL, password and all.
		return errors.New("the PostgreSQL URL does not parse; percent-encode any special character in the password")
	} else if err != nil {
		return fmt.Errorf("the PostgreSQL URL: %w", err)
	}
	cfg.ApplicationName = db.name
	// One round trip for a query instead of two, between which a pooler could
	// change the session and lose the prepared statement.
	cfg.BinaryParameters = true
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, 5*time.Second)
	if cfg.Runtime == nil {
		cfg.Runtime = map[string]string{}
	}
	cfg.Runtime["timezone"] = "UTC" // one of the few settings that poolers carry from session to session

	connector, err := pq.NewConnectorConfig(cfg)
	if err != nil {
		return fmt.Errorf("the PostgreSQL URL: %w", err)
	}
	connector.Dialer(dialer{&db.migrating})
	newPool := func(conns int, idleTime time.Duration) *sqlx.DB {
		pool := sqlx.NewDb(sql.OpenDB(postgresConnector{connector, &db.migrating}), "postgres")
		pool.SetMaxOpenConns(conns)
		pool.SetMaxIdleConns(conns)
		pool.SetConnMaxIdleTime(idleTime)
		return pool
	}
	reserved := min(max(db.connections/4, 1), maxReserved)
	shared := newPool(db.connections-reserved, sharedIdleTime)
	// Transactions that held every connection, and each waited to read on another, would wait for ever.
	db.transactions = make(turns, db.connections-reserved-1)
	db.reader, db.writer = shared, shared
	if err := db.probePostgres(ctx); err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", errors.Join(err, shared.Close()))
	}
	own := newPool(reserved, reservedIdleTime)
	db.reserve(own, own)
	return nil
}

// probePostgres learns the encoding, and makes sure that transactions work.
func (db *DB) probePostgres(ctx context.Context) error {
	if err := db.Get(ctx, &db.encoding, `SHOW server_encoding`); err != nil {
		return err
	}
	// Read-only, which a standby allows too.
	tx, err := db.writer.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if errors.Is(err, driver.ErrBadConn) {
		// The driver drops the pooler's own explanation along with the connection.
		return errors.New("it answers queries but hangs up when a transaction begins, as a pooler in statement mode does; " +
			"set its pool_mode to transaction or session")
	} else if err != nil {
		return err
	}
	return tx.Rollback()
}

// lockSchema takes a lock that lasts as long as a transaction kept open for the
// purpose, since a pooler would hand a session's lock to other clients. It waits
// outside any transaction, which leaves the pooler's connections to the holder.
func (db *DB) lockSchema(ctx context.Context) (unlock func() error, err error) {
	for {
		tx, err := db.writer.BeginTxx(ctx, nil)
		if err != nil {
			return nil, err
		}
		var locked bool
		if err = tx.GetContext(ctx, &locked, `SELECT pg_try_advisory_xact_lock($1)`, lockKey("schema")); locked {
			return tx.Rollback, nil
		}
		if err := errors.Join(err, tx.Rollback()); err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func lockKey(name string) int64 {
	h := fnv.New64a()
	h.Write([]byte("gdi-portal " + name))
	return int64(h.Sum64())
}
