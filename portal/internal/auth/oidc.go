package auth

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/gdi-portal/gdi-portal/portal/internal/fault"
	"github.com/gdi-portal/gdi-portal/store"
)

// OIDCReturnPath is the redirect URI, below PORTAL_URL, to register at the provider.
const OIDCReturnPath = "/oidc/callback"

// Why a sign-in by OpenID Connect failed. The cause is logged for the operator.
var (
	ErrProviderDown = fault.Unavailable("the identity provider is not answering", 15*time.Second)
	ErrNotConfirmed = &fault.Error{Status: http.StatusBadRequest, Message: "the identity provider did not confirm this sign-in"}
	ErrNoCUIL       = &fault.Error{Status: http.StatusForbidden, Message: "the identity provider gave no CUIL"}
)

// OIDCConfig is the portal's client at a provider.
type OIDCConfig struct {
	Issuer, ClientID, ClientSecret string
	// Scopes are asked for besides openid. None means profile and email.
	Scopes    []string
	CUILClaim string
}

// OIDC signs citizens in by the code flow, with PKCE, state and nonce.
type OIDC struct {
	auth       *Service
	log        *slog.Logger
	cfg        OIDCConfig
	client     *http.Client
	discovered atomic.Pointer[provider]
}

type provider struct {
	*oidc.Provider
	oauth *oauth2.Config
}

// OIDC returns the flow for a provider, which is not called until someone signs in.
func (s *Service) OIDC(log *slog.Logger, cfg OIDCConfig) *OIDC {
	if len(cfg.Scopes) == 0 {
		cfg.Scopes = []string{"profile", "email"}
	}
	if !slices.Contains(cfg.Scopes, oidc.ScopeOpenID) {
		cfg.Scopes = append([]string{oidc.ScopeOpenID}, cfg.Scopes...)
	}
	return &OIDC{auth: s, log: log, cfg: cfg, client: &http.Client{Timeout: 8 * time.Second}}
}

// Begin returns where to send a browser, and a memo that the browser must keep
// to itself under the name of state. The portal stores nothing, so a stranger
// cannot fill the database. With askAgain the provider is told to authenticate
// the person even if it has a session for this browser.
func (o *OIDC) Begin(ctx context.Context, next string, askAgain bool) (authURL, state, memo string, err error) {
	p, err := o.provider(ctx)
	if err != nil {
		return "", "", "", err
	}
	state = rand.Text()
	nonce, verifier := rand.Text(), oauth2.GenerateVerifier()
	next, _ = o.auth.Next(next)
	memo = url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {o.auth.cfg.PortalURL.EscapedPath() + next}}.Encode()
	options := []oauth2.AuthCodeOption{oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)}
	if askAgain {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return p.oauth.AuthCodeURL(state, options...), state, memo, nil
}

// Finish takes the query with which the provider sent a browser back, and that
// browser's memo. Next is set even when it fails.
func (o *OIDC) Finish(ctx context.Context, query url.Values, memo string) (in SignIn, err error) {
	kept, _ := url.ParseQuery(memo) // a damaged memo fails the checks below
	in.Next, _ = o.auth.Next(kept.Get("next"))
	if kept.Get("nonce") == "" || kept.Get("state") != query.Get("state") {
		return in, ErrNotConfirmed
	}
	if refusal := query.Get("error"); refusal != "" {
		return in, o.failed(ctx, ErrNotConfirmed, fmt.Errorf("the provider answered %.50q", refusal))
	}
	p, err := o.provider(ctx)
	if err != nil {
		return in, err
	}
	who, err := o.redeem(oidc.ClientContext(ctx, o.client), p, query.Get("code"), kept)
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return in, o.failed(ctx, ErrProviderDown, err)
	} else if err != nil {
		return in, o.failed(ctx, ErrNotConfirmed, err)
	}
	c, err := o.citizen(ctx, who)
	if err != nil {
		return in, err
	}
	err = o.auth.db.Write(ctx, func(tx *store.Tx) (err error) {
		in.Session, err = issue(ctx, tx, o.auth.session, grant{CitizenID: c.ID})
		return err
	})
	return in, err
}

// redeem trades a code for verified claims: the ID token's or, where that has
// no CUIL, those of the userinfo endpoint.
func (o *OIDC) redeem(ctx context.Context, p *provider, code string, kept url.Values) (who claims, err error) {
	token, err := p.oauth.Exchange(ctx, code, oauth2.VerifierOption(kept.Get("verifier")))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of its text may quote the code or the client's secret.
		return nil, fmt.Errorf("the token endpoint answered %d %.50q", refusal.Response.StatusCode, refusal.ErrorCode)
	} else if err != nil {
		return nil, err
	}
	raw, _ := token.Extra("id_token").(string)
	id, err := p.Verifier(&oidc.Config{ClientID: o.cfg.ClientID, Now: o.auth.db.Now}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	if id.Nonce != kept.Get("nonce") {
		return nil, errors.New("the ID token has another nonce")
	}
	if err := id.Claims(&who); err != nil || who[o.cfg.CUILClaim] != nil || p.UserInfoEndpoint() == "" {
		return who, err
	}
	info, err := p.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return nil, fmt.Errorf("userinfo: %w", err)
	} else if err != nil {
		return nil, errors.New("the call to userinfo failed") // err quotes the answer, which may name the person
	}
	if info.Subject != id.Subject {
		return who, nil // it may not be believed, which leaves no CUIL
	}
	var more claims
	err = info.Claims(&more)
	return more, err
}

// provider discovers the provider on first use, and again until that succeeds.
func (o *OIDC) provider(ctx context.Context) (*provider, error) {
	if p := o.discovered.Load(); p != nil {
		return p, nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, o.client), o.cfg.Issuer)
	if err != nil {
		return nil, o.failed(ctx, ErrProviderDown, fmt.Errorf("discover OIDC_ISSUER: %w", err))
	}
	p := &provider{found, &oauth2.Config{
		ClientID: o.cfg.ClientID, ClientSecret: o.cfg.ClientSecret, Scopes: o.cfg.Scopes,
		Endpoint: found.Endpoint(), RedirectURL: o.auth.cfg.PortalURL.String() + OIDCReturnPath,
	}}
	o.discovered.Store(p)
	return p, nil
}

func (o *OIDC) failed(ctx context.Context, public *fault.Error, cause error) error {
	o.log.WarnContext(ctx, "a sign-in by OpenID Connect failed", "error", fmt.Sprintf("%.300v", cause))
	return public
}
