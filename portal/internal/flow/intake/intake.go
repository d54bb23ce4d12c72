// Package intake keeps callbacks, then applies them.
//
// Keeping is the least that must happen before the sender is answered: verify
// the raw bytes and commit them. Applying comes later and in batches, where the
// effects, their events and the callback's status commit together. So a
// callback that was answered 2xx takes effect exactly once. A notice of many
// documents takes several commits, each of which records how far it has got.
package intake

import (
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mailing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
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
	// SpoolDir holds large callbacks while they arrive.
	SpoolDir string

	Ledger   *ledger.Ledger
	Gateway  *gateway.Gateway
	Citizens *citizen.Service
	Notices  *notice.Service
	Filings  *filing.Service
	Mailings *mailing.Service
}

// Service receives and applies callbacks.
type Service struct {
	db *store.DB
	// reserved is the database by connections that nothing else can use up.
	reserved  *store.DB
	log       *slog.Logger
	cfg       Config
	verifiers map[string]webhook.Verifier
	keeper    keeper
	spool     spool
	applier   *jobs.Loop
	large     *stored // the large callback that the applier is partway through
	refusals  refusals
	pulse     pulse
}

// New returns the service, with its loops declared on runner.
func New(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) *Service {
	s := &Service{db: db, reserved: db.Reserved(), log: log, cfg: cfg, verifiers: map[string]webhook.Verifier{
		GDI:        {Scheme: webhook.GDI(cfg.GDIPath), Secrets: cfg.GDISecrets, Now: db.Now},
		Notificado: {Scheme: webhook.Notificado(), Secrets: []string{cfg.NotificadoSecret}, Now: db.Now},
	}}
	s.applier = runner.Loop("apply callbacks", 5*time.Second, s.applyPending)
	s.keeper = keeper{db: s.reserved, kept: s.applier.Nudge}
	s.spool = spool{dir: cfg.SpoolDir, loaded: semaphore.NewWeighted(maxLoadedBytes)}
	runner.Loop("heartbeat", heartbeatInterval, s.heartbeat)
	return s
}
