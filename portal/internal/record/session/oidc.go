package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// OIDCReturnPath is the redirect URI, below PORTAL_URL, to register at the provider.
const OIDCReturnPath = "/oidc/callback"

// Why a sign-in by OpenID Connect failed. The cause is logged for the operator.
var (
	ErrProviderDown = fault.Unavailable("the identity provider is failing", 15*time.Second)
	ErrNotConfirmed = &fault.Error{Status: http.StatusBadRequest, Message: "the identity provider did not confirm this sign-in"}
	ErrNoCUIL       = &fault.Error{Status: http.StatusForbidden, Message: "the identity provider gave no CUIL"}
	ErrUnverified   = &fault.Error{Status: http.StatusForbidden, Message: "the account does not meet OIDC_REQUIRE"}
	// ErrNotBegun stands for a sign-in that is over, or that another browser began.
	ErrNotBegun = &fault.Error{Status: http.StatusBadRequest, Message: "this browser has no such sign-in under way"}
	// ErrSignedOutSince stands for one that may have been begun by whoever left.
	ErrSignedOutSince = &fault.Error{Status: http.StatusBadRequest, Message: "this browser has signed out since the sign-in began"}
)

// OIDCConfig is the portal's client at a provider.
type OIDCConfig struct {
	Issuer, ClientID, ClientSecret string
	// Scopes are asked for besides openid. None means profile and email.
	Scopes    []string
	CUILClaim string
	Require   Requirement
	// Validates has whoever signs in registered at GDI as validado.
	Validates bool
}

// OIDC signs citizens in by the code flow, with PKCE, state and nonce.
type OIDC struct {
	auth       *Service
	log        *slog.Logger
	cfg        OIDCConfig
	client     *http.Client
	discovered atomic.Pointer[provider]
}

// OIDC returns the flow for a provider, which is not called until someone signs in.
func (s *Service) OIDC(log *slog.Logger, cfg OIDCConfig) *OIDC {
	if len(cfg.Scopes) == 0 {
		cfg.Scopes = []string{"profile", "email"}
	}
	if !slices.Contains(cfg.Scopes, oidc.ScopeOpenID) {
		cfg.Scopes = append([]string{oidc.ScopeOpenID}, cfg.Scopes...)
	}
	return &OIDC{auth: s, log: log, cfg: cfg, client: &http.Client{Timeout: 8 * time.Second, Transport: failOnOutage{http.DefaultTransport}}}
}

// Browser is what a browser remembers of its past sessions.
type Browser struct {
	// LastSignOut is any text that changes each time that someone signs out there.
	LastSignOut string
	// AskAgain is true if its session at the provider may be someone else's.
	AskAgain bool
}

// memo is what a browser keeps of a sign-in while it is at the provider.
type memo struct{ state, nonce, verifier, next, lastSignOut string }

func (m memo) encode() string {
	return url.Values{"state": {m.state}, "nonce": {m.nonce}, "verifier": {m.verifier}, "next": {m.next}, "out": {m.lastSignOut}}.Encode()
}

func decodeMemo(text string) memo {
	v, _ := url.ParseQuery(text) // a damaged memo fails the checks of Finish
	return memo{state: v.Get("state"), nonce: v.Get("nonce"), verifier: v.Get("verifier"), next: v.Get("next"), lastSignOut: v.Get("out")}
}

// Begin returns where to send a browser, and text that the browser must keep to
// itself under the name of state. The portal stores nothing, so a stranger
// cannot fill the database.
func (o *OIDC) Begin(ctx context.Context, next string, b Browser) (authURL, state, kept string, err error) {
	p, err := o.provider(ctx)
	if err != nil {
		return "", "", "", err
	}
	next, _ = o.auth.Next(next)
	m := memo{
		state: rand.Text(), nonce: rand.Text(), verifier: oauth2.GenerateVerifier(),
		next: o.auth.cfg.PortalURL.EscapedPath() + next, lastSignOut: b.LastSignOut,
	}
	options := []oauth2.AuthCodeOption{oidc.Nonce(m.nonce), oauth2.S256ChallengeOption(m.verifier)}
	if b.AskAgain {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return p.oauth.AuthCodeURL(m.state, options...), m.state, m.encode(), nil
}

// Finish takes the query with which the provider sent a browser back, and what
// that browser kept. Next is set even when it fails.
func (o *OIDC) Finish(ctx context.Context, query url.Values, kept string, b Browser) (in SignIn, err error) {
	m := decodeMemo(kept)
	in.Next, _ = o.auth.Next(m.next)
	switch refusal := query.Get("error"); {
	case m.nonce == "" || m.state != query.Get("state"):
		return in, ErrNotBegun
	case m.lastSignOut != b.LastSignOut:
		return in, ErrSignedOutSince
	case refusal != "":
		return in, o.failed(ctx, refusalFault(refusal), fmt.Errorf("the provider answered %.50q", refusal))
	}
	who, err := o.redeem(ctx, query.Get("code"), m)
	if err != nil {
		return in, err
	}
	c, err := o.citizen(ctx, who)
	if err != nil {
		return in, err
	}
	in.Session = rand.Text()
	err = o.auth.db.Write(ctx, func(tx *store.Tx) error { return o.auth.insertSession(ctx, tx, in.Session, c.ID, actor.ViaOIDC) })
	return in, err
}

func (o *OIDC) failed(ctx context.Context, public, cause error) error {
	o.log.WarnContext(ctx, "a sign-in by OpenID Connect failed", "error", fmt.Sprintf("%.300v", cause))
	return public
}
