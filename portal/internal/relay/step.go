package relay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// waits are the pauses between the eight attempts of a delivery.
var waits = []time.Duration{
	time.Minute, 5 * time.Minute, 30 * time.Minute, time.Hour, 3 * time.Hour, 7 * time.Hour, 12 * time.Hour,
}

const (
	// An endpoint is paused by a failure that meets both of these.
	pauseAfter    = 24 * time.Hour
	pauseFailures = 10
	probeEvery    = 6 * time.Hour

	// A batch shares one check of the URL and one commit. It starts no request
	// after batchWindow, so the check is fresh and a crash repeats little.
	sendBatch   = 200
	batchWindow = time.Second
	concurrency = 8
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
	var probe *DeliveryAttempt
	if e.PausedAt == nil {
		if outcomes, probe, err = s.send(ctx, e); err != nil {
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
		if probe != nil {
			s.judge(ctx, tx, e, []DeliveryAttempt{*probe})
		}
		if e.DueAt, err = nextDue(ctx, tx, *e); e.DueAt != nil {
			next = *e.DueAt
		}
		return err
	})
	return next, unlessGone(err)
}

// send makes the requests that are due: deliveries, or else a probe.
func (s *Service) send(ctx context.Context, e endpoint) (outcomes []outcome, probe *DeliveryAttempt, err error) {
	now := s.db.Now()
	batch, err := dueDeliveries(ctx, s.db, e.ID, now)
	if err != nil {
		return nil, nil, err
	}
	if len(batch) > 0 {
		outcomes, err = s.deliver(ctx, e, batch)
		return outcomes, nil, err
	}
	if at := e.probeAt(); at == nil || at.After(now) {
		return nil, nil, nil
	}
	if pending, err := firstPending(ctx, s.db, e.ID); err != nil || pending != nil {
		return nil, nil, err
	}
	result, err := s.sendTest(ctx, e)
	return nil, &result.DeliveryAttempt, err
}

func (s *Service) deliver(ctx context.Context, e endpoint, batch []due) ([]outcome, error) {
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
		requests.Go(func() error {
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
	var attempts []DeliveryAttempt
	var delivered []string
	failedByTries := map[int][]string{}
	for _, o := range outcomes {
		attempts = append(attempts, o.DeliveryAttempt)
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
	s.judge(ctx, tx, e, attempts)
	return nil
}

// judge counts failures in a row, and pauses the endpoint when there have been
// enough for long enough.
func (s *Service) judge(ctx context.Context, tx *store.Tx, e *endpoint, attempts []DeliveryAttempt) {
	if slices.ContainsFunc(attempts, func(a DeliveryAttempt) bool { return a.Error == nil }) {
		e.forgetFailures()
		return
	}
	warn := func(message string) {
		tx.AfterCommit(func() { s.log.WarnContext(ctx, message, "endpoint_id", e.ID, "error", *attempts[0].Detail) })
	}
	if e.FailingSince == nil {
		e.FailingSince = new(attempts[0].At)
		warn("an endpoint has begun to fail")
	}
	e.Failures += len(attempts)
	e.LastFailureAt = new(tx.Now())
	if e.PausedAt == nil && e.Failures >= pauseFailures && tx.Now().Sub(*e.FailingSince) >= pauseAfter {
		e.PausedAt = new(tx.Now())
		s.ledger.Append(ctx, tx, ledger.Event{Type: ledger.EndpointPaused, Data: ledger.Data{EndpointID: e.ID}})
		warn("an endpoint was paused after a day of failures")
	}
}

func (e *endpoint) forgetFailures() { e.Failures, e.FailingSince, e.LastFailureAt = 0, nil, nil }

// probeAt is when to send the test event to a failing endpoint that has nothing
// pending. A delivery gives up after eight attempts, just short of a day, so
// without this a quiet endpoint could stay dead and nobody be told.
func (e endpoint) probeAt() *time.Time {
	switch {
	case e.Failures == 0:
		return nil
	case e.Failures < pauseFailures:
		return new(e.LastFailureAt.Add(probeEvery))
	}
	return new(e.FailingSince.Add(pauseAfter))
}

// nextDue is when the endpoint's job has work again, or nil for never.
func nextDue(ctx context.Context, q store.Querier, e endpoint) (*time.Time, error) {
	if e.PausedAt != nil {
		return nil, nil
	}
	if at, err := firstPending(ctx, q, e.ID); err != nil || at != nil {
		return at, err
	}
	return e.probeAt(), nil
}

// erase removes a batch of a deleted endpoint's log, and at last the endpoint.
func (s *Service) erase(ctx context.Context, id string) (next time.Time, err error) {
	more, err := eraseEndpoint(ctx, s.db, id)
	if more {
		next = s.db.Now()
	}
	return next, err
}
