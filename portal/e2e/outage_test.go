package e2e

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
)

// cable is a TCP proxy in front of PostgreSQL that can be made to fail.
type cable struct {
	refusing atomic.Bool // every connection is closed at its next byte
	// era is odd while the cable is silent. A connection carries bytes only in
	// the era that it began in, as if a firewall had forgotten it since.
	era atomic.Int32
}

// newCable returns a cable, and the URL that reaches a database through it.
func newCable(t *testing.T, databaseURL string) (*cable, string) {
	u, err := url.Parse(databaseURL)
	must(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	c, target := &cable{}, u.Host
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := new(net.Dialer).DialContext(context.WithoutCancel(t.Context()), "tcp", target)
			if err != nil {
				near.Close()
				continue
			}
			go c.carry(near, far, c.era.Load())
			go c.carry(far, near, c.era.Load())
		}
	}()
	u.Host = listener.Addr().String()
	return c, u.String()
}

func (c *cable) carry(from, to net.Conn, era int32) {
	defer from.Close()
	defer to.Close()
	buf := make([]byte, 32<<10)
	for {
		n, err := from.Read(buf)
		if err != nil || c.refusing.Load() {
			return
		}
		if era%2 == 1 || era != c.era.Load() {
			continue
		}
		if _, err := to.Write(buf[:n]); err != nil {
			return
		}
	}
}

func TestLostDatabaseGives503AndRecoversWithAGap(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func(*cable) (mend func()){
		"refusing": func(c *cable) func() { c.refusing.Store(true); return func() { c.refusing.Store(false) } },
		"silent":   func(c *cable) func() { c.era.Add(1); return func() { c.era.Add(1) } },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := dbtest.Postgres(t)
			var c *cable
			c, db.URL = newCable(t, db.URL)
			w := newWorld(t, db)
			w.notify(gditest.Notice{})

			mend := cut(c)
			w.callback(`{"event":"webhook.test"}`).want(http.StatusServiceUnavailable)
			_, err := w.sim.Notify(gditest.Notice{})
			must(t, err)
			w.api("GET", "/notifications", "").want(http.StatusServiceUnavailable)
			w.request("GET", w.url+"/readyz", "").want(http.StatusServiceUnavailable)
			w.request("GET", w.url+"/healthz", "").want(http.StatusOK)
			contains(t, "the metrics", w.scrape(), "gdi_portal_ready 0\n")
			// Until a heartbeat has failed, the portal takes a jump of the clock for no gap.
			for deadline := time.Now().Add(time.Minute); !strings.Contains(w.logs.String(), "loop=heartbeat"); time.Sleep(100 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatal("no heartbeat failed")
				}
			}
			w.clock.Add(time.Hour.Milliseconds())
			mend()

			for deadline := time.Now().Add(time.Minute); len(get[api.StatusReport](w.whenReady(deadline), "/admin/status").Gaps) == 0; {
				time.Sleep(100 * time.Millisecond)
			}
			contains(t, "the metrics", w.scrape(), "gdi_portal_last_gap_duration_seconds 3600\n")
			// GDI's retries bring the notice that was refused.
			w.advanceUntil(30*time.Minute, 2*time.Hour, func() bool { return len(items[noticeReply](w, "/notifications")) == 2 })
		})
	}
}

func TestABugIsA500(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		_, err := w.db.Exec(t.Context(), `ALTER TABLE notices RENAME TO mislaid`)
		must(t, err)
		answer := w.api("GET", "/notifications", "").want(http.StatusInternalServerError)
		equal(t, "Retry-After", answer.Header.Get("Retry-After"), "")
		lacks(t, "the answer", string(answer.Body), "notices")
		contains(t, "the log", w.logs.String(), "a request failed")
	})
}

// whenReady waits for /readyz, and fails the test past the deadline.
func (w *world) whenReady(deadline time.Time) *world {
	w.t.Helper()
	for ; time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if w.request("GET", w.url+"/readyz", "").Status == http.StatusOK {
			return w
		}
	}
	w.t.Fatal("the portal did not recover, or recorded no gap")
	return nil
}
