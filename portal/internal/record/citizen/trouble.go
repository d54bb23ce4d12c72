package citizen

import (
	"context"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
)

// UnsyncedSince tallies the citizens whose update GDI has failed to take since
// before a time, and is still being tried.
func (s *Service) UnsyncedSince(ctx context.Context, before time.Time) (tally.Tally, error) {
	return tally.Of(ctx, s.db, `
		SELECT id, sync_failed_at AS since FROM citizens WHERE sync_failed_at < $1 AND (want_name <> '' OR want_estado <> '')`, before)
}

// RefusedAfter tallies the citizens whose update GDI refused after a time.
func (s *Service) RefusedAfter(ctx context.Context, after time.Time) (tally.Tally, error) {
	return tally.Of(ctx, s.db, `
		SELECT id, sync_failed_at AS since FROM citizens WHERE sync_failed_at > $1 AND want_name = '' AND want_estado = ''`, after)
}
