// Package alert tells citizens and their representatives by e-mail that notices
// are waiting, and the operator that something needs a person. It follows the
// ledger. It also reminds of legal dates, and mails what package warning holds.
//
// An alert is one message. It gathers events for a while, is sealed, and is
// then sent. A recipient has at most one alert gathering and one being sent,
// and the first waits for the second, so even an outage ends in no flood.
// A warning is an alert apart, which waits for no other.
package alert

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/mail"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/mandate"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	gatherFor     = 5 * time.Second
	citizenQuiet  = 10 * time.Minute
	operatorQuiet = 30 * time.Minute
	retryFor      = 24 * time.Hour
	keepFor       = 7 * 24 * time.Hour

	senders = 4
	// batch is how many alerts one transaction seals or drops.
	batch = 100
)

// The states of an alert. Its notices are pending through the first two, and
// then take its state for their alert_status.
const (
	gathering = "gathering"
	sending   = "sending"
	sent      = "sent"
	failed    = "failed"
	none      = "none"
)

// operator is the one recipient who is not a citizen.
const operator = "operator"

// Config is the mail settings, and what alerts are made from.
type Config struct {
	// SMTPURL is empty when mail is off.
	SMTPURL string
	From    string
	// Operator is an address, or empty.
	Operator  string
	PortalURL string
	Zone      *time.Location
	// Name is the municipality's.
	Name func(context.Context) string

	Ledger   *ledger.Ledger
	Notices  *notice.Service
	Filings  *filing.Service
	Citizens *citizen.Service
	Mandates *mandate.Service
}

type service struct {
	cfg      Config
	db       *store.DB
	log      *slog.Logger
	server   server
	from     mail.Address
	follower *ledger.Follower
	queue    *jobs.Queue
	loop     *jobs.Loop // of pass

	started time.Time
	// onSince is when mail was turned on; zero until the first pass has asked.
	onSince time.Time
	round   round
}

// Declare declares the work of alerts on runner. With mail off, that is only
// to note the fact and to drop the alerts left from when it was on.
func Declare(db *store.DB, runner *jobs.Runner, log *slog.Logger, cfg Config) (err error) {
	s := &service{cfg: cfg, db: db, log: log, started: db.Now()}
	runner.Loop("old alerts", time.Hour, s.prune)
	if cfg.SMTPURL == "" {
		runner.Loop("alerts", time.Hour, s.turnOff())
		return nil
	}
	if s.server, err = newServer(cfg.SMTPURL, cfg.PortalURL); err != nil {
		return fmt.Errorf("SMTP_URL %w", err)
	}
	from, err := mail.ParseAddress(cfg.From)
	if err != nil {
		return errors.New("SMTP_FROM is not an e-mail address")
	}
	s.from = *from
	if cfg.Operator != "" {
		to, err := mail.ParseAddress(cfg.Operator)
		if err != nil {
			return errors.New("PORTAL_OPERATOR_EMAIL is not an e-mail address")
		}
		s.cfg.Operator = to.Address
	}
	s.follower = cfg.Ledger.Follower("alerts",
		ledger.NoticeAvailable, ledger.FilingNeedsAttention, ledger.FilingSignedTwice, ledger.EndpointPaused, ledger.IntakeGap,
		ledger.FilingSigned, ledger.FilingRefused, ledger.FilingResolved)
	s.queue = runner.Queue("alerts", senders, s.step)
	s.loop = runner.Follow("alerts", 500*time.Millisecond, s.pass)
	runner.Loop("reminders", time.Minute, s.remind)
	return nil
}

// turnOff returns a pass that does its work once in the life of the process, so
// that it cannot undo that of a replica started later with mail on.
func (s *service) turnOff() jobs.Pass {
	done := false
	return func(ctx context.Context) (more bool, err error) {
		if done {
			return false, nil
		}
		err = s.db.Write(ctx, func(tx *store.Tx) error {
			if err := lock(ctx, tx); err != nil {
				return err
			}
			left, err := selectUnfinished(ctx, tx)
			if err != nil {
				return err
			}
			more = len(left) > 0
			for _, a := range left {
				if err := s.finish(ctx, tx, a, failed); err != nil {
					return err
				}
			}
			return markOff(ctx, tx)
		})
		done = err == nil && !more
		return more, err
	}
}

func quiet(recipient string) time.Duration {
	if recipient == operator {
		return operatorQuiet
	}
	return citizenQuiet
}
