package download

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/pdf"
)

// LinkPath is where links point, followed by their token.
const LinkPath = "/pdf/"

const linkLife = 180 * time.Second

// ErrLinkExpired is the answer to a true link that has had its time.
var ErrLinkExpired = &fault.Error{Status: http.StatusGone, Message: "the link has expired"}

// Link is the portal's own link to one PDF, for a browser with no session.
type Link struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// claims are what a link carries. It is signed, not stored, so making one costs
// no write and any replica can serve it.
type claims struct {
	Target
	Expires int64 `json:"x"`
}

// Link returns a link to the target. GDI is asked now only if the portal cannot
// tell that the document is the citizen's, so a page of links costs no budget.
func (s *Service) Link(ctx context.Context, t Target) (Link, error) {
	asking, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	ref, _, err := s.resolve(asking, t)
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
	payload, err := json.Marshal(claims{t, expires.Unix()})
	if err != nil {
		return Link{}, err
	}
	encoded := base64.RawURLEncoding.EncodeToString(payload)
	return Link{URL: s.cfg.PortalURL + LinkPath + encoded + "." + s.sign(encoded), ExpiresAt: expires}, nil
}

// Redeem returns the target of a link's token. A false token is fault.ErrNotFound.
func (s *Service) Redeem(token string) (Target, error) {
	encoded, signature, _ := strings.Cut(token, ".")
	if !hmac.Equal([]byte(signature), []byte(s.sign(encoded))) {
		return Target{}, fault.ErrNotFound
	}
	var c claims
	if err := json.NewDecoder(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded))).Decode(&c); err != nil {
		return Target{}, err
	}
	if s.db.Now().After(time.Unix(c.Expires, 0)) {
		return Target{}, ErrLinkExpired
	}
	return c.Target, nil
}

func (s *Service) sign(encoded string) string {
	mac := hmac.New(sha256.New, s.key[:])
	mac.Write([]byte(encoded))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
