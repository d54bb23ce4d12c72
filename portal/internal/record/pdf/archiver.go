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
	// lookEvery is how soon a replica finds what one that has died left due.
	lookEvery = 30 * time.Second
	// A ledger that grows by burstEvents between two looks is in a burst, which
	// has ended once it has not done so for burstPause.
	burstEvents = 100
	burstPause  = time.Second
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

func (s *Service) nudgeAt(at time.Time) {
	for _, copier := range s.copiers {
		copier.NudgeAt(at)
	}
}

// follow makes the documents of more events due. In a burst it reads only enough
// of them to keep the copiers busy, and leaves the database to the callbacks.
func (s *Service) follow(ctx context.Context) (more bool, err error) {
	head, err := s.cfg.Ledger.Head(ctx)
	if err != nil {
		return false, err
	}
	if head.Seq-s.lastHead >= burstEvents {
		s.burstUntil = s.db.Now().Add(burstPause)
	}
	if s.lastHead = head.Seq; s.db.Now().Before(s.burstUntil) {
		if waiting, err := s.anyUntried(ctx); err != nil || waiting {
			s.finder.NudgeAt(s.burstUntil)
			return false, err
		}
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
	work, err := s.pick(ctx)
	if busy, ok := errors.AsType[*gateway.Busy](err); ok {
		s.nudgeAt(busy.Until)
		return false, nil
	} else if errors.Is(err, store.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return true, work()
}

// pick claims a due document, with a slot if it needs one, and returns the work
// to do on it. Without a slot it writes nothing.
func (s *Service) pick(ctx context.Context) (work func() error, err error) {
	s.picking.Lock()
	defer s.picking.Unlock()
	nothing := func() error { return nil }
	d, err := s.nextDue(ctx)
	if err != nil {
		return nil, err
	}
	if d.Failures == 0 && s.db.Now().Sub(d.AnsweredAt) <= yesLasts && s.hasIntactCopy(ctx, d.DocumentID) {
		return nothing, s.schedule(ctx, d.ref(), nil, 0) // copied for another citizen, and the notice is GDI's yes
	}
	ctx, done, err := s.cfg.Gateway.Reserve(ctx, gateway.Archive)
	if err != nil {
		return nil, err
	}
	if mine, err := s.claim(ctx, d.ref()); !mine {
		done()
		return nothing, err
	}
	s.retriesTurn = !s.retriesTurn
	return func() error {
		defer done()
		return s.archive(ctx, d.ref(), d.Failures)
	}, nil
}

// nextDue returns the row that has been due longest, or store.ErrNotFound. Every
// other one is a retry or a recheck, if any is due: a long backlog would keep
// them waiting for days.
func (s *Service) nextDue(ctx context.Context) (dueRow, error) {
	now := s.db.Now()
	if s.retriesTurn {
		if d, err := s.selectEarliest(ctx, dueAgain); !errors.Is(err, store.ErrNotFound) && !d.DueAt.After(now) {
			return d, err
		}
	}
	d, err := s.selectEarliest(ctx, dueAtAll)
	if err == nil && d.DueAt.After(now) {
		s.nudgeAt(d.DueAt)
		return d, store.ErrNotFound
	}
	return d, err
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
