package relay

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

func TestRequestsAreSignedUnderBothSecretsDuringARotation(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		r := newReceiver(t, nil)
		f := newFixture(t, cfg, r).run()
		first := f.create(r.URL)
		expect := func(secrets ...string) {
			t.Helper()
			f.emit(ledger.NoticeAvailable, 1)
			f.pass(0)
			req := r.take()[0]
			if got, want := req.header.Get("Portal-Signature"), webhook.Notificado().Sign(f.db.Now(), req.body, secrets...); got != want {
				t.Errorf("signature %s, want %s", got, want)
			}
			feed, err := f.ledger.After(t.Context(), req.event.Evidence.Seq-1, 1)
			f.check(err)
			if e := feed[0]; string(req.body) != string(e.Line) || req.header.Get("Portal-Event-Id") != e.ID ||
				req.header.Get("Portal-Event-Type") != e.Type || req.header.Get("Content-Type") != "application/json" {
				t.Errorf("sent %v %s for %s", req.header, req.body, e.Line)
			}
		}
		expect(first.Secret)
		second, err := f.RotateSecret(t.Context(), actor.AdminToken(), first.ID)
		f.check(err)
		if second.Secret == first.Secret || !strings.HasPrefix(second.Secret, "whsec_") {
			t.Fatalf("the new secret is %q", second.Secret)
		}
		f.pass(24*time.Hour - time.Second)
		expect(second.Secret, first.Secret)
		f.pass(time.Second)
		expect(second.Secret)
	})
}

func TestEachFailureIsNamedWithoutThePathOrQuery(t *testing.T) {
	t.Parallel()
	elsewhere := newReceiver(t, nil)
	redirecting := newReceiver(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Location", elsewhere.URL) })
	redirecting.status.Store(http.StatusTemporaryRedirect)
	refusing := newReceiver(t, nil)
	refusing.status.Store(http.StatusUnauthorized)
	silent := newReceiver(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	echoing := newReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprintf(conn, "%s\r\n\r\n", r.RequestURI)
			conn.Close()
		}
		panic(http.ErrAbortHandler)
	})
	unreachable := newReceiver(t, nil)
	f := newFixture(t, dbtest.SQLite(t), elsewhere, redirecting, refusing, silent, echoing, unreachable)
	f.routes.Delete(unreachable.Listener.Addr().String())
	f.timeout = 2 * time.Second
	f.run()

	want := map[string]string{}
	for url, code := range map[string]string{
		redirecting.URL: "redirect", refusing.URL: "bad_status", silent.URL: "timeout",
		echoing.URL: "connection_failed", unreachable.URL: "connection_failed",
		strings.Replace(refusing.URL, "http:", "https:", 1): "tls_failed",
	} {
		want[f.create(url+"/CANARY?token=CANARY").ID] = code
	}
	f.emit(ledger.NoticeAvailable, 1)
	f.pass(0)
	for id, code := range want {
		d := f.deliveries(id, Pending)[0]
		a := d.Attempts[0]
		if answered := code == "redirect" || code == "bad_status"; *a.Error != code || strings.Contains(*a.Detail, "CANARY") || answered != (a.StatusCode != nil) {
			t.Errorf("got %s: %s; want %s", *a.Error, *a.Detail, code)
		}
	}
	if elsewhere.count() > 0 {
		t.Error("a redirect was followed")
	}
	if logged := f.logged.String(); strings.Contains(logged, "CANARY") || strings.Contains(logged, "whsec_") || !strings.Contains(logged, "begun to fail") {
		t.Errorf("the log: %s", logged)
	}
}

// The public addresses here are never reached: see [fixture].
func TestNameIsCheckedAgainAndOnlyItsCheckedAddressesAreDialed(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	f := newFixture(t, dbtest.SQLite(t)).run()
	f.routes.Store("93.184.215.15:443", server.Listener.Addr().String())
	f.zone.set("erp.example.org", "93.184.215.14")
	e := f.create("https://erp.example.org/hook")
	expect := func(wait time.Duration, code, dialed string) {
		t.Helper()
		f.pass(wait)
		attempts := f.deliveries(e.ID, Pending)[0].Attempts
		if last := attempts[len(attempts)-1]; *last.Error != code || f.dialed.String() != dialed {
			t.Fatalf("%s (%s) after dialing %q; want %s and %q", *last.Error, *last.Detail, &f.dialed, code, dialed)
		}
	}

	f.zone.set("erp.example.org", "93.184.215.14", "10.0.0.5")
	f.emit(ledger.NoticeAvailable, 1)
	expect(0, "url_refused", "")
	if result, err := f.Test(t.Context(), actor.AdminToken(), e.ID); err != nil || result.Delivered || *result.Error != "url_refused" {
		t.Errorf("the test event: %+v, %v", result, err)
	}
	f.zone.set("erp.example.org")
	expect(time.Minute, "dns_failed", "")
	f.zone.set("erp.example.org", "93.184.215.14", "93.184.215.15")
	expect(5*time.Minute, "tls_failed", "93.184.215.14:443 93.184.215.15:443")
}

func TestEndpointDroppedFromTheAllowListIsRefused(t *testing.T) {
	t.Parallel()
	r, cfg := newReceiver(t, nil), dbtest.SQLite(t)
	e := newFixture(t, cfg, r).create(r.URL)
	f := newFixture(t, cfg).run()
	f.emit(ledger.NoticeAvailable, 1)
	f.pass(0)
	if a := f.deliveries(e.ID, "")[0].Attempts[0]; *a.Error != "url_refused" || f.dialed.String() != "" {
		t.Errorf("%s after dialing %q", *a.Error, &f.dialed)
	}
}
