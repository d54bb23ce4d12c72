package intake

import (
	"context"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// CallbackStatus is what came of a callback.
type CallbackStatus string

// The statuses of a callback.
const (
	Pending   CallbackStatus = "pending"
	Applied   CallbackStatus = "applied"
	Duplicate CallbackStatus = "duplicate"
	Ignored   CallbackStatus = "ignored"
	// Invalid is also a notice of which only some documents could be notified.
	Invalid CallbackStatus = "invalid"
	// Dismissed is an invalid callback that a person has seen to.
	Dismissed CallbackStatus = "dismissed"
)

// A large batch is cheaper, but holds SQLite's only writer for longer.
const (
	batchCallbacks = 1000
	batchInBurst   = 100
	batchBytes     = 1 << 20
	batchDocuments = 1000 // in one commit
)

// progress is how far the documents of a notice have been applied.
type progress struct {
	DocumentsDone  int  `db:"documents_done"` // counted only while it is pending
	BroughtNotices bool `db:"brought_notices"`
}

// part is a callback that a transaction has locked.
type part struct {
	*stored
	progress
}

// verdict is what became of a callback.
type verdict struct {
	status     CallbackStatus
	event, why string
	progress
}

// applyPending applies the oldest small callbacks, and a part of the oldest
// large one, which therefore delays none of them.
func (s *Service) applyPending(ctx context.Context) (more bool, err error) {
	limit := batchCallbacks
	if s.keeper.inBurst() {
		// Senders are waiting for their answers, while what is on disk can be
		// applied a moment later: take small batches, and a third of the time.
		limit = batchInBurst
		defer func(start time.Time) { time.Sleep(min(2*time.Since(start), 100*time.Millisecond)) }(time.Now())
	}
	small, full, largeID, err := s.pending(ctx, limit)
	if err != nil {
		return false, err
	}
	for _, c := range small {
		c.parse()
	}
	for _, batch := range batches(small) {
		unfinished, err := s.apply(ctx, batch)
		if err != nil {
			return false, err
		}
		more = more || unfinished
	}
	if largeID != "" {
		return true, s.applyLarge(ctx, largeID)
	}
	s.large = nil
	return more || full, nil
}

// batches cuts callbacks into runs of at most batchDocuments, or of one callback.
func batches(callbacks []*stored) (runs [][]*stored) {
	documents := 0
	for i, c := range callbacks {
		if documents += len(c.documents()); i == 0 || documents > batchDocuments {
			runs, documents = append(runs, nil), len(c.documents())
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], c)
	}
	return runs
}

// applyLarge applies the next part of a callback, which it parses only once.
func (s *Service) applyLarge(ctx context.Context, id string) error {
	if s.large == nil || s.large.ID != id {
		c := new(stored)
		if err := s.db.Get(ctx, c, selectStored+`WHERE id = $1`, id); err != nil {
			return err
		}
		c.parse()
		s.large = c
	}
	unfinished, err := s.apply(ctx, []*stored{s.large})
	if err == nil && !unfinished {
		s.large = nil
	}
	return err
}

// apply commits a batch, and reports whether any of it is still pending. What
// the database refuses in one callback does not hold up the rest.
func (s *Service) apply(ctx context.Context, batch []*stored) (unfinished bool, err error) {
	if unfinished, err = s.commit(ctx, batch); !store.Rejected(err) {
		return unfinished, err
	}
	if len(batch) == 1 {
		batch[0].giveUp(err)
		return s.commit(ctx, batch)
	}
	for _, c := range batch {
		pending, err := s.apply(ctx, []*stored{c})
		if err != nil {
			return false, err
		}
		unfinished = unfinished || pending
	}
	return unfinished, nil
}

func (s *Service) commit(ctx context.Context, batch []*stored) (unfinished bool, err error) {
	var verdicts map[verdict][]string
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		parts, err := lockPending(ctx, tx, batch)
		if err != nil {
			return err
		}
		if verdicts, err = s.route(ctx, tx, parts); err != nil {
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
		return false, err
	}
	for v, ids := range verdicts {
		switch v.status {
		case Pending:
			unfinished = true
		case Invalid:
			s.log.ErrorContext(ctx, "signed callbacks were not understood, and are kept as invalid", "callback_ids", ids, "cause", v.why)
		case Ignored:
			s.log.InfoContext(ctx, "callbacks changed nothing", "event", v.event, "count", len(ids))
		}
	}
	return unfinished, nil
}

// route hands each callback to the package that its event concerns, and returns
// the IDs that got each verdict.
func (s *Service) route(ctx context.Context, tx *store.Tx, parts []part) (map[verdict][]string, error) {
	verdicts := map[verdict][]string{}
	give := func(p part, news bool) {
		v := p.verdict(news)
		verdicts[v] = append(verdicts[v], p.ID)
	}
	var (
		notified []part
		notices  []notice.Callback
	)
	for _, p := range parts {
		if !p.hasEffect {
			give(p, false)
			continue
		}
		var (
			news bool
			err  error
		)
		switch e := p.gdi.(type) {
		case *webhook.Notified:
			next := *e
			next.Documents = e.Documents[min(p.DocumentsDone, len(e.Documents)):min(p.DocumentsDone+batchDocuments, len(e.Documents))]
			p.DocumentsDone += len(next.Documents)
			notified = append(notified, p)
			notices = append(notices, notice.Callback{ID: p.ID, SHA256: p.sha256, ReceivedAt: p.ReceivedAt, Notified: &next})
			continue
		case *webhook.Signed:
			news, err = s.cfg.Filings.Record(ctx, tx, filing.Outcome{DocumentID: e.DocumentID, Signed: true, OfficialNumber: e.OfficialNumber, CallbackSHA256: p.sha256})
		case *webhook.SignatureFailed:
			news, err = s.cfg.Filings.Record(ctx, tx, filing.Outcome{DocumentID: e.DocumentID, FailureReason: e.FailureReason, CallbackSHA256: p.sha256})
		default:
			news, err = s.cfg.Mailings.Apply(ctx, tx, p.notificado, p.sha256)
		}
		if err != nil {
			return nil, fmt.Errorf("apply callback %s: %w", p.ID, err)
		}
		give(p, news)
	}
	brought, err := s.cfg.Notices.Apply(ctx, tx, notices)
	if err != nil {
		return nil, fmt.Errorf("apply notices: %w", err)
	}
	for i, p := range notified {
		p.BroughtNotices = p.BroughtNotices || brought[i]
		give(p, brought[i])
	}
	return verdicts, nil
}

// verdict judges a callback after this part of it, which changed something or not.
func (p part) verdict(news bool) verdict {
	v := verdict{status: Duplicate, event: p.event, progress: progress{BroughtNotices: p.BroughtNotices}}
	switch {
	case p.DocumentsDone < len(p.documents()):
		v.status, v.DocumentsDone = Pending, p.DocumentsDone
	case p.problem != nil:
		v.status, v.why = Invalid, p.problem.Error()
	case news || p.BroughtNotices:
		v.status = Applied
	case !p.hasEffect:
		v.status = Ignored
	}
	return v
}
