package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// postgresWatch counts a server's connections ten times a second, and reads what
// its processes take. The server must be on this machine, and have no other work.
type postgresWatch struct {
	db                  *sql.DB
	backend, postmaster int // process IDs; backend serves the watch itself
	maxConnections      int

	cancel     context.CancelFunc
	counting   errgroup.Group
	last, peak int
}

func watchPostgres(ctx context.Context, serverURL string) (w *postgresWatch, err error) {
	w = &postgresWatch{}
	if w.db, err = sql.Open("postgres", serverURL); err != nil {
		return nil, err
	}
	w.db.SetMaxOpenConns(1)
	if err := w.findProcesses(ctx); err != nil {
		return nil, errors.Join(err, w.db.Close())
	}
	counting, cancel := context.WithCancel(ctx)
	w.cancel = cancel
	w.counting.Go(func() error {
		for rig.Sleep(counting, 100*time.Millisecond) {
			const others = `SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()`
			if err := w.db.QueryRowContext(ctx, others).Scan(&w.last); err != nil {
				return err
			}
			w.peak = max(w.peak, w.last)
		}
		return nil
	})
	return w, nil
}

func (w *postgresWatch) findProcesses(ctx context.Context) error {
	if err := w.db.QueryRowContext(ctx, `SELECT pg_backend_pid(), current_setting('max_connections')::int`).Scan(&w.backend, &w.maxConnections); err != nil {
		return err
	}
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", w.backend))
	if err == nil {
		_, err = fmt.Sscanf(string(stat), "%d (postgres) %s %d", new(int), new(string), &w.postmaster)
	}
	if err != nil {
		return fmt.Errorf("towns needs PostgreSQL on this machine, to measure its processes: %w", err)
	}
	return nil
}

// usage is that of all the server's processes but the watch's own.
func (w *postgresWatch) usage() (u rig.Usage, err error) {
	children, err := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", w.postmaster))
	if err != nil {
		return u, err
	}
	for child := range strings.FieldsSeq(string(children)) {
		if pid, _ := strconv.Atoi(child); pid != w.backend {
			// The time of one that has just ended has passed to the postmaster.
			if err := u.Add(pid); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ESRCH) {
				return u, err
			}
		}
	}
	err = u.Add(w.postmaster)
	return u, err
}

// stop ends the counting, and returns the last count and the highest.
func (w *postgresWatch) stop() (last, peak int, err error) {
	w.cancel()
	err = w.counting.Wait()
	return w.last, w.peak, err
}

func (w *postgresWatch) close() {
	w.cancel()
	_ = w.db.Close() // it only read
}
