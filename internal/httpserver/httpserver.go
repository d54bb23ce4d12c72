// Package httpserver serves HTTP with the timeouts and the graceful stop that
// the portal and the simulator share.
package httpserver

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// stopGrace is how long requests under way get to finish.
const stopGrace = 10 * time.Second

// Run serves until ctx ends, and returns once the requests under way have
// finished or been cut off. It closes listener.
func Run(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	// Handlers of big uploads and of PDFs move their own deadlines.
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute, // GDI's sandbox test can take 75 s
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		log.WarnContext(ctx, "cut off the requests that had not finished", "error", err)
	}
	return server.Close()
}
