package alert

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/wneessen/go-mail"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert/smtptest"
)

func TestURLs(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"smtp://mail.example.org":                       "mail.example.org 25 false : ",
		"SMTP://Mail.Example.org:2525/":                 "mail.example.org 2525 false : ",
		"smtp://yo%40example.org:a%2Fb@example.org":     "example.org 587 false yo@example.org: a/b",
		"smtps://yo@example.org:CANARY@[2001:db8::1]":   "2001:db8::1 465 true yo@example.org: CANARY",
		"mail.example.org:25":                           "must start with smtp://",
		"https://yo:CANARY@example.org":                 "must start with smtp://",
		"smtp://":                                       "names no host",
		"smtp://yo:CANARY/1@example.org":                "%2F",
		"smtp://yo:12#CANARY@example.org":               "%23",
		"smtp://yo:CANARY%@example.org":                 "%25",
		"smtp://yo:CANARY@example.org?starttls=require": "takes nothing after",
		"smtp://CANARY@example.org":                     "both a user and a password",
		"smtp://yo:CANARY@example.org:70000":            "port",
	} {
		s, err := parseURL(" " + raw + "\n")
		got := fmt.Sprintf("%s %d %t %s: %s", s.host, s.port, s.implicitTLS, s.user, s.password)
		if err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY")) || err == nil && got != want {
			t.Errorf("%q gives %q, %v; want %q", raw, got, err, want)
		}
	}
}

// through sends a message by a URL, whose host is taken to be the test's own server.
func through(t *testing.T, rawURL string, to *smtptest.Server, roots *x509.CertPool) error {
	t.Helper()
	s, err := parseURL(rawURL)
	if err != nil {
		t.Fatal(err)
	}
	s.roots = roots
	s.dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, to.Addr)
	}
	msg := mail.NewMsg()
	if err := errors.Join(msg.From("portal@example.org"), msg.To("vecina@example.org")); err != nil {
		t.Fatal(err)
	}
	msg.SetBodyString(mail.TypeTextPlain, "Hola")
	return s.send(t.Context(), msg)
}

func TestAPasswordLeavesTheMachineOnlyUnderVerifiedTLS(t *testing.T) {
	t.Parallel()
	// httptest's certificate is for example.com.
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	config, trusted := &tls.Config{Certificates: issuer.TLS.Certificates}, x509.NewCertPool()
	trusted.AddCert(issuer.Certificate())
	clearText, startTLS, implicit := smtptest.Config{}, smtptest.Config{TLS: config}, smtptest.Config{TLS: config, Implicit: true}
	untrusted := x509.NewCertPool()

	for _, c := range []struct {
		name, url string
		server    smtptest.Config
		roots     *x509.CertPool
		want      string
	}{
		{"STARTTLS", "smtp://yo:clave@example.com", startTLS, trusted, "encrypted"},
		{"STARTTLS without a password", "smtp://example.com", startTLS, trusted, "encrypted"},
		{"smtps", "smtps://yo:clave@example.com", implicit, trusted, "encrypted"},
		{"no TLS and no password", "smtp://example.com", clearText, trusted, "clear"},
		{"no TLS", "smtp://yo:clave@example.com", clearText, trusted, "unsent"},
		{"an unknown certificate", "smtp://yo:clave@example.com", startTLS, untrusted, "unsent"},
		{"another host's certificate", "smtps://yo:clave@example.org", implicit, trusted, "unsent"},
		{"loopback without TLS", "smtp://yo:clave@127.0.0.1", clearText, trusted, "clear"},
		{"loopback, self-signed", "smtp://yo:clave@localhost", startTLS, untrusted, "encrypted"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			server := smtptest.Start(t, c.server)
			err := through(t, c.url, server, c.roots)
			got := "unsent"
			if taken := server.Taken(); len(taken) == 1 {
				got = map[bool]string{true: "encrypted", false: "clear"}[taken[0].TLS]
			}
			if got != c.want || (err != nil) != (got == "unsent") || errors.Is(err, errRefused) {
				t.Errorf("%s, with error %v; want %s", got, err, c.want)
			}
			var logins []string
			if c.want != "unsent" && strings.Contains(c.url, "clave") {
				logins = []string{"yo:clave"}
			}
			if !slices.Equal(server.Logins(), logins) {
				t.Errorf("the server was given %q, want %q", server.Logins(), logins)
			}
		})
	}
}

func TestOnlyAVerdictOnTheMessageIsFinal(t *testing.T) {
	t.Parallel()
	server := smtptest.Start(t, smtptest.Config{})
	for _, c := range []struct {
		rcpt, data int
		final      bool
	}{{550, 0, true}, {0, 552, true}, {450, 0, false}, {0, 451, false}, {530, 0, false}} {
		server.Refuse(c.rcpt, c.data)
		err := through(t, "smtp://127.0.0.1", server, nil)
		if err == nil || errors.Is(err, errRefused) != c.final ||
			strings.Contains(err.Error(), "vecina") || !strings.Contains(err.Error(), fmt.Sprint(c.rcpt+c.data)) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
