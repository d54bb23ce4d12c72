package session

import (
	"context"
	"crypto/hmac"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/throttle"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// BrowserLife is how long a browser that has opened the console is remembered.
	BrowserLife = 365 * 24 * time.Hour

	maxFailures   = 5
	failureWindow = time.Minute
)

// Why the operator was not signed in.
var (
	ErrWrongToken     = &fault.Error{Status: http.StatusUnauthorized, Message: "that is not the admin token"}
	ErrTokenSignInOff = &fault.Error{Status: http.StatusUnauthorized, Message: "no token signs in to this console"}
)

// OperatorAttempt is a try at opening the console.
type OperatorAttempt struct {
	Token string
	// Browser is that of an earlier [OperatorSession], if the browser kept one.
	Browser string
	Client  netip.Addr
}

// OperatorSession is what the operator's browser keeps.
type OperatorSession struct {
	Session string
	// Browser opens nothing. It gives later attempts a count of their own.
	Browser string
}

// SignInOperator starts a console session. After five wrong tokens in a minute,
// their source gets throttle.ErrThrottled for the rest of it. A source
// is a browser that has signed in before or, failing that, a client's address: so
// even behind a proxy, a stranger cannot lock out the operator's usual browser.
func (s *Service) SignInOperator(ctx context.Context, a OperatorAttempt) (session OperatorSession, err error) {
	if !s.TakesToken() {
		return session, ErrTokenSignInOff
	}
	limit := throttle.Limit{Source: throttle.Network(a.Client), Failures: maxFailures, Window: failureWindow}
	if err := s.checkLive(ctx, s.browser, a.Browser); err == nil {
		limit.Source, session.Browser = s.browser.hash(a.Browser), a.Browser
	} else if !errors.Is(err, store.ErrNotFound) {
		return session, err
	}
	// A read first, so that a flood does not queue for the writer.
	if err := throttle.Check(ctx, s.db, s.db.Now(), limit); err != nil {
		return session, err
	}
	known := session.Browser != ""
	right := hmac.Equal([]byte(s.console.hash(strings.TrimSpace(a.Token))), []byte(s.console.hash(s.cfg.AdminToken)))
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if err := throttle.Admit(ctx, tx, limit); err != nil {
			return err
		}
		if !right {
			return throttle.Fail(ctx, tx, limit)
		}
		if session.Session, err = issue(ctx, tx, s.console, ""); err == nil && !known {
			session.Browser, err = issue(ctx, tx, s.browser, "")
		}
		return err
	})
	if err == nil && !right {
		err = ErrWrongToken
	}
	return session, err
}

// Operator returns ErrNoSession unless session is a live one of the console's.
func (s *Service) Operator(ctx context.Context, session string) error {
	err := s.checkLive(ctx, s.console, session)
	return missingAs(ErrNoSession, err)
}

// TakesToken reports whether the admin token signs in to the console.
func (s *Service) TakesToken() bool { return s.cfg.AdminToken != "" }

// EndOperatorSessions erases the admin token's sessions if it no longer signs in.
// They are refused already; this keeps them from coming back with the setting.
func (s *Service) EndOperatorSessions(ctx context.Context) error {
	if s.TakesToken() {
		return nil
	}
	_, err := s.db.Exec(ctx, `DELETE FROM tokens WHERE citizen_id = ''`)
	return err
}
