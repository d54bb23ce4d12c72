package session

import (
	"errors"
	"log/slog"
	"net/netip"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/throttle"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestWrongTokensAreCountedByNetwork(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		s := New(db, jobs.New(db, slog.New(slog.DiscardHandler)), Config{AdminToken: "right"})
		try := func(token, peer string, want error) {
			t.Helper()
			if _, err := s.SignInOperator(t.Context(), OperatorAttempt{Token: token, Client: netip.MustParseAddrPort(peer).Addr()}); !errors.Is(err, want) {
				t.Errorf("%q from %s: %v, want %v", token, peer, err, want)
			}
		}
		for range maxFailures {
			try("wrong", "192.0.2.1:1000", ErrWrongToken)
			try("", "[2001:db8::1]:1000", ErrWrongToken)
		}
		try("right", "[::ffff:192.0.2.1]:2000", throttle.ErrThrottled)
		try("right", "[2001:db8::2]:2000", throttle.ErrThrottled)
		try("right", "192.0.2.2:1000", nil)
		try("right", "[2001:db8:0:1::1]:1000", nil)
	})
}
