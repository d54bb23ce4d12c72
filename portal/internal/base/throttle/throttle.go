// Package throttle counts failed sign-ins, and refuses a source that has had too
// many. The counts are in the database, so they hold across replicas and restarts.
package throttle

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// ErrThrottled matches every refusal. The refusal is also a [fault.Error], whose
// RetryAfter says when the window ends.
var ErrThrottled = errors.New("throttled")

// Limit allows a source so many failures in a window, which the first one opens.
type Limit struct {
	Source   string
	Failures int
	Window   time.Duration
}

// Check returns ErrThrottled if any of the limits has been reached.
func Check(ctx context.Context, q store.Querier, now time.Time, limits ...Limit) error {
	var wait time.Duration
	for _, limit := range limits {
		var until time.Time
		err := q.Get(ctx, &until, `SELECT expires_at FROM sign_in_failures WHERE source = $1 AND failures >= $2`, limit.Source, limit.Failures)
		if err == nil {
			wait = max(wait, until.Sub(now))
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	if wait == 0 {
		return nil
	}
	return errors.Join(ErrThrottled, &fault.Error{Status: http.StatusTooManyRequests, Message: "too many failed attempts", RetryAfter: wait})
}

// Admit is Check for the transaction that judges an attempt. Such transactions
// run one at a time, so attempts made at once cannot outrun the count.
func Admit(ctx context.Context, tx *store.Tx, limits ...Limit) error {
	if err := tx.Lock(ctx, "console sign-in"); err != nil {
		return err
	}
	return Check(ctx, tx, tx.Now(), limits...)
}

// Fail counts a failure against each of the limits.
func Fail(ctx context.Context, tx *store.Tx, limits ...Limit) error {
	for _, limit := range limits {
		_, err := tx.Exec(ctx, `
			INSERT INTO sign_in_failures AS f (source, failures, expires_at) VALUES ($1, 1, $2)
			ON CONFLICT (source) DO UPDATE SET
				failures   = CASE WHEN f.expires_at > $3 THEN f.failures + 1 ELSE 1 END,
				expires_at = CASE WHEN f.expires_at > $3 THEN f.expires_at ELSE excluded.expires_at END`,
			limit.Source, tx.Now().Add(limit.Window), tx.Now())
		if err != nil {
			return err
		}
	}
	return nil
}

// Network names a client by its IPv4 address or its IPv6 /64, all of which one
// machine may hold. Clients with no address share one name.
func Network(client netip.Addr) string {
	client = client.Unmap()
	return netip.PrefixFrom(client, min(client.BitLen(), 64)).Masked().String()
}
