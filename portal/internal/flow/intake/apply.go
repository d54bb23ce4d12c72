package intake

import (
	"context"
	"fmt"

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
