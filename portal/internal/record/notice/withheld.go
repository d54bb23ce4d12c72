package notice

import (
	"context"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// firstRecheck is how long after a refusal GDI is asked again. Each later
	// wait is as long as the notice has been withheld.
	firstRecheck = time.Hour
	// recheckLease is how long a replica has a notice to itself, and so the wait
	// after GDI could not be asked.
	recheckLease = 10 * time.Minute
)

// Revise withholds and restores the notices of some of the portal's citizen IDs,
// as GDI's answer has it. A notice that arrived or was withheld after GDI was
// asked is left as it is.
func (s *Service) Revise(ctx context.Context, citizenIDs []string, a gateway.Answer) error {
	var notices []Notice
	err := s.db.Select(ctx, &notices, `
		SELECT id, citizen_id, refusal, case_id AS "case.id", document_id AS "document.id", official_number AS "document.official_number"
		FROM notices WHERE citizen_id IN ($1) AND coalesce(withheld_at, available_at) <= $2 ORDER BY id`, citizenIDs, a.AskedAt)
	revised := func(n Notice) gateway.Refusal { return a.Revise(n.Case.ID, n.Document.ID, n.Refusal) }
	notices = slices.DeleteFunc(notices, func(n Notice) bool { return revised(n) == n.Refusal })
	if err != nil || len(notices) == 0 {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		for _, n := range notices {
			if err := s.setRefusal(ctx, tx, n, revised(n)); err != nil {
				return err
			}
		}
		return nil
	})
}

// setRefusal changes n's refusal, unless another answer has changed it since n was read.
func (s *Service) setRefusal(ctx context.Context, tx *store.Tx, n Notice, refusal gateway.Refusal) error {
	const update = `UPDATE notices SET refusal = $3, withheld_at = $4, recheck_at = $5 WHERE id = $1 AND refusal = $2`
	var (
		eventType string
		changed   int64
		err       error
	)
	switch {
	case n.Refusal == "":
		eventType = ledger.NoticeWithheld
		changed, err = tx.Exec(ctx, update, n.ID, n.Refusal, refusal, tx.Now(), tx.Now().Add(firstRecheck))
	case refusal == "":
		eventType = ledger.NoticeRestored
		changed, err = tx.Exec(ctx, update, n.ID, n.Refusal, refusal, nil, nil)
	default: // still withheld, for another reason
		_, err = tx.Exec(ctx, `UPDATE notices SET refusal = $3 WHERE id = $1 AND refusal = $2`, n.ID, n.Refusal, refusal)
	}
	if changed > 0 {
		s.ledger.Append(ctx, tx, ledger.Event{Type: eventType, Data: n.eventData()})
	}
	return err
}

// ClaimRecheck returns a withheld notice that GDI is due to be asked about, or
// fault.ErrNotFound. No other replica gets it for a while.
func (s *Service) ClaimRecheck(ctx context.Context) (Notice, error) {
	now := s.db.Now()
	var id string
	if err := s.db.Get(ctx, &id, `SELECT id FROM notices WHERE recheck_at <= $1 ORDER BY recheck_at LIMIT 1`, now); err != nil {
		return Notice{}, fault.OrNotFound(err)
	}
	claimed, err := s.db.Exec(ctx, `UPDATE notices SET recheck_at = $1 WHERE id = $2 AND recheck_at <= $3`, now.Add(recheckLease), id, now)
	if err != nil {
		return Notice{}, err
	} else if claimed == 0 {
		return Notice{}, fault.ErrNotFound
	}
	return s.one(ctx, where{}.and("id = ?", id).also("withheld_at IS NOT NULL"))
}

// PostponeRecheck is for a claimed notice that GDI still refuses.
func (s *Service) PostponeRecheck(ctx context.Context, n Notice) error {
	now := s.db.Now()
	_, err := s.db.Exec(ctx, `UPDATE notices SET recheck_at = $1 WHERE id = $2 AND withheld_at IS NOT NULL`,
		now.Add(max(firstRecheck, now.Sub(*n.WithheldAt))), n.ID)
	return err
}
