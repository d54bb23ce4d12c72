package alert

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/warning"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// lease is how long a worker has an alert to itself. It outlasts sendTimeout.
	lease = 2 * time.Minute
	// recordTimeout is for storing an outcome, which is done even while stopping:
	// a message sent and not recorded would be sent again.
	recordTimeout = 5 * time.Second
)

// step tries once to send a sealed alert.
func (s *service) step(ctx context.Context, id string) (next time.Time, err error) {
	a, mine, err := s.claim(ctx, id)
	switch {
	case err != nil || a.Status != sending:
		return next, err
	case !mine:
		return *a.DueAt, nil
	}
	status := sent
	l, sendErr := s.compose(ctx, a)
	if sendErr == nil && l.to == "" {
		status = none
	} else if sendErr == nil {
		sendErr = s.send(ctx, a, l)
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	if sendErr != nil {
		now := s.db.Now()
		if !errors.Is(sendErr, errRefused) && now.Sub(*a.SealedAt) < retryFor {
			if a.Failures == 0 {
				s.log.WarnContext(ctx, "could not send an e-mail; it will be tried again for a day", "alert_id", id, "recipient", a.Recipient, "error", sendErr)
			}
			next = now.Add(jobs.Backoff(a.Failures+1, time.Hour))
			return next, s.postpone(ctx, id, next)
		}
		status = failed
		s.log.WarnContext(ctx, "gave up on an e-mail", "alert_id", id, "recipient", a.Recipient, "error", sendErr)
	}
	return next, s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		return s.finish(ctx, tx, a, status)
	})
}

// finish ends an alert, and lets the one that gathered behind it fall due. The
// caller holds the lock.
func (s *service) finish(ctx context.Context, tx *store.Tx, a alert, status string) error {
	a.Status, a.FinishedAt = status, new(tx.Now())
	if err := markFinished(ctx, tx, a, a.nextDue(tx.Now())); err != nil {
		return err
	}
	if a.IsWarning {
		return warning.Remove(ctx, tx, a.ID)
	}
	items, err := selectItems(ctx, tx, a.ID)
	if err != nil {
		return err
	}
	return s.cfg.Notices.SetAlert(ctx, tx, notice.AlertStatus(status), subjects(items, ledger.NoticeAvailable))
}
