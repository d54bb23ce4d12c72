// Package pdf gets a citizen a document's PDF: by a fresh link from GDI when it
// can, and from its own archive when GDI is slow, down or out of budget.
//
// GDI decides who may have what. A copy is served only to a citizen about whom
// GDI's last word was yes. Links are secrets: they live in memory only, and are
// in no log and no error.
package pdf

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// How long GDI is waited for, with a copy to fall back on and without.
	patienceWithCopy = 2 * time.Second
	patience         = 8 * time.Second
	// yesLasts is how long GDI's yes is relied on before it is asked again.
	yesLasts = 24 * time.Hour
)

// Config is what the service works with.
type Config struct {
	// Archive keeps and serves copies.
	Archive bool

	Ledger   *ledger.Ledger
	Gateway  *gateway.Gateway
	Citizens *citizen.Service
	Blobs    *blob.Store
}

// Service finds PDFs and archives them.
type Service struct {
	db  *store.DB
	log *slog.Logger
	cfg Config

	links    gateway.Cache[link]
	follower *ledger.Follower
	clicked  chan clicked
	copiers  []*jobs.Loop
}

// New returns the service, with its loops declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, log: log, cfg: cfg}
	s.links.Now = db.Now
	if cfg.Archive {
		s.follower = cfg.Ledger.Follower("archive", ledger.NoticeAvailable, ledger.FilingSigned)
		s.clicked = make(chan clicked, 256)
		runner.Loop("find PDFs to archive", time.Second, s.follow)
		for range copiers {
			s.copiers = append(s.copiers, runner.Loop("archive PDFs", 2*time.Second, s.archiveNext))
		}
	}
	return s
}

// Ref is one citizen's claim to one document.
type Ref struct {
	// CitizenID is the portal's own, if they have one, and GDICitizen the X-Citizen-ID.
	CitizenID, GDICitizen string
	// CaseID is empty for a document that the citizen signed.
	CaseID, DocumentID string
	OfficialNumber     string
	// GrantedAt is when GDI notified the document to the citizen or took it from
	// them to sign. It is zero if the portal knows of neither.
	GrantedAt time.Time
}

func (r Ref) key() string { return r.GDICitizen + " " + r.CaseID + " " + r.DocumentID }

// Get returns a link or a copy. What GDI denies the citizen
// is fault.ErrNotFound; with neither link nor copy, the fault is a 503.
func (s *Service) Get(ctx context.Context, ref Ref) (PDF, error) {
	known, err := s.lookUp(ctx, ref)
	if err != nil {
		return PDF{}, err
	}
	if l, _, ok := s.links.Peek(ref.key()); ok && !known.denied {
		return l.pdf(ref), nil
	}

	lane, wait := gateway.Person, patience
	hasFallback := known.copy != nil && known.allowed
	if hasFallback {
		lane, wait = gateway.Optional, patienceWithCopy
	}
	l, err := s.freshLink(ctx, ref, known, lane, wait)
	if err != nil && !gateway.Denied(err) && hasFallback {
		p, openErr := s.open(ctx, known)
		if openErr == nil {
			if s.db.Now().Sub(known.lastYes) > yesLasts && !known.due {
				s.logFailure(ctx, s.askAgain(ctx, ref, known.lastYes))
			}
			return p, nil
		}
		s.log.ErrorContext(ctx, "cannot open an archived PDF", "document_id", ref.DocumentID, "error", openErr)
		l, err = s.freshLink(ctx, ref, known, gateway.Person, patience)
	}
	switch {
	case err == nil:
		return l.pdf(ref), nil
	case gateway.Denied(err) || known.denied:
		return PDF{}, fault.ErrNotFound
	case errors.Is(err, errNoLinkYet):
		return PDF{}, fault.Unavailable(err.Error(), 5*time.Second)
	}
	return PDF{}, s.cfg.Gateway.Public(err)
}

// freshLink asks GDI once for everyone who wants this link at the same moment,
// and keeps it while a third of its life remains.
func (s *Service) freshLink(ctx context.Context, ref Ref, known knowledge, lane gateway.Lane, wait time.Duration) (link, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	return s.links.Load(ctx, ref.key(), func(ctx context.Context) (link, time.Duration, error) {
		l, err := s.ask(ctx, lane, ref)
		if ref.CitizenID == "" || !s.cfg.Archive {
			return l, l.life * 2 / 3, err
		}
		// Only what was notified to a citizen or signed by them is archived, and
		// guesses at IDs must leave nothing behind.
		a := answer{gateway.Denied(err), s.db.Now()}
		tracked := known.tracked || !ref.GrantedAt.IsZero()
		switch {
		case a.denied && tracked:
			s.logFailure(ctx, s.recordAnswer(ctx, ref, a, nil))
		case err == nil && known.copy != nil:
			s.logFailure(ctx, s.recordAnswer(ctx, l.named(ref), a, nil))
		case err == nil && (tracked || ref.CaseID == ""):
			// The archiver takes over if this process does not make the copy.
			s.logFailure(ctx, s.recordAnswer(ctx, l.named(ref), a, new(s.db.Now().Add(time.Minute))))
			s.copySoon(clicked{l.named(ref), l})
		}
		return l, l.life * 2 / 3, err
	})
}

// open returns the archived copy. ctx bounds only the opening: reading goes on
// until the PDF is closed.
func (s *Service) open(ctx context.Context, known knowledge) (PDF, error) {
	reading, stopReading := context.WithCancel(context.WithoutCancel(ctx))
	opened := context.AfterFunc(ctx, stopReading)
	object, err := s.cfg.Blobs.Get(reading, known.copy.BlobKey)
	p := PDF{name: known.name, copy: object, sha256: known.copy.SHA256, stopReading: stopReading}
	if !opened() || err != nil {
		p.Close()
		return PDF{}, errors.Join(err, ctx.Err())
	}
	return p, nil
}

// logFailure is for bookkeeping that must not cost a citizen their PDF.
func (s *Service) logFailure(ctx context.Context, err error) {
	if err != nil {
		s.log.ErrorContext(ctx, "could not record GDI's answer about a PDF", "error", err)
	}
}
