package session

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

type provider struct {
	*oidc.Provider
	oauth *oauth2.Config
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

// redeem trades a code for the verified claims of an ID token, and fills in from
// the userinfo endpoint those that it lacks.
func (o *OIDC) redeem(ctx context.Context, code string, m memo) (who claims, err error) {
	p, err := o.provider(ctx)
	if err != nil {
		return nil, err
	}
	ctx = oidc.ClientContext(ctx, o.client)
	token, err := p.oauth.Exchange(ctx, code, oauth2.VerifierOption(m.verifier))
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of its text may quote the code or the client's secret.
		return nil, o.failed(ctx, refusalFault(refusal.ErrorCode), fmt.Errorf("the token endpoint answered %d %.50q", refusal.Response.StatusCode, refusal.ErrorCode))
	} else if err != nil {
		return nil, o.failed(ctx, ErrProviderDown, err)
	}
	raw, _ := token.Extra("id_token").(string)
	id, err := p.Verifier(&oidc.Config{ClientID: o.cfg.ClientID, Now: o.auth.db.Now}).Verify(ctx, raw)
	switch {
	case err != nil && strings.Contains(err.Error(), "fetching keys"): // go-oidc keeps only the text of that error
		return nil, o.failed(ctx, ErrProviderDown, err)
	case err != nil:
		return nil, o.failed(ctx, ErrNotConfirmed, err)
	case id.Nonce != m.nonce:
		return nil, o.failed(ctx, ErrNotConfirmed, errors.New("the ID token has another nonce"))
	}
	if err := id.Claims(&who); err != nil {
		return nil, o.failed(ctx, ErrProviderDown, err)
	}

	enough := who.text(o.cfg.CUILClaim) != "" && o.cfg.Require.answeredBy(who)
	complete := enough && who.verifiedEmail() != "" && (!o.cfg.Validates || who.fullName() != "")
	if complete || p.UserInfoEndpoint() == "" {
		return who, nil
	}
	more, err := p.userinfo(ctx, token, id.Subject)
	if err != nil && !enough { // an address or a name is no reason to keep its owner out
		return nil, o.failed(ctx, ErrProviderDown, err)
	}
	who.fill(more)
	return who, nil
}

// userinfo returns no claims if they are about another subject.
func (p *provider) userinfo(ctx context.Context, token *oauth2.Token, subject string) (more claims, err error) {
	info, err := p.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return nil, fmt.Errorf("the call to userinfo failed: %w", err)
	} else if err != nil {
		return nil, errors.New("the call to userinfo failed") // err quotes the answer, which may name the person
	}
	if info.Subject == subject {
		err = info.Claims(&more)
	}
	return more, err
}

// refusalFault tells apart, among OAuth's error codes, those that stand for a
// fault of the provider or of the portal's registration there.
func refusalFault(code string) error {
	if slices.Contains([]string{
		"server_error", "temporarily_unavailable", "invalid_request", "invalid_client", "invalid_scope",
		"unauthorized_client", "unsupported_grant_type", "unsupported_response_type",
	}, code) {
		return ErrProviderDown
	}
	return ErrNotConfirmed
}

// failOnOutage makes a 5xx or a 429 an error like a failure to connect, whichever
// endpoint gave it. Its body, which may name the person, is never read.
type failOnOutage struct{ http.RoundTripper }

func (t failOnOutage) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := t.RoundTripper.RoundTrip(r)
	if err == nil && (resp.StatusCode >= 500 || resp.StatusCode == http.StatusTooManyRequests) {
		return nil, errors.Join(fmt.Errorf("the provider answered %d", resp.StatusCode), resp.Body.Close())
	}
	return resp, err
}
