package metrics

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/status"
)

// readTimeout is well inside Prometheus's default of 10 s for a scrape.
const readTimeout = 4 * time.Second

// statusCollector reports what the database says, which is the same on every replica.
type statusCollector struct {
	reader *status.Reader
	log    *slog.Logger
}

// Describe sends nothing: with the database lost, most metrics are absent.
func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (c statusCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
	defer cancel()
	s := sink(out)
	s.gauge("ready", "1 if this replica can store a callback.", oneIf(c.reader.Intake.ReadyNow(ctx)))
	r, err := c.reader.Read(ctx, actor.System()) // a collector is not told of the request, whose token was checked on its way in
	if err != nil {
		c.log.WarnContext(ctx, "the metrics could not be read from the database", "error", err)
		return
	}

	const backlog, filings, deliveries = "Work that is waiting.", "Unfinished filings; in_progress includes held.", "Outgoing webhooks not delivered."
	s.gauge("backlog", backlog, float64(r.Backlogs.Callbacks), "queue", "callbacks")
	s.gauge("backlog", backlog, float64(r.Backlogs.Citizens), "queue", "citizens")
	s.gauge("backlog", backlog, float64(r.Backlogs.Archive), "queue", "archive")
	s.gauge("filings", filings, float64(r.Filings.InProgress), "state", "in_progress")
	s.gauge("filings", filings, float64(r.Filings.Held), "state", "held")
	s.gauge("filings", filings, float64(r.Filings.NeedsAttention), "state", "needs_attention")
	s.gauge("deliveries", deliveries, float64(r.Deliveries.PendingDeliveries), "status", "pending")
	s.gauge("deliveries", deliveries, float64(r.Deliveries.FailedDeliveries), "status", "failed")
	s.gauge("paused_endpoints", "Endpoints that get nothing until they are resumed.", float64(r.Deliveries.PausedEndpoints))
	s.gauge("invalid_callbacks", "Callbacks that were signed but not understood.", float64(r.InvalidCallbacks))
	s.gauge("ledger_seq", "The number of the ledger's last event.", float64(r.LedgerHead.Seq))

	s.gauge("gdi_budget_limit", "Requests a minute that GDI allows.", float64(r.Budget.Limit))
	s.gauge("gdi_budget_used", "Requests to GDI in the last 61 s.", float64(r.Budget.Used))
	s.gauge("gdi_paused", "1 while a 429 from GDI is obeyed.", oneIf(r.Budget.PausedUntil != nil))
	s.gauge("gdi_failing", "1 if the last request to GDI failed.", oneIf(r.LastGDIFailure != nil && r.LastGDIFailure.Ongoing))

	if r.LastCallbackAt != nil {
		s.gauge("last_callback_timestamp_seconds", "When the latest callback was stored.", float64(r.LastCallbackAt.Unix()))
	}
	if at := r.Backups.MadeAt; at != nil {
		s.gauge("last_backup_timestamp_seconds", "When the last good backup was made.", float64(at.Unix()))
	}
	if len(r.Gaps) > 0 {
		s.gauge("last_gap_end_timestamp_seconds", "When the latest gap in receiving ended.", float64(r.Gaps[0].To.Unix()))
		s.gauge("last_gap_duration_seconds", "How long the latest gap in receiving lasted.", r.Gaps[0].To.Sub(r.Gaps[0].From).Seconds())
	}
	s.refusals(r.RefusedSignatures)
	s.concerns(r.Concerns)
}

type sink chan<- prometheus.Metric

// gauge sends one value; label is empty, or a name and a value.
func (s sink) gauge(name, help string, value float64, label ...string) {
	var labels prometheus.Labels
	if len(label) == 2 {
		labels = prometheus.Labels{label[0]: label[1]}
	}
	s <- prometheus.MustNewConstMetric(prometheus.NewDesc(prefix+name, help, nil, labels), prometheus.GaugeValue, value)
}

// concerns sends a count for every kind, and a time for those that there are.
func (s sink) concerns(found []status.Concern) {
	counts := map[status.Code]int{}
	for _, c := range found {
		counts[c.Code] = c.Count
		if c.Since != nil {
			s.gauge("concern_since_timestamp_seconds", "When a concern began.", float64(c.Since.Unix()), "code", string(c.Code))
		}
	}
	for _, kind := range status.Kinds() {
		s.gauge("concern", "How many things a concern affects; 0 if there is none.", float64(counts[kind.Code]), "code", string(kind.Code))
	}
}

// refusals sends zeros too: Prometheus sees no increase in a series that begins at 1.
func (s sink) refusals(counted []intake.Refusal) {
	counts := map[[2]string]int64{}
	for _, r := range counted {
		counts[[2]string{r.Source, string(r.Cause)}] += r.Count
	}
	desc := prometheus.NewDesc(prefix+"refused_signatures_total", "Callbacks answered 401.", []string{"source", "cause"}, nil)
	for _, source := range []string{intake.GDI, intake.Notificado} {
		for _, cause := range []intake.Cause{intake.CauseMissing, intake.CauseMalformed, intake.CauseMismatch, intake.CauseTooOld, intake.CauseTooNew} {
			s <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(counts[[2]string{source, string(cause)}]), source, string(cause))
		}
	}
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
