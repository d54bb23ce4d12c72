// Package dbtest gives tests empty databases of both kinds.
package dbtest

import (
	"database/sql"
	"net/url"
	"os"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/store"
)

// Each runs test in parallel on SQLite and on PostgreSQL.
func Each(t *testing.T, test func(t *testing.T, cfg store.Config)) {
	t.Parallel()
	Alone(t, test)
}

// Alone is Each with no other test of the package running.
func Alone(t *testing.T, test func(t *testing.T, cfg store.Config)) {
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, SQLite(t))
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, Postgres(t))
	})
}

// SQLite returns an empty directory for a database.
func SQLite(t testing.TB) store.Config { return store.Config{Dir: t.TempDir()} }

// Postgres creates a database, dropped when the test ends, on the server that
// TEST_DATABASE_URL names. Without one the test is skipped, or fails if
// TEST_NO_SKIP is set.
func Postgres(t testing.TB) store.Config {
	t.Helper()
	server := os.Getenv("TEST_DATABASE_URL")
	if server == "" {
		Skip(t, "set TEST_DATABASE_URL to run this on PostgreSQL")
	}
	databaseURL, drop, err := rig.CreateDatabase(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := drop(); err != nil {
			t.Error(err)
		}
	})
	return store.Config{URL: databaseURL, Dir: t.TempDir()}
}

// PostgresIn is Postgres for a database in another encoding, such as LATIN1.
func PostgresIn(t testing.TB, encoding string) store.Config {
	t.Helper()
	cfg := Postgres(t)
	u, err := url.Parse(cfg.URL)
	if err != nil {
		t.Fatal(err)
	}
	server, err := sql.Open("postgres", os.Getenv("TEST_DATABASE_URL"))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	name := u.Path[1:]
	for _, statement := range []string{"DROP DATABASE " + name, "CREATE DATABASE " + name + " TEMPLATE template0 LOCALE 'C' ENCODING " + encoding} {
		if _, err := server.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	return cfg
}

// Skip skips a test that lacks a service, unless TEST_NO_SKIP makes that a failure.
func Skip(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("TEST_NO_SKIP") != "" {
		t.Fatal("TEST_NO_SKIP is set: " + why)
	}
	t.Skip(why)
}

// Open opens and migrates a database for the length of the test.
func Open(t testing.TB, cfg store.Config) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := migrations.Up(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	return db
}
