package intake

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/notice"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// The statuses of a callback.
const (
	Pending   = "pending"
	Applied   = "applied"
	Duplicate = "duplicate"
	Ignored   = "ignored"
	Invalid   = "invalid"
)

const (
	// A large batch is cheaper, but holds SQLite's only writer for longer.
	batchCallbacks = 1000
	batchInBurst   = 100
	batchBytes     = 1 << 20
	// These are far above GDI's IDs and numbers, and below what PostgreSQL indexes.
	maxID     = 255
	maxNumber = 2048
)

// verdict is what became of a callback.
type verdict struct {
	status, event, why string
	kept               bool
}

// applyPending applies the oldest pending callbacks.
func (s *Service) applyPending(ctx context.Context) (more bool, err error) {
	limit := batchCallbacks
	if s.keeper.inBurst() {
		// Senders are waiting for their answers, while what is on disk can be
		// applied a moment later: take small batches, and a third of the time.
		limit = batchInBurst
		defer func(start time.Time) { time.Sleep(min(2*time.Since(start), 100*time.Millisecond)) }(time.Now())
	}
	callbacks, more, err := s.pending(ctx, limit)
	if err != nil || len(callbacks) == 0 {
		return false, err
	}
	for _, c := range callbacks {
		c.parse()
	}
	if err = s.applyBatch(ctx, callbacks); !store.Rejected(err) {
		return more, err
	}
	// The database refuses something in one of them, which must not hold up the rest.
	for _, c := range callbacks {
		err := s.applyBatch(ctx, []*stored{c})
		if store.Rejected(err) {
			c.verdict = verdict{status: Invalid, event: c.verdict.event, why: "the database refused its content"}
			err = s.applyBatch(ctx, []*stored{c})
		}
		if err != nil {
			return false, err
		}
	}
	return more, nil
}

// parse reads the body, and gives the verdict already if that takes no database.
func (c *stored) parse() {
	sum := sha256.Sum256(c.Body)
	c.sha256 = hex.EncodeToString(sum[:])
	var (
		event, effect = "", false
		ids, numbers  []string
		err           error
	)
	if c.Source == Notificado {
		c.notificado, err = webhook.ParseNotificado(c.Body)
		event, effect = c.notificado.Type, c.notificado.Known()
		ids = []string{c.notificado.ID, c.notificado.Data.NotificationID, c.notificado.Data.RecipientID}
	} else if c.gdi, err = webhook.ParseGDI(c.Body); err == nil {
		event = c.gdi.Event()
		switch e := c.gdi.(type) {
		case *webhook.Signed:
			effect, ids, numbers = true, []string{e.DocumentID}, []string{e.OfficialNumber}
		case *webhook.SignatureFailed:
			effect, ids = true, []string{e.DocumentID}
		case *webhook.Notified:
			effect, ids, numbers = len(e.Documents) > 0, []string{e.Citizen.ID, e.Case.ID}, []string{e.Case.Number}
			for _, d := range e.Documents {
				ids, numbers = append(ids, d.ID), append(numbers, d.OfficialNumber)
			}
		}
	}
	if effect && err == nil && (anyLonger(ids, maxID) || anyLonger(numbers, maxNumber)) {
		err = fmt.Errorf("an ID is longer than %d bytes, or a number than %d", maxID, maxNumber)
	}
	c.verdict = verdict{status: Pending, event: fmt.Sprintf("%.100s", event)}
	if err != nil {
		c.verdict.status, c.verdict.why = Invalid, err.Error()
	} else if !effect {
		c.verdict.status = Ignored
	}
}

func anyLonger(texts []string, limit int) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return len(text) > limit })
}

func (s *Service) applyBatch(ctx context.Context, callbacks []*stored) error {
	var verdicts map[verdict][]string
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		mine, err := claim(ctx, tx, callbacks)
		if err != nil {
			return err
		}
		if verdicts, err = s.route(ctx, tx, mine); err != nil {
			return err
		}
		for v, ids := range verdicts {
			if err := mark(ctx, tx, v, ids); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for v, ids := range verdicts {
		switch v.status {
		case Invalid:
			s.log.ErrorContext(ctx, "signed callbacks were not understood, and are kept as invalid", "callback_ids", ids, "cause", v.why)
		case Ignored:
			s.log.InfoContext(ctx, "callbacks changed nothing", "event", v.event, "count", len(ids))
		}
	}
	return nil
}

// route hands each callback to the package that its event concerns, and returns
// the IDs that got each verdict.
func (s *Service) route(ctx context.Context, tx *store.Tx, callbacks []*stored) (map[verdict][]string, error) {
	verdicts := map[verdict][]string{}
	give := func(c *stored, news, kept bool) {
		v := verdict{status: Duplicate, event: c.verdict.event}
		if news {
			v.status, v.kept = Applied, kept
		}
		verdicts[v] = append(verdicts[v], c.ID)
	}
	var (
		notified []*stored
		notices  []notice.Callback
	)
	for _, c := range callbacks {
		if c.verdict.status != Pending {
			verdicts[c.verdict] = append(verdicts[c.verdict], c.ID)
			continue
		}
		var (
			news bool
			err  error
		)
		switch e := c.gdi.(type) {
		case *webhook.Notified:
			notified = append(notified, c)
			notices = append(notices, notice.Callback{ID: c.ID, SHA256: c.sha256, ReceivedAt: c.ReceivedAt, Notified: e})
			continue
		case *webhook.Signed:
			news, err = s.cfg.Filings.Record(ctx, tx, filing.Outcome{DocumentID: e.DocumentID, Signed: true, OfficialNumber: e.OfficialNumber, CallbackSHA256: c.sha256})
		case *webhook.SignatureFailed:
			news, err = s.cfg.Filings.Record(ctx, tx, filing.Outcome{DocumentID: e.DocumentID, FailureReason: e.FailureReason, CallbackSHA256: c.sha256})
		default:
			news, err = s.cfg.Mailings.Apply(ctx, tx, c.notificado, c.sha256)
		}
		if err != nil {
			return nil, fmt.Errorf("apply callback %s: %w", c.ID, err)
		}
		give(c, news, false)
	}
	brought, err := s.cfg.Notices.Apply(ctx, tx, notices)
	if err != nil {
		return nil, fmt.Errorf("apply notices: %w", err)
	}
	for i, c := range notified {
		give(c, brought[i], true)
	}
	return verdicts, nil
}
