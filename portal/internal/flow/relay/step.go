package relay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// waits are the pauses between the eight attempts of a delivery.
var waits = []time.Duration{
	time.Minute, 5 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour, 7 * time.Hour, 12 * time.Hour,
}

const (
	// An endpoint is paused when its failures in a row meet both of these.
	pauseAfter    = 24 * time.Hour
	pauseFailures = 10

	// A batch shares one check of the URL and one commit. It starts no request
	// after batchWindow, so the check is fresh and a crash repeats little.
	sendBatch   = 200
	batchWindow = time.Second
	concurrency = 8

	// clockSkew is how far ahead another replica's clock may be. A job due within it may be running already.
	clockSkew = 2 * time.Second
)

// outcome is one attempt at a delivery.
type outcome struct {
	due
	DeliveryAttempt
}

// step sends one batch of what is due to an endpoint.
func (s *Service) step(ctx context.Context, id string) (next time.Time, err error) {
	e, err := getEndpoint(ctx, s.db, id)
	if errors.Is(err, fault.ErrNotFound) {
		return s.erase(ctx, id)
	} else if err != nil {
		return time.Time{}, err
	}
	var outcomes []outcome
	if e.PausedAt == nil {
		if outcomes, err = s.send(ctx, e); err != nil {
			return time.Time{}, err
		}
	}

	// What was sent is recorded even if the portal is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestTimeout)
	defer cancel()
	err = s.change(ctx, id, func(tx *store.Tx, e *endpoint) error {
		if err := s.record(ctx, tx, e, outcomes); err != nil {
			return err
		}
		if e.DueAt, err = s.nextDue(ctx, tx, e); e.DueAt != nil {
			next = *e.DueAt
		}
		return err
	})
	return next, unlessGone(err)
}

// send makes the requests that are due.
func (s *Service) send(ctx context.Context, e endpoint) ([]outcome, error) {
	batch, err := dueDeliveries(ctx, s.db, e.ID, s.db.Now())
	if err != nil || len(batch) == 0 {
		return nil, err
	}
	seqs := make([]int64, len(batch))
	for i, d := range batch {
		seqs[i] = d.Seq
	}
	bodies, err := s.ledger.Lines(ctx, seqs)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(seqs, func(seq int64) bool { return bodies[seq] == nil }); i >= 0 {
		return nil, fmt.Errorf("the ledger has no event %d: run \"gdi-portal ledger verify\"", seqs[i])
	}
	c := s.connect(ctx, e)
	defer c.close()
	outcomes := make([]outcome, len(batch))
	var requests errgroup.Group
	requests.SetLimit(concurrency)
	start := time.Now()
	for i, d := range batch {
		requests.Go(func() (err error) {
			defer fault.Recover(&err)
			if i > 0 && time.Since(start) > batchWindow {
				return nil
			}
			attempt, _ := c.post(ctx, d.EventID, d.EventType, bodies[d.Seq])
			if attempt.Error != nil && ctx.Err() != nil {
				return ctx.Err() // the portal is stopping, which is no fault of the endpoint
			}
			outcomes[i] = outcome{d, attempt}
			return nil
		})
	}
	err = requests.Wait()
	if outcomes = slices.DeleteFunc(outcomes, func(o outcome) bool { return o.ID == "" }); len(outcomes) == 0 {
		return nil, err
	}
	return outcomes, nil
}

// record logs attempts and moves their deliveries along the schedule.
func (s *Service) record(ctx context.Context, tx *store.Tx, e *endpoint, outcomes []outcome) error {
	if len(outcomes) == 0 {
		return nil
	}
	if err := insertAttempts(ctx, tx, outcomes); err != nil {
		return err
	}
	var delivered []string
	failedByTries := map[int][]string{}
	for _, o := range outcomes {
		if o.Error == nil {
			delivered = append(delivered, o.ID)
		} else {
			failedByTries[o.Tries] = append(failedByTries[o.Tries], o.ID)
		}
	}
	if len(delivered) > 0 {
		e.LastSuccessAt = new(tx.Now())
		if err := markDelivered(ctx, tx, delivered); err != nil {
			return err
		}
	}
	for tries, ids := range failedByTries {
		status, next, finished := Failed, (*time.Time)(nil), new(tx.Now())
		if tries < len(waits) {
			status, next, finished = Pending, new(tx.Now().Add(waits[tries])), nil
		}
		if err := markTried(ctx, tx, ids, tries, status, next, finished); err != nil {
			return err
		}
	}
	s.judge(ctx, tx, e, outcomes)
	return nil
}

// judge counts failures in a row.
func (s *Service) judge(ctx context.Context, tx *store.Tx, e *endpoint, outcomes []outcome) {
	if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Error == nil }) {
		e.forgetFailures()
		return
	}
	if first := outcomes[0]; e.FailingSince == nil {
		e.FailingSince = new(first.At)
		tx.AfterCommit(func() {
			s.log.WarnContext(ctx, "an endpoint has begun to fail", "endpoint_id", e.ID, "error", *first.Detail)
		})
	}
	e.Failures += len(outcomes)
	s.pauseIfDue(ctx, tx, e)
}

func (e *endpoint) forgetFailures() { e.Failures, e.FailingSince = 0, nil }

// pauseAt is when the endpoint will have failed often enough for long enough,
// or nil if time alone cannot pause it.
func (e endpoint) pauseAt() *time.Time {
	if e.PausedAt != nil || e.Failures < pauseFailures {
		return nil
	}
	return new(e.FailingSince.Add(pauseAfter))
}

func (s *Service) pauseIfDue(ctx context.Context, tx *store.Tx, e *endpoint) {
	if at := e.pauseAt(); at == nil || at.After(tx.Now()) {
		return
	}
	e.PausedAt = new(tx.Now())
	s.ledger.Append(ctx, tx, ledger.Event{Type: ledger.EndpointPaused, Data: ledger.Data{EndpointID: e.ID}})
	tx.AfterCommit(func() { s.log.WarnContext(ctx, "an endpoint was paused after a day of failures", "endpoint_id", e.ID) })
}

// nextDue is when the endpoint's job has work again, or nil for never. A burst
// runs out of attempts just short of a day, so with nothing left to send the
// work is to pause the endpoint when that day is up.
func (s *Service) nextDue(ctx context.Context, tx *store.Tx, e *endpoint) (*time.Time, error) {
	if e.PausedAt != nil {
		return nil, nil
	}
	if at, err := firstPending(ctx, tx, e.ID); err != nil || at != nil {
		return at, err
	}
	s.pauseIfDue(ctx, tx, e)
	return e.pauseAt(), nil
}

// erase removes a batch of a deleted endpoint's log, and at last the endpoint.
func (s *Service) erase(ctx context.Context, id string) (next time.Time, err error) {
	more, err := eraseEndpoint(ctx, s.db, id)
	if more {
		next = s.db.Now()
	}
	return next, err
}
