package pdf

import (
	"context"
	"errors"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// copiers is how many PDFs a replica downloads at a time.
	copiers = 4
	// lease is how long a replica has a due document to itself.
	lease = 2 * time.Minute
)

// clicked is a link that a citizen's request obtained, which makes it free to
// copy the PDF, or to replace a copy that turns out to be damaged.
type clicked struct {
	ref  Ref
	link link
}

func (s *Service) copySoon(c clicked) {
	select {
	case s.clicked <- c:
		s.nudge()
	default:
	}
}

func (s *Service) nudge() {
	for _, copier := range s.copiers {
		copier.Nudge()
	}
}

// follow makes the documents of more events due, once those before have had a
// first try. So a burst of notices costs the archive nothing until their turn.
func (s *Service) follow(ctx context.Context) (more bool, err error) {
	if waiting, err := s.anyUntried(ctx); err != nil || waiting {
		return false, err
	}
	return s.follower.Next(ctx, func(tx *store.Tx, events []ledger.Event) error {
		tx.AfterCommit(s.nudge)
		return enqueue(ctx, tx, events)
	})
}

// archiveNext sees to one document: a clicked one, or else one that is due, if
// the budget allows.
func (s *Service) archiveNext(ctx context.Context) (more bool, err error) {
	select {
	case c := <-s.clicked:
		if !s.copied(ctx, c.ref, c.link) {
			return true, s.retrySoon(ctx, c.ref)
		}
		return true, s.schedule(ctx, c.ref, nil, 0)
	default:
	}
	d, err := s.selectDue(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	ref := Ref{CitizenID: d.CitizenID, CaseID: d.CaseID, DocumentID: d.DocumentID, OfficialNumber: d.OfficialNumber}
	if d.Failures == 0 && s.db.Now().Sub(d.AnsweredAt) <= yesLasts && s.hasIntactCopy(ctx, d.DocumentID) {
		return true, s.schedule(ctx, ref, nil, 0) // copied for another citizen, and the notice is GDI's yes
	}
	if ready, err := s.cfg.Gateway.Ready(ctx, gateway.Caller{Lane: gateway.Archive}); !ready {
		return false, err
	}
	if mine, err := s.claim(ctx, ref); !mine {
		return true, err
	}
	return true, s.archive(ctx, ref, d.Failures)
}

func (s *Service) copied(ctx context.Context, ref Ref, l link) bool {
	err := s.ensureCopy(ctx, ref, l)
	if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
		s.log.WarnContext(ctx, "could not archive a PDF; it will be tried again", "document_id", ref.DocumentID, "error", err)
	}
	return err == nil
}

func (s *Service) archive(ctx context.Context, ref Ref, failures int) error {
	c, err := s.cfg.Citizens.Find(ctx, ref.CitizenID)
	if err != nil {
		return err
	}
	ref.GDICitizen = c.GDIRef()
	askedAt := s.db.Now()
	l, err := s.ask(ctx, gateway.Archive, ref)
	a := answer{gateway.RefusalOf(err), askedAt}
	if a.refusal != "" || err == nil && s.copied(ctx, l.named(ref), l) {
		return s.recordAnswer(ctx, l.named(ref), a, nil)
	}
	if busy, ok := errors.AsType[*gateway.Busy](err); ok {
		return s.schedule(ctx, ref, &busy.Until, failures)
	}
	return s.schedule(ctx, ref, new(s.db.Now().Add(jobs.Backoff(failures+1, 15*time.Minute))), failures+1)
}

// Backlog is how many PDFs the archiver has yet to ask GDI about. During a burst
// it is an upper bound: it counts every event that the archiver has not read.
func (s *Service) Backlog(ctx context.Context) (int64, error) {
	if !s.cfg.Archive {
		return 0, nil
	}
	due, err := s.countDue(ctx)
	if err != nil {
		return 0, err
	}
	unread, err := s.follower.Behind(ctx)
	return due + unread, err
}
