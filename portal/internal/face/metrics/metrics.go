// Package metrics tells Prometheus how the portal stands. No label holds
// anything that a request chose, so none can hold personal data.
package metrics

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
)

const prefix = "gdi_portal_"

// Metrics are those of one replica.
type Metrics struct {
	// Handler serves them.
	http.Handler
	requests *prometheus.CounterVec
	latency  *prometheus.HistogramVec
}

// New returns metrics that read the portal's status at each scrape.
func New(reader *status.Reader, log *slog.Logger) *Metrics {
	m := &Metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: prefix + "http_requests_total", Help: "Requests that this replica answered.",
		}, []string{"route", "method", "code"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: prefix + "http_request_duration_seconds", Help: "How long this replica took to answer.",
			Buckets: []float64{.005, .025, .05, .1, .25, 1, 2.5, 5, 10, 60},
		}, []string{"route"}),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.requests, m.latency, statusCollector{reader, log},
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.Handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

// Measure is the middleware that counts and times the requests of a chi router.
func (m *Metrics) Measure(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, recorder := time.Now(), middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		next.ServeHTTP(recorder, r)
		route := cmp.Or(chi.RouteContext(r.Context()).RoutePattern(), "unmatched")
		m.requests.WithLabelValues(route, method(r), strconv.Itoa(cmp.Or(recorder.Status(), http.StatusOK))).Inc()
		m.latency.WithLabelValues(route).Observe(time.Since(start).Seconds())
	})
}

func method(r *http.Request) string {
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
		return r.Method
	}
	return "other"
}
