package session

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// LinkPath is where sign-in links point, followed by their token.
const LinkPath = "/ingresar/"

const (
	// pressAgainWithin is how long the page that spent a link may repeat its request.
	pressAgainWithin = 2 * time.Minute
	// linkMemory is how long a link that has expired still knows where it led.
	linkMemory = 7 * 24 * time.Hour
	// minPageKey is the length of a key that cannot be guessed.
	minPageKey = 26
)

// ErrLinkSpent stands for a link that was used, has expired, has outlived its token or never was.
var ErrLinkSpent = &fault.Error{Status: http.StatusGone, Message: "the sign-in link was used or has expired"}

// Link signs one citizen in, once.
type Link struct {
	URL       string
	ExpiresAt time.Time
}

// NewLink returns a link for the citizen that who names. next may be empty; one
// that leaves the portal is a 422 fault, as is a country ID that names nobody.
// The session that it gives remembers that by vouched for the citizen. Both end
// when that token does.
func (s *Service) NewLink(ctx context.Context, by actor.Actor, who, next string) (link Link, err error) {
	if err := by.May(actor.MakeSignInLink); err != nil {
		return link, err
	}
	page, ok := s.Next(next)
	if !ok && strings.TrimSpace(next) != "" {
		return link, fault.InvalidField("next", "must be a page of this portal, such as /notificaciones")
	}
	if err := s.cfg.Citizens.CheckExists(ctx, who); err != nil {
		return link, err
	}
	c, err := s.cfg.Citizens.Ensure(ctx, who)
	if err != nil {
		return link, err
	}
	token, expiresAt := rand.Text(), s.db.Now().Add(s.link.life)
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := s.insertLink(ctx, tx, token, storedLink{CitizenID: c.ID, Via: by.ID, Next: page, ExpiresAt: expiresAt}); err != nil {
			return err
		}
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.MakeSignInLink, CitizenID: c.ID})
	})
	return Link{URL: s.cfg.PortalURL.String() + LinkPath + token, ExpiresAt: expiresAt}, err
}

// LinkPage is what the page of a link needs.
type LinkPage struct {
	Citizen citizen.Citizen
	// Next is a result of [Service.Next].
	Next string
	// Key is a secret of this one showing of the page, for [Service.UseLink].
	Key string
}

// OpenLink says whose a link is and where it leads, and spends nothing. It does
// so even with ErrLinkSpent, for as long as the link is remembered.
func (s *Service) OpenLink(ctx context.Context, token string) (LinkPage, error) {
	link, err := s.findLink(ctx, token)
	if err != nil {
		return LinkPage{Next: "/"}, missingAs(ErrLinkSpent, err)
	}
	c, err := s.cfg.Citizens.Find(ctx, link.CitizenID)
	if err == nil && !link.works(s.db.Now()) {
		err = ErrLinkSpent
	}
	return LinkPage{Citizen: c, Next: link.Next, Key: rand.Text()}, err
}

// UseLink trades a link's token for a session, or returns ErrLinkSpent.
//
// On a double click the browser drops the first answer, with its cookie. So the
// session derives from the token and the page's key, and for a short while the
// same two get the same session again, unless it has ended. The token alone does not.
func (s *Service) UseLink(ctx context.Context, token, pageKey string) (SignIn, error) {
	// A read first, so that guesses do not queue for the writer.
	link, err := s.findLink(ctx, token)
	if err != nil {
		return SignIn{}, missingAs(ErrLinkSpent, err)
	}
	if len(pageKey) < minPageKey {
		pageKey = rand.Text()
	}
	in := SignIn{Session: kind{key: "page\n" + pageKey}.hash(token), Next: link.Next}
	now := s.db.Now()
	switch {
	case link.works(now):
		err = s.db.Write(ctx, func(tx *store.Tx) error {
			if err := s.spendLink(ctx, tx, token); err != nil {
				return err
			}
			return s.insertSession(ctx, tx, in.Session, link.CitizenID, link.Via)
		})
		if !errors.Is(err, store.ErrNotFound) { // or else another press has just spent it
			return in, err
		}
	case link.SpentAt == nil || now.Sub(*link.SpentAt) >= pressAgainWithin:
		return SignIn{}, ErrLinkSpent
	}
	if _, err := s.findSession(ctx, in.Session); err != nil {
		return SignIn{}, missingAs(ErrLinkSpent, err)
	}
	return in, nil
}
