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

// The states of a delivery.
const (
	Pending   = "pending"
	Delivered = "delivered"
	Failed    = "failed"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	ID            string            `db:"id" json:"id"`
	EventID       string            `db:"event_id" json:"event_id"`
	EventType     string            `db:"event_type" json:"event_type"`
	Seq           int64             `db:"seq" json:"seq" doc:"The event's place in the ledger."`
	Status        string            `db:"status" json:"status" doc:"pending, delivered or failed."`
	NextAttemptAt *time.Time        `db:"next_attempt_at" json:"next_attempt_at" doc:"Nothing is sent while the endpoint is paused."`
	Attempts      []DeliveryAttempt `db:"-" json:"attempts" nullable:"false" doc:"Oldest first."`
}

// DeliveryAttempt is one request and how it ended.
type DeliveryAttempt struct {
	At         time.Time `db:"at" json:"at"`
	StatusCode *int      `db:"status_code" json:"status_code" doc:"Null when there was no answer."`
	Error      *string   `db:"error" json:"error" doc:"Null on success, or url_refused, dns_failed, connection_failed, tls_failed, timeout, redirect or bad_status."`
	Detail     *string   `db:"detail" json:"detail" doc:"The error in words."`
}

// Deliveries returns an endpoint's log, newest first: all of it, or the
// deliveries with the given status.
func (s *Service) Deliveries(ctx context.Context, by actor.Actor, endpointID, status string, r page.Request) (page.List[Delivery], error) {
	if err := by.May(actor.ViewEndpoints); err != nil {
		return page.List[Delivery]{}, err
	}
	e, err := getEndpoint(ctx, s.db, endpointID)
	if err != nil {
		return page.List[Delivery]{}, err
	}
	status = strings.ToLower(strings.TrimSpace(status))
	if !slices.Contains([]string{"", Pending, Delivered, Failed}, status) {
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
