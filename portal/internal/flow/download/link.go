package download

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
)

// LinkPath is where links point, followed by their token.
const LinkPath = "/pdf/"

const linkLife = 180 * time.Second

// ErrLinkExpired is the answer to a true link that has had its time.
var ErrLinkExpired = &fault.Error{Status: http.StatusGone, Message: "the link has expired"}

// Link is the portal's own link to one PDF, for a browser with no session.
type Link struct {
	URL       string
	ExpiresAt time.Time
}

// claims are what a link carries. It is signed, not stored, so making one costs
// no write and any replica can serve it.
type claims struct {
	Target
	Expires int64 `json:"x"`
	// Token is the ID of the token that asked for the link. Left out, it is PORTAL_API_TOKEN.
	Token string `json:"t,omitempty"`
	// Representative is the ID of the one for whom the token asked, if any.
	Representative string `json:"r,omitempty"`
	Onlooker       bool   `json:"s,omitempty"`
}

// Link returns a link to the target. GDI is asked now only if the portal cannot
// tell that the document is the citizen's, so a page of links costs no budget.
func (s *Service) Link(ctx context.Context, by actor.Actor, t Target) (Link, error) {
	asking, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	ref, _, err := s.resolve(asking, by, t)
	if err != nil {
		return Link{}, err
	}
	if ref.GrantedAt.IsZero() {
		if p, err := s.cfg.PDFs.Locate(asking, ref); err == nil {
			p.Close()
		} else if errors.Is(err, fault.ErrNotFound) || errors.Is(err, pdf.ErrBlocked) {
			return Link{}, err
		}
	}
	// A URL ends up in logs and histories, so it names the citizen by our own ID.
	c, err := s.cfg.Citizens.Ensure(ctx, t.Citizen)
	if err != nil {
		return Link{}, err
	}
	t.Citizen = c.ID
	expires := s.db.Now().Add(linkLife).Truncate(time.Second)
	signed := claims{Target: t, Expires: expires.Unix(), Token: by.ID, Onlooker: by.Onlooker()}
	if by.Kind == actor.KindRepresentative {
		signed.Token, signed.Representative = by.Via, by.ID
	}
	payload, err := json.Marshal(signed)
	if err != nil {
		return Link{}, err
	}
	encoded := base64.RawURLEncoding.EncodeToString(payload)
	return Link{URL: s.cfg.PortalURL + LinkPath + encoded + "." + s.sign(encoded), ExpiresAt: expires}, nil
}

// Redeem returns who asked for a link, with the permissions that they have now,
// and its target. A false link is fault.ErrNotFound, and so is one whose token or
// mandate has ended.
func (s *Service) Redeem(ctx context.Context, link string) (by actor.Actor, t Target, err error) {
	encoded, signature, _ := strings.Cut(link, ".")
	if !hmac.Equal([]byte(signature), []byte(s.sign(encoded))) {
		return by, t, fault.ErrNotFound
	}
	var c claims
	if err := json.NewDecoder(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded))).Decode(&c); err != nil {
		return by, t, err
	}
	if s.db.Now().After(time.Unix(c.Expires, 0)) {
		return by, t, ErrLinkExpired
	}
	by, err = s.author(ctx, c)
	return by, c.Target, err
}

func (s *Service) author(ctx context.Context, c claims) (actor.Actor, error) {
	by, err := s.cfg.Tokens.Actor(ctx, cmp.Or(c.Token, actor.APITokenID))
	if errors.Is(err, token.ErrUnknown) {
		return actor.Actor{}, fault.ErrNotFound
	}
	if c.Onlooker {
		by = by.AsOnlooker()
	}
	if err != nil || c.Representative == "" {
		return by, err
	}
	representative, err := s.cfg.Citizens.Find(ctx, c.Representative)
	if err != nil {
		return actor.Actor{}, err
	}
	subject, err := s.cfg.Citizens.Find(ctx, c.Citizen)
	if err != nil {
		return actor.Actor{}, err
	}
	return s.cfg.Mandates.Represent(ctx, by, representative, subject)
}

func (s *Service) sign(encoded string) string {
	mac := hmac.New(sha256.New, s.key[:])
	mac.Write([]byte(encoded))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
