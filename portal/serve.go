package portal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/internal/httpserver"
)

// stopLimit outlasts the grace that requests and jobs are given. Only a
// database that has gone silent reaches it.
const stopLimit = 20 * time.Second

// Serve runs the portal on PORTAL_ADDR, logging to logs. It returns nil once
// ctx has ended, even if that was before it had started.
func Serve(ctx context.Context, env Env, logs io.Writer) error {
	cfg, bad := env.config(logs)
	if err := bad.Err(); err != nil {
		return err
	}
	listener, err := listen(ctx, &cfg)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer listener.Close()

	done := make(chan error, 1)
	go func() { done <- serve(ctx, cfg, listener) }()
	select {
	case err := <-done:
		return unlessStopped(ctx, err)
	case <-ctx.Done():
	}
	cfg.Logger.InfoContext(ctx, "stopping")
	select {
	case err := <-done:
		return unlessStopped(ctx, err)
	case <-time.After(stopLimit):
		cfg.Logger.WarnContext(ctx, "stopped without waiting for the database; unfinished work resumes at the next start")
		return nil
	}
}

func serve(ctx context.Context, cfg Config, listener net.Listener) error {
	p, err := Open(ctx, cfg)
	if err != nil {
		return err
	}
	debug.FreeOSMemory() // what starting took, which an idle portal would be slow to give back
	p.log.InfoContext(ctx, "serving", "addr", listener.Addr().String(), "url", p.cfg.URL, "database", p.cfg.storage().Place())
	return errors.Join(p.serveOn(ctx, listener, p.Handler()), p.Close())
}

// serveOn answers requests and does the background work until ctx ends or
// either fails.
func (p *Portal) serveOn(ctx context.Context, listener net.Listener, handler http.Handler) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return httpserver.Run(ctx, listener, handler, p.log) })
	group.Go(func() error { return p.Run(ctx) })
	return group.Wait()
}

// listen opens cfg.Addr and, if that left the port to the system, fills it in.
func listen(ctx context.Context, cfg *Config) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cfg.Addr)
	if err != nil {
		return nil, fmt.Errorf("PORTAL_ADDR: %w", err)
	}
	host, _, _ := net.SplitHostPort(cfg.Addr) // Listen has parsed it
	cfg.Addr = net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	return listener, nil
}

// unlessStopped drops the error of work that was told to stop: the drivers
// report an interruption each in its own way.
func unlessStopped(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}
