package store_test

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"syscall"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestABugIsNoOutage(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := open(t, cfg)
		for _, query := range []string{`SELEC 1`, `SELECT absent FROM things`, `SELECT 'text'`, `SELECT n FROM things`} {
			if err := db.Get(t.Context(), new(int), query); err == nil || store.Unavailable(err) {
				t.Errorf("%s: %v", query, err)
			}
		}
	})
}

func TestAFullOrReadOnlyDatabaseIsUnavailable(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := open(t, cfg)
		scripts := []string{
			`PRAGMA max_page_count = 1; INSERT INTO things (id) VALUES (hex(zeroblob(100000)))`,
			`PRAGMA query_only = 1; DELETE FROM things`,
		}
		if db.Postgres() {
			scripts = []string{`DO $$ BEGIN RAISE disk_full; END $$`, `SET TRANSACTION READ ONLY; DELETE FROM things`}
		}
		for _, script := range scripts {
			if _, err := db.Exec(t.Context(), script); !store.Unavailable(err) || store.Rejected(err) {
				t.Errorf("%s: %v", script, err)
			}
		}
	})
}

func TestAServerThatHangsUpIsUnavailable(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	if _, err := store.Open(t.Context(), store.Config{URL: "postgres://portal@" + listener.Addr().String() + "/portal?sslmode=disable"}); !store.Unavailable(err) {
		t.Errorf("error = %v", err)
	}
}

func TestErrorsFromOutsideTheDatabase(t *testing.T) {
	for err, want := range map[error]bool{
		&fs.PathError{Op: "write", Err: syscall.ENOSPC}:              true,
		&fs.PathError{Op: "open", Err: syscall.ENOENT}:               false,
		&url.Error{Op: "Put", Err: &net.OpError{Err: net.ErrClosed}}: true,
		&url.Error{Op: "parse", Err: url.EscapeError("%")}:           false,
		fmt.Errorf("wait: %w", context.DeadlineExceeded):             true,
		nil: false,
	} {
		if got := store.Unavailable(err); got != want {
			t.Errorf("Unavailable(%v) = %t", err, got)
		}
	}
}
