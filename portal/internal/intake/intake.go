// Package intake keeps callbacks, then applies them.
//
// Keeping is the least that must happen before the sender is answered: verify
// the raw bytes and commit them. Applying comes later and in batches, where the
// effects, their events and the callback's status commit together. So a
// callback that was answered 2xx takes effect exactly once.
package intake

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/mailing"
	"github.com/gdi-portal/gdi-portal/portal/internal/notice"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// The senders of callbacks.
const (
	GDI        = "gdi"
	Notificado = "notificado"
)

// keepTimeout leaves time to answer 503 within five seconds.
const keepTimeout = 4 * time.Second

// Config is what the service verifies with and applies to.
type Config struct {
	// GDIPath is the path that GDI signs.
	GDIPath          string
	GDISecrets       []string
	NotificadoSecret string

	Ledger   *ledger.Ledger
	Gateway  *gateway.Gateway
	Notices  *notice.Service
	Filings  *filing.Service
	Mailings *mailing.Service
}

// Service receives and applies callbacks.
type Service struct {
	db        *store.DB
	log       *slog.Logger
	cfg       Config
	verifiers map[string]webhook.Verifier
	keeper    keeper
	applier   *jobs.Loop
	refusals  refusals
	pulse     pulse
}

// New returns the service, with its loops declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, log: log, cfg: cfg, verifiers: map[string]webhook.Verifier{
		GDI:        {Scheme: webhook.GDI(cfg.GDIPath), Secrets: cfg.GDISecrets, Now: db.Now},
		Notificado: {Scheme: webhook.Notificado(), Secrets: []string{cfg.NotificadoSecret}, Now: db.Now},
	}}
	s.applier = runner.Loop("apply callbacks", time.Second, s.applyPending)
	s.keeper = keeper{db: db, kept: s.applier.Nudge}
	runner.Loop("heartbeat", heartbeatInterval, s.heartbeat)
	return s
}

// Receive verifies a callback and returns nil once it is on disk. A bad
// signature is a 401 fault, and a failure to store it a 503.
func (s *Service) Receive(ctx context.Context, source string, header http.Header, body []byte) error {
	verifier := s.verifiers[source]
	signature := header.Get(verifier.Scheme.Header())
	if err := verifier.Verify(signature, body); err != nil {
		return s.refuse(ctx, source, err)
	}
	ctx, cancel := context.WithTimeout(ctx, keepTimeout)
	defer cancel()
	if err := s.keeper.keep(ctx, source, signature, body); err != nil {
		// Logged once a heartbeat: the cause may be a disk that the log would fill.
		if !errors.Is(err, context.Canceled) && !s.pulse.failed.Swap(true) {
			s.log.ErrorContext(ctx, "callbacks cannot be kept, and are answered 503", "source", source, "error", err)
		}
		return fault.Unavailable("the callback could not be stored; send it again", 10*time.Second)
	}
	return nil
}
