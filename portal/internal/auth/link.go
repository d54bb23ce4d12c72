package auth

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// LinkPath is where sign-in links point, followed by their token.
const LinkPath = "/ingresar/"

// ErrLinkSpent stands for a link that was used, has expired or never was.
var ErrLinkSpent = &fault.Error{Status: http.StatusGone, Message: "the sign-in link was used or has expired"}

// Link signs one citizen in, once.
type Link struct {
	URL       string    `json:"url" doc:"Send the citizen's browser here. Whoever has it can sign in as them."`
	ExpiresAt time.Time `json:"expires_at"`
}

// NewLink returns a link for the citizen that who names. next may be empty; one
// that leaves the portal is a 422 fault, as is a country ID that names nobody.
func (s *Service) NewLink(ctx context.Context, who, next string) (link Link, err error) {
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
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		token, err := issue(ctx, tx, s.link, grant{CitizenID: c.ID, Next: page})
		link = Link{URL: s.cfg.PortalURL.String() + LinkPath + token, ExpiresAt: tx.Now().Add(s.link.life)}
		return err
	})
	return link, err
}

// CheckLink returns ErrLinkSpent unless the token would sign in. It spends nothing.
func (s *Service) CheckLink(ctx context.Context, token string) error {
	_, err := s.find(ctx, s.link, token)
	return missingAs(ErrLinkSpent, err)
}

// UseLink trades a link's token for a session. Of any number of simultaneous
// calls one succeeds, and the rest get ErrLinkSpent.
func (s *Service) UseLink(ctx context.Context, token string) (in SignIn, err error) {
	// A read first, so that guesses do not queue for the writer.
	if err := s.CheckLink(ctx, token); err != nil {
		return in, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		g, err := take(ctx, tx, s.link, token)
		if err != nil {
			return missingAs(ErrLinkSpent, err)
		}
		in.Next = g.Next
		in.Session, err = issue(ctx, tx, s.session, grant{CitizenID: g.CitizenID})
		return err
	})
	return in, err
}
