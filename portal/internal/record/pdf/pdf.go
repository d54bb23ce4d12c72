// Package pdf gets a citizen a document's PDF: by a fresh link from GDI when it
// can, and from its own archive when GDI or its PDF host is slow or down, or
// the budget is spent.
//
// GDI decides who may have what. A copy is served only to a citizen about whom
// GDI's last word was yes. Links are secrets: they live in memory only, and are
// in no log and no error.
package pdf

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// How long GDI, and then its PDF host, is waited for, with a copy to fall
	// back on and without.
	timeoutWithCopy = 2 * time.Second
	timeout         = 8 * time.Second
	// yesLasts is how long GDI's yes is relied on before it is asked again.
	yesLasts = 24 * time.Hour
)

// ErrBlocked is the answer for a citizen whom GDI has blocked. Like all that GDI
// refuses, it is a 404.
var ErrBlocked = &fault.Error{Status: http.StatusNotFound, Message: "GDI has this citizen as blocked"}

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

	links   gateway.Cache[link]
	clicked chan clicked
	copiers []*jobs.Loop

	follower   *ledger.Follower
	finder     *jobs.Loop // runs follow
	lastHead   int64      // of the ledger, at its last look
	burstUntil time.Time

	picking     sync.Mutex // one copier picks at a time
	retriesTurn bool       // whether a retry or a recheck goes next; guarded by picking
}

// New returns the service, with its loops declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, log: log, cfg: cfg}
	s.links.Now = db.Now
	s.Watch(s.reviseAccess)
	if cfg.Archive {
		s.follower = cfg.Ledger.Follower(followerName, ledger.NoticeAvailable, ledger.FilingSigned)
		s.clicked = make(chan clicked, 256)
		s.finder = runner.Follow("find PDFs to archive", time.Second, s.follow)
		for range copiers {
			s.copiers = append(s.copiers, runner.Loop("archive PDFs", lookEvery, s.archiveNext))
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
	// Refusal is set if the document's notice is withheld.
	Refusal gateway.Refusal
}

func (r Ref) key() string { return r.GDICitizen + " " + r.CaseID + " " + r.DocumentID }

// Locate returns a link to redirect to, or else the copy. What GDI refuses the
// citizen is fault.ErrNotFound or ErrBlocked; with neither link nor copy, the
// fault is a 503.
func (s *Service) Locate(ctx context.Context, ref Ref) (PDF, error) {
	return s.get(ctx, ref, func(_ context.Context, l link, _ bool) (PDF, error) { return redirect(l.url), nil })
}

// Fetch is Locate that follows the link itself, so that the PDF is always bytes.
// ctx bounds only the wait for the first of them.
func (s *Service) Fetch(ctx context.Context, ref Ref) (PDF, error) {
	return s.get(ctx, ref, func(ctx context.Context, l link, hasCopy bool) (PDF, error) {
		// A transfer that is cut late cannot fall back on the copy, so the next one does.
		if hasCopy && s.hostJustFailed(ctx) {
			return nil, errHost
		}
		_, wait := laneFor(hasCopy)
		t, err := s.download(ctx, l.named(ref), l, wait)
		if err != nil {
			return nil, err
		}
		return t, nil
	})
}

// laneFor says how much a person may ask of GDI, and for how long.
func laneFor(hasCopy bool) (gateway.Lane, time.Duration) {
	if hasCopy {
		return gateway.Optional, timeoutWithCopy
	}
	return gateway.Person, timeout
}

// get returns what follow makes of a link, or else the copy.
func (s *Service) get(ctx context.Context, ref Ref, follow func(ctx context.Context, l link, hasCopy bool) (PDF, error)) (PDF, error) {
	known, err := s.lookUp(ctx, ref)
	if err != nil {
		return nil, err
	}
	fromGDI := func(hasCopy bool) (p PDF, err error) {
		l, _, cached := s.links.Peek(ref.key())
		if !cached || known.refusal != "" {
			lane, wait := laneFor(hasCopy)
			if l, err = s.freshLink(ctx, ref, known, lane, wait); err != nil {
				return nil, err
			}
			ref.Refusal, known.refusal = "", ""
		}
		return follow(ctx, l, hasCopy)
	}

	if known.mayHaveCopy() {
		p, err := fromGDI(true)
		if err == nil || gateway.Denied(err) {
			return p, s.public(err, known)
		}
		// GDI may have refused it during the wait.
		if known, err = s.lookUp(ctx, ref); err != nil {
			return nil, err
		}
		if p, ok := s.fallBack(ctx, ref, known); ok {
			return p, nil
		}
	}
	p, err := fromGDI(false)
	return p, s.public(err, known)
}

// fallBack returns the copy, if the citizen may have it and it is intact.
func (s *Service) fallBack(ctx context.Context, ref Ref, known knowledge) (PDF, bool) {
	if !known.mayHaveCopy() {
		return nil, false
	}
	p, err := s.open(ctx, *known.copy, known.name)
	if err != nil {
		s.log.ErrorContext(ctx, "cannot open an archived PDF", "document_id", ref.DocumentID, "error", err)
	}
	if !known.due && (errors.Is(err, errDamaged) || s.db.Now().Sub(known.lastYes) > yesLasts) {
		s.logFailure(ctx, s.askAgain(ctx, ref, known.lastYes))
	}
	return p, err == nil
}

// public turns the error of a request for a PDF into what a person may be told.
func (s *Service) public(err error, known knowledge) error {
	switch refusal := cmp.Or(gateway.RefusalOf(err), known.refusal); {
	case err == nil:
		return nil
	case refusal == gateway.RefusedCitizen:
		return ErrBlocked
	case refusal != "":
		return fault.ErrNotFound
	case errors.Is(err, errNoLinkYet):
		return fault.Unavailable(err.Error(), 5*time.Second)
	case errors.Is(err, errHost):
		return fault.Unavailable(errHost.Error(), 15*time.Second)
	}
	return s.cfg.Gateway.Public(err)
}

// logFailure is for bookkeeping that must not cost a citizen their PDF.
func (s *Service) logFailure(ctx context.Context, err error) {
	if err != nil {
		s.log.ErrorContext(ctx, "could not record GDI's answer about a PDF", "error", err)
	}
}
