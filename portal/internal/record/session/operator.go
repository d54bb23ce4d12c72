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
	ErrWrongToken = &fault.Error{Status: http.StatusUnauthorized, Message: "that is not the admin token"}
	ErrThrottled  = &fault.Error{Status: http.StatusTooManyRequests, Message: "too many wrong tokens", RetryAfter: failureWindow}
)

// OperatorAttempt is a try at opening the console.
type OperatorAttempt struct {
	Token string
	// Browser is that of an earlier [OperatorSession], if the browser kept one.
	Browser    string
	RemoteAddr string
}

// OperatorSession is what the operator's browser keeps.
type OperatorSession struct {
	Session string
	// Browser opens nothing. It gives later attempts a count of their own.
	Browser string
}

// SignInOperator starts a console session. After five wrong tokens in a minute,
// their source gets ErrThrottled for the rest of it, whatever it sends. A source
// is a browser that has signed in before or, failing that, a peer's address: so
// even behind a proxy, a stranger cannot lock out the operator's usual browser.
func (s *Service) SignInOperator(ctx context.Context, a OperatorAttempt) (session OperatorSession, err error) {
	source := network(a.RemoteAddr)
	if _, err := s.find(ctx, s.browser, a.Browser); err == nil {
		source, session.Browser = s.browser.hash(a.Browser), a.Browser
	} else if !errors.Is(err, store.ErrNotFound) {
		return session, err
	}
	// A read first, so that a flood does not queue for the writer.
	if err := throttle(ctx, s.db, source, s.db.Now()); err != nil {
		return session, err
	}
	known := session.Browser != ""
	right := s.cfg.AdminToken != "" && hmac.Equal([]byte(s.console.hash(strings.TrimSpace(a.Token))), []byte(s.console.hash(s.cfg.AdminToken)))
	err = s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if err := tx.Lock(ctx, "console sign-in"); err != nil {
			return err
		}
		if err := throttle(ctx, tx, source, tx.Now()); err != nil {
			return err
		}
		if !right {
			return addFailure(ctx, tx, source)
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
	_, err := s.find(ctx, s.console, session)
	return missingAs(ErrNoSession, err)
}

func throttle(ctx context.Context, q store.Querier, source string, now time.Time) error {
	failures, err := countFailures(ctx, q, source, now)
	if err == nil && failures >= maxFailures {
		return ErrThrottled
	}
	return err
}

// network names a peer by its IPv4 address or its IPv6 /64, all of which one
// machine may hold.
func network(remoteAddr string) string {
	peer, _ := netip.ParseAddrPort(remoteAddr) // peers with no address share one count
	addr := peer.Addr().Unmap()
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked().String()
}
