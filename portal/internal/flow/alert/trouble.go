package alert

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/store"
)

// FailingSince tallies the messages that were ready before a time, have failed,
// and are still being tried.
func FailingSince(ctx context.Context, q store.Querier, before time.Time) (tally.Tally, error) {
	return tally.Of(ctx, q, `
		SELECT id, sealed_at AS since FROM alerts
		WHERE job_id IS NOT NULL AND status = 'sending' AND failures > 0 AND sealed_at < $1`, before)
}

// FailedAfter tallies the messages that were given up after a time. The ID is a citizen's.
func FailedAfter(ctx context.Context, q store.Querier, after time.Time) (tally.Tally, error) {
	return tally.Of(ctx, q, `
		SELECT coalesce(nullif(recipient, $1), '') AS id, finished_at AS since FROM alerts
		WHERE status = 'failed' AND finished_at > $2`, operator, after)
}
