package pdf

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// copiers is how many PDFs each of the two loops downloads at a time.
	copiers = 4
	// lease is how long a replica has a due document to itself.
	lease = 2 * time.Minute
)

// clicked is a link that a citizen's request obtained, which makes the copy free.
type clicked struct {
	ref  Ref
	link link
}

func (s *Service) copySoon(c clicked) {
	select {
	case s.clicked <- c:
		s.copier.Nudge()
	default:
	}
}

func (s *Service) copyClicked(ctx context.Context) (more bool, err error) {
	var group errgroup.Group
	for range min(len(s.clicked), copiers) {
		c := <-s.clicked
		more = true
		group.Go(func() error {
			if err := s.copyOnce(ctx, c.ref, c.link); err != nil {
				s.log.WarnContext(ctx, "could not archive a PDF; it will be tried again", "document_id", c.ref.DocumentID, "error", err)
				return nil
			}
			return s.schedule(ctx, c.ref, nil, 0)
		})
	}
	return more, group.Wait()
}

// archiveDue asks GDI about the documents that are due, as far as the budget
// allows. It reads more of the ledger only when none are left, so a burst of
// notices costs the archive nothing until their turn comes.
func (s *Service) archiveDue(ctx context.Context) (more bool, err error) {
	due, err := s.selectDue(ctx, copiers)
	if err != nil {
		return false, err
	}
	if len(due) == 0 {
		return s.follower.Next(ctx, func(tx *store.Tx, events []ledger.Event) error { return enqueue(ctx, tx, events) })
	}
	if ready, err := s.cfg.Gateway.Ready(ctx, gateway.Caller{Lane: gateway.Archive}); !ready {
		return false, err
	}
	var group errgroup.Group
	for _, d := range due {
		group.Go(func() error { return s.archive(ctx, d) })
	}
	return true, group.Wait()
}

func (s *Service) archive(ctx context.Context, d dueRow) error {
	if mine, err := s.claim(ctx, d); !mine {
		return err
	}
	c, err := s.cfg.Citizens.Find(ctx, d.CitizenID)
	if err != nil {
		return err
	}
	ref := Ref{CitizenID: d.CitizenID, GDICitizen: c.GDIRef(), CaseID: d.CaseID, DocumentID: d.DocumentID, OfficialNumber: d.OfficialNumber}
	l, err := s.ask(ctx, gateway.Archive, ref)
	a := answer{gateway.Denied(err), s.db.Now()}
	if a.denied {
		return s.recordAnswer(ctx, ref, a, nil)
	}
	if busy, ok := errors.AsType[*gateway.Busy](err); ok {
		return s.schedule(ctx, ref, &busy.Until, d.Failures)
	}
	if err == nil {
		if err = s.copyOnce(ctx, l.named(ref), l); err == nil {
			return s.recordAnswer(ctx, l.named(ref), a, nil)
		}
		s.log.WarnContext(ctx, "could not archive a PDF; it will be tried again", "document_id", ref.DocumentID, "error", err)
	}
	return s.schedule(ctx, ref, new(s.db.Now().Add(jobs.Backoff(d.Failures+1, 15*time.Minute))), d.Failures+1)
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
