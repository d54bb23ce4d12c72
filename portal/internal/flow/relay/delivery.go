package relay

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
)

// DeliveryStatus is how a delivery stands.
type DeliveryStatus string

// The statuses of a delivery.
const (
	Pending   DeliveryStatus = "pending"
	Delivered DeliveryStatus = "delivered"
	Failed    DeliveryStatus = "failed"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	ID            string            `db:"id"`
	EventID       string            `db:"event_id"`
	EventType     string            `db:"event_type"`
	Seq           int64             `db:"seq"` // the event's place in the ledger
	Status        DeliveryStatus    `db:"status"`
	NextAttemptAt *time.Time        `db:"next_attempt_at"` // nothing is sent while the endpoint is paused
	Attempts      []DeliveryAttempt `db:"-"`               // oldest first
}

// DeliveryAttempt is one request and how it ended.
type DeliveryAttempt struct {
	At         time.Time `db:"at"`
	StatusCode *int      `db:"status_code"` // nil when there was no answer
	Error      *string   `db:"error"`
	Detail     *string   `db:"detail"` // the error in words
}

// Deliveries returns an endpoint's log, newest first: all of it, or the
// deliveries with the status typed.
func (s *Service) Deliveries(ctx context.Context, by actor.Actor, endpointID, typed string, r page.Request) (page.List[Delivery], error) {
	if err := by.May(actor.ViewEndpoints); err != nil {
		return page.List[Delivery]{}, err
	}
	e, err := getEndpoint(ctx, s.db, endpointID)
	if err != nil {
		return page.List[Delivery]{}, err
	}
	status := DeliveryStatus(strings.ToLower(strings.TrimSpace(typed)))
	if !slices.Contains([]DeliveryStatus{"", Pending, Delivered, Failed}, status) {
		return page.List[Delivery]{}, fault.InvalidField("status", "must be pending, delivered or failed")
	}
	return page.Read(r, func(d Delivery) string { return d.ID }, func(before string, limit int) ([]Delivery, error) {
		return listDeliveries(ctx, s.db, e.ID, status, before, limit)
	})
}

// Retry sends a delivery again now, whatever its status, with a fresh schedule.
// If the endpoint is paused, the delivery waits for the resume.
func (s *Service) Retry(ctx context.Context, by actor.Actor, endpointID, deliveryID string) (d Delivery, err error) {
	if err := by.May(actor.RetryDelivery); err != nil {
		return d, err
	}
	err = s.change(ctx, endpointID, func(tx *store.Tx, e *endpoint) error {
		if d, err = restartDelivery(ctx, tx, e.ID, deliveryID); err != nil {
			return err
		}
		if err := audit.Change(ctx, tx, by, audit.Act{Action: actor.RetryDelivery, Target: e.ID + "/" + d.ID}); err != nil {
			return err
		}
		return s.wake(ctx, tx, e)
	})
	return d, err
}

// RetryFailed is [Service.Retry] for every failed delivery of an endpoint.
func (s *Service) RetryFailed(ctx context.Context, by actor.Actor, endpointID string) error {
	if err := by.May(actor.RetryDelivery); err != nil {
		return err
	}
	return s.change(ctx, endpointID, func(tx *store.Tx, e *endpoint) error {
		if restarted, err := restartFailed(ctx, tx, e.ID); err != nil || restarted == 0 {
			return err
		}
		if err := audit.Change(ctx, tx, by, audit.Act{Action: actor.RetryDelivery, Target: e.ID}); err != nil {
			return err
		}
		return s.wake(ctx, tx, e)
	})
}

// FailedCounts returns how many failed deliveries each endpoint has, by its ID.
func (s *Service) FailedCounts(ctx context.Context, by actor.Actor) (map[string]int, error) {
	if err := by.May(actor.ViewEndpoints); err != nil {
		return nil, err
	}
	return countFailed(ctx, s.db)
}
