package relay

import (
	"context"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
)

// Trouble is what keeps events from other systems. Each ID is an endpoint's.
type Trouble struct {
	// Failing endpoints are still being tried, and Paused ones are not.
	Failing, Paused tally.Tally
	// Undelivered are the deliveries that ran out of attempts.
	Undelivered tally.Tally
}

// Trouble tallies the endpoints and deliveries that have failed.
func (s *Service) Trouble(ctx context.Context) (t Trouble, err error) {
	t.Failing, err = tally.Of(ctx, s.db, `
		SELECT id, failing_since AS since FROM endpoints WHERE deleted_at IS NULL AND paused_at IS NULL AND failing_since IS NOT NULL`)
	if err != nil {
		return t, err
	}
	t.Paused, err = tally.Of(ctx, s.db, `SELECT id, paused_at AS since FROM endpoints WHERE deleted_at IS NULL AND paused_at IS NOT NULL`)
	if err != nil {
		return t, err
	}
	t.Undelivered, err = tally.Of(ctx, s.db, `
		SELECT endpoint_id AS id, finished_at AS since FROM deliveries
		WHERE status = 'failed' AND endpoint_id IN (SELECT id FROM endpoints WHERE deleted_at IS NULL)`)
	return t, err
}
