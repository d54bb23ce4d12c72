package staff

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/netip"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/throttle"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// BrowserLife is how long a browser is known after a member signs in from it.
	BrowserLife = 365 * 24 * time.Hour
	sessionLife = 8 * time.Hour

	failureWindow   = 10 * time.Minute
	accountFailures = 5
	// addressFailures is higher, since a whole office may share an address.
	addressFailures = 20
)

// Why someone is not signed in.
var (
	ErrRefused   = &fault.Error{Status: http.StatusUnauthorized, Message: "the address, the password or the code is wrong"}
	ErrNoSession = &fault.Error{Status: http.StatusUnauthorized, Message: "there is no session"}
)

// Attempt is a try at signing in.
type Attempt struct {
	Email, Password, Code string
	// Browser is a random value that the browser keeps, if it keeps any. It opens
	// nothing. Once a member has signed in with it, it has a count of its own.
	Browser string
	Client  netip.Addr
}

// SignIn returns a new session, ErrRefused or throttle.ErrThrottled. Neither the
// answer nor the work done for it tells what was wrong, or whether the account exists.
func (s *Service) SignIn(ctx context.Context, try Attempt) (session string, err error) {
	var checked account
	var limits []throttle.Limit
	var rightPassword bool
	err = s.whileHashing(ctx, func() (err error) {
		if limits, err = s.checkLimits(ctx, try); err != nil {
			return err
		}
		if checked, err = findEnabled(ctx, s.db, try.Email); err != nil {
			return err
		}
		rightPassword, err = matches(try.Password, checked.PasswordHash)
		return err
	})
	if err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *store.Tx) error {
		session = ""
		if err := throttle.Admit(ctx, tx, limits...); err != nil {
			return err
		}
		a, err := findEnabled(ctx, tx, try.Email) // it may have been reset or disabled meanwhile
		if err != nil {
			return err
		}
		step, rightCode := a.stepOf(try.Code, tx.Now())
		if !rightPassword || !rightCode || a.PasswordHash != checked.PasswordHash {
			return throttle.Fail(ctx, tx, limits...)
		}
		session, err = startSession(ctx, tx, actor.SignInStaff, a.member(), step, try.Browser)
		return err
	})
	if err == nil && session == "" {
		err = ErrRefused
	}
	return session, err
}

// CheckThrottle returns the throttle.ErrThrottled that SignIn would. It only
// reads, so a flood that it turns away queues for nothing.
func (s *Service) CheckThrottle(ctx context.Context, try Attempt) error {
	_, err := s.checkLimits(ctx, try)
	return err
}

// checkLimits returns what an attempt counts against, unless it is throttled. A
// browser from which that member has signed in counts by itself, so no stranger
// can lock it out. Any other counts against its address and against the account
// named, whether or not there is one.
func (s *Service) checkLimits(ctx context.Context, try Attempt) ([]throttle.Limit, error) {
	email := cleanEmail(try.Email)
	known, err := s.knowsBrowser(ctx, email, digest(try.Browser))
	if err != nil {
		return nil, err
	}
	limits := []throttle.Limit{
		{Source: "account " + digest(email), Failures: accountFailures, Window: failureWindow},
		{Source: "staff at " + throttle.Network(try.Client), Failures: addressFailures, Window: failureWindow},
	}
	if known {
		limits = []throttle.Limit{{Source: "browser " + digest(email+" "+try.Browser), Failures: accountFailures, Window: failureWindow}}
	}
	return limits, throttle.Check(ctx, s.db, s.db.Now(), limits...)
}

// findEnabled returns an account with no password if the address is nobody's.
func findEnabled(ctx context.Context, q store.Querier, email string) (account, error) {
	a, err := findAccount(ctx, q, `email = $1 AND disabled_at IS NULL`, cleanEmail(email))
	if errors.Is(err, store.ErrNotFound) {
		return account{}, nil
	}
	return a, err
}

// startSession spends the code of step, and remembers the browser.
func startSession(ctx context.Context, tx *store.Tx, action actor.Action, m Member, step int64, browser string) (session string, err error) {
	session = rand.Text()
	if err := insertSession(ctx, tx, m.ID, digest(session), step); err != nil {
		return "", err
	}
	if browser != "" {
		if err := rememberBrowser(ctx, tx, m.ID, digest(browser)); err != nil {
			return "", err
		}
	}
	return session, audit.Change(ctx, tx, m.actor(), audit.Act{Action: action, Target: m.ID})
}

// Actor returns whose session it is, with the roles that they have now, or ErrNoSession.
func (s *Service) Actor(ctx context.Context, session string) (actor.Actor, error) {
	a, err := findAccount(ctx, s.db, `disabled_at IS NULL AND id = (SELECT staff_id FROM staff_sessions WHERE hash = $1 AND expires_at > $2)`,
		digest(session), s.db.Now())
	if errors.Is(err, store.ErrNotFound) {
		return actor.Actor{}, ErrNoSession
	} else if err != nil {
		return actor.Actor{}, err
	}
	return a.member().actor(), nil
}

// SignOut ends a session, if there is one.
func (s *Service) SignOut(ctx context.Context, session string) error {
	if session == "" {
		return nil
	}
	_, err := s.db.Exec(ctx, `DELETE FROM staff_sessions WHERE hash = $1`, digest(session))
	return err
}
