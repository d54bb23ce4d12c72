package front

import (
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/go-chi/chi/v5"
)

// LogPanics logs a handler's panic by its route's pattern, since a path can
// hold a CUIL, and drops the connection, since half an answer may have gone out.
func LogPanics(log *slog.Logger) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			defer func() {
				cause := recover()
				if cause == nil {
					return
				}
				if err, ok := cause.(error); !ok || !errors.Is(err, http.ErrAbortHandler) {
					log.ErrorContext(r.Context(), "a request panicked",
						"route", chi.RouteContext(r.Context()).RoutePattern(), "panic", cause, "stack", string(debug.Stack()))
				}
				panic(http.ErrAbortHandler)
			}()
			next.ServeHTTP(w, r)
		})
	}
}
