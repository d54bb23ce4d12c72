package main

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// plainReceiver returns this program, about to run servePlain in a process of its own.
func (b *bench) plainReceiver(site rig.Site) (*rig.Server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return rig.NewServer(site.Dir, "/readyz", func(addr string) *exec.Cmd {
		cmd := exec.CommandContext(context.Background(), self, "-plain", addr, "-connections", strconv.Itoa(b.connections))
		cmd.Dir, cmd.Env = site.Dir, append(os.Environ(), "DATABASE_URL="+site.DatabaseURL)
		return cmd
	})
}

// servePlain is the yardstick: it verifies each callback, commits it with one
// prepared INSERT into a table with no index but its key, and does nothing more.
// It opens the database as the portal does, so drivers and durability are the same.
func servePlain(ctx context.Context, addr, databaseURL string, connections int) error {
	handle, err := store.Open(ctx, store.Config{URL: databaseURL, Dir: "."})
	if err != nil {
		return err
	}
	defer handle.Close()
	db, key := handle.SQL(), "integer"
	if handle.Postgres() {
		// No callback waits for a connection, and the server groups their commits.
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
		key = "bigserial"
	}
	_, err = db.ExecContext(ctx, `CREATE TABLE callbacks (id `+key+` PRIMARY KEY, received_at timestamptz NOT NULL, signature text NOT NULL, body bytea NOT NULL)`)
	if err != nil {
		return err
	}
	insert, err := db.PrepareContext(ctx, `INSERT INTO callbacks (received_at, signature, body) VALUES ($1, $2, $3)`)
	if err != nil {
		return err
	}
	defer insert.Close()

	verifier := webhook.Verifier{Scheme: webhook.GDI(rig.CallbackPath), Secrets: []string{gditest.DefaultWebhookSecret}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /readyz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("POST "+rig.CallbackPath, func(w http.ResponseWriter, r *http.Request) {
		body, err := verifier.VerifyRequest(r)
		if err != nil {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if _, err := insert.ExecContext(r.Context(), time.Now(), r.Header.Get(verifier.Scheme.Header()), body); err != nil {
			log.Print(err)
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	server := &http.Server{Addr: addr, Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
