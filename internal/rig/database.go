package rig

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	_ "github.com/lib/pq" // the "postgres" driver
)

// CreateDatabase makes an empty database on the PostgreSQL server at serverURL,
// and returns its URL. An empty serverURL means SQLite, and gives an empty URL.
func CreateDatabase(ctx context.Context, serverURL string) (databaseURL string, drop func() error, err error) {
	if serverURL == "" {
		return "", func() error { return nil }, nil
	}
	u, err := url.Parse(serverURL)
	if err != nil || u.Scheme != "postgres" && u.Scheme != "postgresql" {
		return "", nil, errors.New("the database URL must look like postgres://user@host:5432/postgres")
	}
	run := func(ctx context.Context, statement string) error {
		ctx, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		db, err := sql.Open("postgres", serverURL)
		if err != nil {
			return err
		}
		defer db.Close()
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
		return nil
	}
	name := "rig_" + strings.ToLower(rand.Text())
	if err := run(ctx, "CREATE DATABASE "+name); err != nil {
		return "", nil, err
	}
	u.Path = "/" + name
	return u.String(), func() error { return run(context.WithoutCancel(ctx), "DROP DATABASE "+name+" WITH (FORCE)") }, nil
}
