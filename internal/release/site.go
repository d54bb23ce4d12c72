// Package release checks that today's code keeps the promises of each release:
// its routes, replies, flags and settings, and all that it stored.
//
// The fixtures under testdata were made by the release's own code. [Open] loads
// one into today's portal. The package sees the portal from outside, through
// exported packages, HTTP and the built binary.
package release

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

// The settings under which every fixture is recorded and opened.
const (
	portalURL        = "https://portal.example"
	apiToken         = "api-token-of-the-release-0123456789"
	adminToken       = "admin-token-of-the-release-01234567"
	notificadoSecret = "whsec_of_the_release"
)

// Site is a portal with a simulated GDI, a mail server and a municipal system
// around it, all on loopback and under one clock that moves only when told to.
type Site struct {
	GDI *gditest.Simulator
	// Outside holds what the portal has sent by mail and by webhook.
	Outside *Outside

	t       *testing.T
	portal  *portal.Portal
	server  *httptest.Server
	config  portal.Config
	clock   atomic.Int64 // Unix milliseconds
	cookies string
	stop    func()
}

// newSite readies everything but the portal itself.
func newSite(t *testing.T, db store.Config, now time.Time) *Site {
	t.Helper()
	s := &Site{t: t, Outside: newOutside(t), stop: func() {}}
	s.clock.Store(now.UnixMilli())
	s.server = httptest.NewUnstartedServer(nil)
	t.Cleanup(s.server.Close)
	s.GDI = gditest.New(gditest.Config{
		CallbackURL: "http://" + s.server.Listener.Addr().String() + "/webhooks/gdi",
		RateLimit:   gditest.Unlimited, CaseDelay: -1, Now: s.Now,
	})
	gdi := httptest.NewServer(s.GDI)
	t.Cleanup(gdi.Close)
	t.Cleanup(s.GDI.Close)

	c := portal.DefaultConfig()
	c.GDIURL, c.GDIAPIKey, c.GDIWebhookSecret, c.GDIRateLimit = gdi.URL, gditest.DefaultAPIKey, gditest.DefaultWebhookSecret, 6000
	c.URL, c.APIToken, c.AdminToken, c.NotificadoWebhookSecret = portalURL, apiToken, adminToken, notificadoSecret
	c.DataDir, c.DatabaseURL = db.Dir, db.URL
	c.SMTPURL, c.SMTPFrom, c.RelayAllow = "smtp://"+s.Outside.mailAddr, "avisos@portal.example", []string{s.Outside.systemAddr}
	c.Now, c.Logger = s.Now, slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	s.config = c
	return s
}

// serve opens the portal. It answers requests, but does no work until [Site.Run].
func (s *Site) serve() {
	s.t.Helper()
	var err error
	s.portal, err = portal.Open(s.t.Context(), s.config)
	must(s.t, err)
	s.server.Config.Handler = s.portal.Handler()
	s.server.Start()
	s.t.Cleanup(func() {
		s.GDI.Close()
		s.stop()
		s.server.Close()
		must(s.t, s.portal.Close())
	})
}

// Run starts the portal's background work, which goes on until the test ends.
func (s *Site) Run() {
	ctx, cancel := context.WithCancel(s.t.Context())
	ran := make(chan error, 1)
	go func() { ran <- s.portal.Run(ctx) }()
	s.stop = func() {
		s.stop = func() {}
		cancel()
		must(s.t, <-ran)
	}
}

// Now is the time at the portal and at GDI.
func (s *Site) Now() time.Time { return time.UnixMilli(s.clock.Load()).UTC() }

// Advance moves the clock.
func (s *Site) Advance(d time.Duration) { s.clock.Add(d.Milliseconds()) }

// Await waits for background work, moving the clock by step each time that it
// is not yet done.
func (s *Site) Await(what string, step time.Duration, done func() bool) {
	s.t.Helper()
	must(s.t, rig.Await(s.t.Context(), 2*time.Minute, what, func(context.Context) (bool, error) {
		if done() {
			return true, nil
		}
		s.Advance(step)
		return false, nil
	}))
}

// Response is an answer of the portal, read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Request calls a path of the portal with the token that it takes and the
// recorded sessions' cookies. It follows no redirect. header is pairs of name
// and value.
func (s *Site) Request(method, path, body string, header ...string) Response {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.server.URL+path, strings.NewReader(body))
	must(s.t, err)
	switch {
	case strings.HasPrefix(path, "/api/v1/admin/"), path == "/metrics":
		req.Header.Set("Authorization", "Bearer "+adminToken)
	case strings.HasPrefix(path, "/api/"):
		req.Header.Set("Authorization", "Bearer "+apiToken)
	default:
		req.Header.Set("Cookie", s.cookies)
	}
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := s.server.Client().Transport.RoundTrip(req)
	must(s.t, err)
	defer resp.Body.Close()
	read, err := io.ReadAll(resp.Body)
	must(s.t, err)
	return Response{resp.StatusCode, resp.Header, read}
}

// API calls a path under /api/v1, which must answer 2xx, and decodes the reply.
func API[T any](s *Site, method, path, body string, header ...string) (reply T) {
	s.t.Helper()
	r := s.Request(method, "/api/v1"+path, body, header...)
	if r.Status/100 != 2 {
		s.t.Fatalf("%s %s: status %d: %.500s", method, path, r.Status, r.Body)
	}
	must(s.t, json.Unmarshal(r.Body, &reply))
	return reply
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
