// Package relay sends the ledger's events to other systems as signed webhooks.
//
// Each endpoint has its own place in the ledger and its own job, so a slow or
// dead one delays no other. A loop turns new events into deliveries, and the
// endpoint's job sends those that are due, a batch at a time. An event is sent
// at least once, and in no promised order.
package relay

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// MaxEndpoints is also the number of workers: no endpoint waits for one.
	MaxEndpoints = 100
	followGap    = 250 * time.Millisecond
	// rowBatch bounds how long one transaction keeps other writers waiting.
	rowBatch = 500
)

// Resolver finds the addresses of a name, as [net.Resolver] does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Config says where requests may go.
type Config struct {
	// Allow lists the host:port pairs that are exempt from the URL rules. An
	// entry that [CheckAllow] refuses admits nothing.
	Allow []string
	// Resolver is nil for the system's.
	Resolver Resolver
}

// Service manages endpoints and delivers to them.
type Service struct {
	db      *store.DB
	ledger  *ledger.Ledger
	log     *slog.Logger
	queue   *jobs.Queue
	rules   rules
	dial    func(ctx context.Context, network, address string) (net.Conn, error)
	timeout time.Duration
}

// New returns the relay and declares its work to runner.
func New(db *store.DB, ledger *ledger.Ledger, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{
		db: db, ledger: ledger, log: log,
		rules:   newRules(cfg.Allow, cmp.Or[Resolver](cfg.Resolver, net.DefaultResolver)),
		dial:    new(net.Dialer).DialContext,
		timeout: requestTimeout,
	}
	s.queue = runner.Queue("endpoints", MaxEndpoints, s.step)
	runner.Follow("relay", followGap, s.follow)
	return s
}

// Backlog is what the relay has not delivered.
type Backlog struct {
	PendingDeliveries int `db:"pending"`
	FailedDeliveries  int `db:"failed"`
	PausedEndpoints   int `db:"paused"`
}

// Status counts the backlog. It reads no row of what was delivered.
func (s *Service) Status(ctx context.Context) (Backlog, error) { return countBacklog(ctx, s.db) }

// Prune erases one batch of the deliveries that ended before the given time,
// except those that a resume would send again.
func (s *Service) Prune(ctx context.Context, before time.Time) (more bool, err error) {
	n, err := deleteFinished(ctx, s.db, before)
	return n == rowBatch, err
}

// follow gives each endpoint that is behind the ledger one batch of deliveries.
// With no such endpoint it costs two small reads and no write.
func (s *Service) follow(ctx context.Context) (more bool, err error) {
	head, err := s.ledger.Head(ctx)
	if err != nil {
		return false, err
	}
	ids, err := endpointsBehind(ctx, s.db, head.Seq)
	if err != nil {
		return false, err
	}
	for _, id := range ids {
		behind, err := s.enqueue(ctx, id, head.Seq)
		if err != nil {
			return false, err
		}
		more = more || behind
	}
	return more, nil
}

// enqueue moves an endpoint one batch towards head, paused or not.
func (s *Service) enqueue(ctx context.Context, id string, head int64) (behind bool, err error) {
	err = s.change(ctx, id, func(tx *store.Tx, e *endpoint) error {
		upTo := min(head, e.Seq+rowBatch)
		events, err := ledger.Between(ctx, tx, e.Seq, upTo, e.filter())
		if err != nil {
			return err
		}
		e.Seq, behind = max(e.Seq, upTo), upTo < head
		if len(events) == 0 {
			return nil
		}
		if err := insertDeliveries(ctx, tx, e.ID, events); err != nil {
			return err
		}
		return s.wake(ctx, tx, e)
	})
	return behind, unlessGone(err)
}

// change locks an endpoint, and saves what fn makes of it. It returns
// fault.ErrNotFound for one that is missing or deleted.
func (s *Service) change(ctx context.Context, id string, fn func(*store.Tx, *endpoint) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		e, err := lockEndpoint(ctx, tx, id)
		if err != nil {
			return err
		}
		if err := fn(tx, &e); err != nil {
			return err
		}
		return saveEndpoint(ctx, tx, e)
	})
}

// wake has a locked endpoint's job run now. A job that is at work is left
// alone: it looks for more under the same lock, and a second one would send
// the same deliveries.
func (s *Service) wake(ctx context.Context, tx *store.Tx, e *endpoint) error {
	if e.PausedAt != nil || e.DueAt != nil && e.DueAt.Sub(s.db.Now()) <= clockSkew {
		return nil
	}
	e.DueAt = new(tx.Now())
	return s.queue.Wake(ctx, tx, e.ID)
}
