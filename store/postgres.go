package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"net/url"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"
)

const postgresConns = 16

func (db *DB) openPostgres(ctx context.Context, rawURL string) error {
	cfg, err := pq.NewConfig(rawURL)
	if errors.As(err, new(*url.Error)) {
		// Its text quotes the URL, password and all.
		return errors.New("the PostgreSQL URL does not parse; percent-encode any special character in the password")
	} else if err != nil {
		return fmt.Errorf("the PostgreSQL URL: %w", err)
	}
	cfg.ApplicationName = db.name
	cfg.BinaryParameters = true // one round trip for a query instead of two, and bytes go as they are
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, 5*time.Second)
	settings := map[string]string{
		"synchronous_commit":            "on",
		"timezone":                      "UTC",
		"default_transaction_isolation": "read committed",
		// A replica that freezes in a transaction must not keep its locks.
		"idle_in_transaction_session_timeout": "30s",
	}
	if cfg.Runtime == nil {
		cfg.Runtime = map[string]string{}
	}
	maps.Copy(cfg.Runtime, settings)

	connector, err := pq.NewConnectorConfig(cfg)
	if err != nil {
		return fmt.Errorf("the PostgreSQL URL: %w", err)
	}
	connector.Dialer(dialer{&db.migrating})
	pool := sqlx.NewDb(sql.OpenDB(connector), "postgres")
	pool.SetMaxOpenConns(postgresConns)
	pool.SetMaxIdleConns(postgresConns)
	if err := pool.PingContext(ctx); err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", errors.Join(err, pool.Close()))
	}
	db.reader, db.writer = pool, pool
	return nil
}

func (db *DB) lockSession(ctx context.Context) (unlock func() error, err error) {
	conn, err := db.writer.Conn(ctx)
	if err != nil {
		return nil, err
	}
	key := lockKey("schema")
	if _, err := conn.ExecContext(ctx, `SELECT pg_advisory_lock($1)`, key); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func() error {
		_, err := conn.ExecContext(context.WithoutCancel(ctx), `SELECT pg_advisory_unlock($1)`, key)
		return errors.Join(err, conn.Close())
	}, nil
}

func lockKey(name string) int64 {
	h := fnv.New64a()
	h.Write([]byte("gdi-portal " + name))
	return int64(h.Sum64())
}

func postgresRejected(err error) bool {
	e, ok := errors.AsType[*pq.Error](err)
	if !ok {
		return false
	}
	class := e.Code.Class()
	return class == "22" || class == "23" || class == "54" // bad data, broken constraint, too large
}

func deadlocked(err error) bool {
	e, ok := errors.AsType[*pq.Error](err)
	return ok && e.Code == "40P01"
}
