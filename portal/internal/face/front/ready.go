package front

import (
	"context"
	"io"
	"net/http"
	"time"
)

// Ready answers whether callbacks can be kept. GDI's own state does not count:
// the portal is at its most useful while GDI is down.
func Ready(canKeep func(context.Context) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
		defer cancel()
		w.Header().Set("Cache-Control", "no-store")
		if !canKeep(ctx) {
			http.Error(w, "the database cannot be written", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	}
}
