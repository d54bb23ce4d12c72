// Package contact lets citizens choose their own e-mail address.
//
// A new address counts only once its owner has confirmed the link that was
// mailed to it. That takes the link and the citizen's own session together, so
// neither a mail scanner nor a stranger who was mailed by mistake can do it.
package contact

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/warning"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// LinkPath is the page that confirms an address, followed by a token.
const LinkPath = "/cuenta/correo/"

const (
	// linkLife is how long a link works, and how long it counts against the limits.
	linkLife = 24 * time.Hour
	// The most links within linkLife: asked for by one citizen, and mailed to one mailbox by anybody.
	maxPerCitizen = 5
	maxPerMailbox = 3
	// resendAfter is how soon asking for the same address again mails another link.
	resendAfter = time.Minute
)

// The codes with which Request refuses its field "email".
const (
	NoAddress = "no_address"
	Unchanged = "unchanged"
	TooMany   = "too_many"
	MailOff   = "mail_off"
)

// ErrLinkGone refuses a link that does not work.
var ErrLinkGone = &fault.Error{Status: http.StatusGone, Message: "the link has expired, was replaced, or is somebody else's"}

func refuse(code, message string) error {
	return fault.Invalid(fault.Field{Name: "email", Code: code, Message: message})
}

// Config is what the service works with.
type Config struct {
	PortalURL string
	// MailOn says whether the portal sends mail.
	MailOn   bool
	Citizens *citizen.Service
}

// Service takes and confirms requests for an address.
type Service struct {
	db  *store.DB
	cfg Config
}

// New returns the service, with its background work declared on runner.
func New(db *store.DB, runner *jobs.Runner, cfg Config) *Service {
	s := &Service{db: db, cfg: cfg}
	runner.Loop("old requests for an address", time.Hour, s.prune)
	return s
}

// MailOn reports whether the portal sends mail. If not, an address can only be removed.
func (s *Service) MailOn() bool { return s.cfg.MailOn }

// Request mails address a link that makes it c's, in place of any earlier link.
// Until that is confirmed, c keeps the address that they have.
func (s *Service) Request(ctx context.Context, by actor.Actor, c citizen.Citizen, address string) error {
	if err := by.MayFor(actor.SetEmail, c.ID); err != nil {
		return err
	}
	email, ok := parseTyped(address)
	switch {
	case !s.cfg.MailOn:
		return refuse(MailOff, "cannot be confirmed, since the portal sends no mail")
	case !ok:
		return refuse(NoAddress, "is not an e-mail address")
	case strings.EqualFold(email, c.Email):
		return refuse(Unchanged, "is the citizen's address already")
	}
	token := rand.Text()
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		open, err := selectOpen(ctx, tx, c.IDs, tx.Now())
		if err != nil || open.Email == email && tx.Now().Sub(open.RequestedAt) < resendAfter {
			return err
		}
		if err := checkLimits(ctx, tx, c.IDs, mailbox(email)); err != nil {
			return err
		}
		if err := closeAll(ctx, tx, c.IDs); err != nil {
			return err
		}
		if err := insert(ctx, tx, token, c.ID, email); err != nil {
			return err
		}
		return warning.ConfirmEmail(ctx, tx, by, c.ID, email, s.cfg.PortalURL+LinkPath+token)
	})
}

// Pending returns the address that c has yet to confirm, if there is one.
func (s *Service) Pending(ctx context.Context, by actor.Actor, c citizen.Citizen) (string, error) {
	if err := by.MayFor(actor.SetEmail, c.ID); err != nil {
		return "", err
	}
	open, err := selectOpen(ctx, s.db, c.IDs, s.db.Now())
	return open.Email, err
}

// Open returns the address of one of c's links, and spends nothing. done says
// that the link was used or closed, and that the address is c's now.
func (s *Service) Open(ctx context.Context, by actor.Actor, c citizen.Citizen, token string) (address string, done bool, err error) {
	if err := by.MayFor(actor.SetEmail, c.ID); err != nil {
		return "", false, err
	}
	r, err := selectLink(ctx, s.db, c.IDs, token, s.db.Now())
	switch {
	case err != nil:
		return "", false, err
	case r.ClosedAt != nil && r.Email != c.Email:
		return "", false, ErrLinkGone
	}
	return r.Email, r.ClosedAt != nil, nil
}

// Confirm makes the address of one of c's links theirs. It fails with
// ErrLinkGone unless the link is open, as when it has just been confirmed.
func (s *Service) Confirm(ctx context.Context, by actor.Actor, c citizen.Citizen, token string) error {
	return s.closing(ctx, by, c, func(tx *store.Tx) error {
		r, err := selectLink(ctx, tx, c.IDs, token, tx.Now())
		if err != nil {
			return err
		} else if r.ClosedAt != nil {
			return ErrLinkGone
		}
		return s.cfg.Citizens.SetEmailTx(ctx, tx, by, c.ID, r.Email)
	})
}

// Remove leaves c with no address, and with no link that would give them one.
func (s *Service) Remove(ctx context.Context, by actor.Actor, c citizen.Citizen) error {
	return s.closing(ctx, by, c, func(tx *store.Tx) error { return s.cfg.Citizens.SetEmailTx(ctx, tx, by, c.ID, "") })
}

// Cancel voids the link that c has yet to confirm.
func (s *Service) Cancel(ctx context.Context, by actor.Actor, c citizen.Citizen) error {
	return s.closing(ctx, by, c, func(*store.Tx) error { return nil })
}

// closing makes a change, and closes c's links with it.
func (s *Service) closing(ctx context.Context, by actor.Actor, c citizen.Citizen, change func(*store.Tx) error) error {
	if err := by.MayFor(actor.SetEmail, c.ID); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		if err := change(tx); err != nil {
			return err
		}
		return closeAll(ctx, tx, c.IDs)
	})
}

// parseTyped reads an address as it is typed or pasted. One whose domain has no
// dot, such as ana@gmail, is a slip and not a host of the town's network.
func parseTyped(text string) (email string, ok bool) {
	email, ok = citizen.ParseEmail(strings.TrimRight(strings.TrimPrefix(strings.TrimSpace(text), "mailto:"), ".,;"))
	at := strings.LastIndexByte(email, '@')
	if !ok || !strings.Contains(email[at:], ".") {
		return "", false
	}
	return email[:at] + strings.ToLower(email[at:]), true
}

// mailbox is the same for the spellings of an address that usual providers
// deliver to one person: in any case, with dots or without, and with a +tag.
func mailbox(email string) string {
	at := strings.LastIndexByte(email, '@')
	name, _, _ := strings.Cut(email[:at], "+")
	return strings.ToLower(strings.ReplaceAll(name, ".", "") + email[at:])
}
