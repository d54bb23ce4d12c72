package portal

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/notice"
	"github.com/gdi-portal/gdi-portal/portal/internal/status"
)

// cable is a TCP proxy in front of PostgreSQL that can be made to fail.
type cable struct {
	refusing atomic.Bool  // every connection is closed at its next byte
	silence  sync.RWMutex // while it is locked, no byte passes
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
			go c.carry(near, far)
			go c.carry(far, near)
		}
	}()
	u.Host = listener.Addr().String()
	return c, u.String()
}

func (c *cable) carry(from, to net.Conn) {
	defer from.Close()
	defer to.Close()
	buf := make([]byte, 32<<10)
	for {
		n, err := from.Read(buf)
		if err != nil || c.refusing.Load() {
			return
		}
		c.silence.RLock()
		_, err = to.Write(buf[:n])
		c.silence.RUnlock()
		if err != nil {
			return
		}
	}
}

func TestLostDatabaseGives503AndRecoversWithAGap(t *testing.T) {
	t.Parallel()
	for name, cut := range map[string]func(*cable) (mend func()){
		"refusing": func(c *cable) func() { c.refusing.Store(true); return func() { c.refusing.Store(false) } },
		"silent":   func(c *cable) func() { c.silence.Lock(); return c.silence.Unlock },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := dbtest.Postgres(t)
			var c *cable
			c, db.URL = newCable(t, db.URL)
			w := newWorld(t, db)
			w.notify(gditest.Notice{})

			mend, lostAt := sync.OnceFunc(cut(c)), time.Now()
			defer mend()
			w.callback(`{"event":"webhook.test"}`).want(http.StatusServiceUnavailable)
			_, err := w.sim.Notify(gditest.Notice{})
			must(t, err)
			w.request("GET", w.url+"/readyz", "").want(http.StatusServiceUnavailable)
			w.request("GET", w.url+"/healthz", "").want(http.StatusOK)
			contains(t, "the metrics", w.scrape(), "gdi_portal_ready 0\n")
			// A gap must last 15 s by the real clock too, so that a clock that jumps makes none.
			time.Sleep(time.Until(lostAt.Add(15 * time.Second)))
			w.clock.Add(time.Hour.Milliseconds())
			mend()

			for deadline := time.Now().Add(time.Minute); len(get[status.Report](w.whenReady(deadline), "/admin/status").Gaps) == 0; {
				time.Sleep(100 * time.Millisecond)
			}
			w.settle()
			equal(t, "notices", len(items[notice.Notice](w, "/notifications")), 2)
			contains(t, "the metrics", w.scrape(), "gdi_portal_ready 1\n", "gdi_portal_last_gap_duration_seconds 3600\n")
		})
	}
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
