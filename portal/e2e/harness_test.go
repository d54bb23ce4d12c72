package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	apiToken   = "api-token-0123456789abcdef0123456789"
	adminToken = "admin-token-0123456789abcdef01234567"

	gdiCallbackRoute = "/webhooks/gdi"
	blobDir          = "blobs"
	// townName is the one that the simulator sends.
	townName = "Municipalidad del Sol"
)

func TestMain(m *testing.M) {
	// These tests often wait, for a database or a browser, so more of them than there
	// are cores can run at once. A -parallel on the command line still wins.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// world is a portal and a simulated GDI, talking over real HTTP, under one
// clock that moves only when told to.
type world struct {
	*portal.Portal
	t     *testing.T
	sim   *gditest.Simulator
	url   string // of the portal's listener
	logs  *logBuffer
	clock atomic.Int64 // Unix milliseconds

	// db and ledger are the test's own way into the portal's database.
	db     *store.DB
	ledger *ledger.Ledger

	makeAdmin   sync.Once
	adminHeader []string

	settings portal.Config
	serving  atomic.Pointer[portal.Portal]
	replica  atomic.Pointer[portal.Portal] // if set, it answers every other request
	stop     func()
}

// An option changes the settings of the portal or of the simulator. By default
// neither has a rate limit worth the name, and PDFs are not archived.
type option func(*portal.Config, *gditest.Config)

func withArchive(c *portal.Config, _ *gditest.Config) { c.Archive = true }

func withRateLimit(perMinute int) option {
	return func(c *portal.Config, g *gditest.Config) { c.GDIRateLimit, g.RateLimit = perMinute, perMinute }
}

// onBoth runs test in parallel on SQLite and on PostgreSQL.
func onBoth(t *testing.T, test func(t *testing.T, w *world), options ...option) {
	dbtest.Each(t, func(t *testing.T, db store.Config) { test(t, newWorld(t, db, options...)) })
}

func newWorld(t *testing.T, db store.Config, options ...option) *world {
	t.Helper()
	w := &world{t: t, logs: &logBuffer{}}
	w.clock.Store(time.Now().UnixMilli())
	var turn atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if p := w.replica.Load(); p != nil && turn.Add(1)%2 == 0 {
			p.Handler().ServeHTTP(rw, r)
		} else if p := w.serving.Load(); p != nil {
			p.Handler().ServeHTTP(rw, r)
		} else {
			http.Error(rw, "the portal is stopped", http.StatusBadGateway)
		}
	}))
	gdi := httptest.NewUnstartedServer(nil)
	w.url = server.URL

	cfg := portal.DefaultConfig()
	cfg.GDIURL, cfg.GDIAPIKey, cfg.GDIWebhookSecret = "http://"+gdi.Listener.Addr().String(), gditest.DefaultAPIKey, gditest.DefaultWebhookSecret
	cfg.APIToken, cfg.AdminToken, cfg.URL = apiToken, adminToken, server.URL
	cfg.DataDir, cfg.DatabaseURL, cfg.Archive, cfg.GDIRateLimit = db.Dir, db.URL, false, 6000
	cfg.BackupMaxAge = 0 // tests pass days
	if n, err := strconv.Atoi(os.Getenv("TEST_CONNECTIONS")); err == nil {
		cfg.DatabaseMaxConnections = n
	}
	cfg.Now, cfg.Logger = w.now, slog.New(slog.NewTextHandler(w.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	simCfg := gditest.Config{CallbackURL: server.URL + gdiCallbackRoute, RateLimit: gditest.Unlimited, CaseDelay: -1, Now: w.now}
	for _, option := range options {
		option(&cfg, &simCfg)
	}
	w.settings, w.sim = cfg, gditest.New(simCfg)
	gdi.Config.Handler = w.sim
	gdi.Start()
	t.Cleanup(func() {
		w.sim.Close()
		w.shutDown()
		gdi.Close()
		server.Close()
		if logs := w.logs.String(); t.Failed() {
			t.Logf("the end of the portal's log:\n%s", logs[max(0, len(logs)-4000):])
		}
	})
	w.startUp()
	db.Now = w.now
	w.db = dbtest.Open(t, db)
	w.ledger = ledger.New(w.db, cfg.URL+"/api/v1")
	return w
}

// startUp opens a portal with w.settings, on whatever the last one stored.
func (w *world) startUp() {
	w.t.Helper()
	p, err := portal.Open(w.t.Context(), w.settings)
	must(w.t, err)
	ctx, cancel := context.WithCancel(context.WithoutCancel(w.t.Context()))
	ran := make(chan error)
	go func() { ran <- p.Run(ctx) }()
	w.Portal = p
	w.serving.Store(p)
	w.stop = func() {
		w.serving.Store(nil)
		cancel()
		for _, err := range []error{<-ran, p.Close()} {
			if err != nil {
				w.t.Error(err)
			}
		}
	}
}

// shutDown stops the portal. Its address answers 502 until startUp.
func (w *world) shutDown() {
	if w.stop != nil {
		w.stop()
		w.stop = nil
	}
}

func (w *world) now() time.Time { return time.UnixMilli(w.clock.Load()).UTC() }

// settle returns when neither the portal nor GDI has anything due.
func (w *world) settle() {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*time.Minute)
	defer cancel()
	for first := true; ; first = false {
		called, err := w.sim.Flush(ctx)
		must(w.t, err)
		if !first && !called {
			return
		}
		err = w.Settle(ctx)
		must(w.t, err)
	}
}

// advance moves the clock in one jump, and settles.
func (w *world) advance(d time.Duration) {
	w.t.Helper()
	w.clock.Add(d.Milliseconds())
	w.settle()
}

// advanceUntil moves the clock in steps until done, and fails after limit.
func (w *world) advanceUntil(step, limit time.Duration, done func() bool) {
	w.t.Helper()
	w.settle()
	for start := w.now(); !done(); w.advance(step) {
		if w.now().Sub(start) >= limit {
			w.t.Fatalf("not done after %s", limit)
		}
	}
}

// response is an answer, read whole.
type response struct {
	t      *testing.T
	Status int
	Header http.Header
	Body   []byte
}

// want fails the test unless the answer has the given status.
func (r response) want(status int) response {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("status %d, want %d: %.500s", r.Status, status, r.Body)
	}
	return r
}

func decode[T any](r response) (value T) {
	r.t.Helper()
	if err := json.Unmarshal(r.Body, &value); err != nil {
		r.t.Fatalf("%v in %.500s", err, r.Body)
	}
	return value
}

// request follows no redirect. header is pairs of name and value. It is safe
// to call from any goroutine: a failure to connect is an error and status 0.
func (w *world) request(method, url, body string, header ...string) response {
	w.t.Helper()
	r := response{t: w.t}
	req, err := http.NewRequestWithContext(w.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		w.t.Error(err)
		return r
	}
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		w.t.Error(err)
		return r
	}
	defer resp.Body.Close()
	if r.Body, err = io.ReadAll(resp.Body); err != nil {
		w.t.Error(err)
	}
	r.Status, r.Header = resp.StatusCode, resp.Header
	return r
}

// transport is the tests' own: closing any httptest server closes the idle
// connections of the default one.
var transport = &http.Transport{MaxIdleConnsPerHost: 100}

// api calls a path under /api/v1, with the token that the path takes.
func (w *world) api(method, path, body string, header ...string) response {
	w.t.Helper()
	token := apiToken
	if strings.HasPrefix(path, "/admin/") {
		token = adminToken
	}
	return w.request(method, w.url+"/api/v1"+path, body, append([]string{"Authorization", "Bearer " + token}, header...)...)
}

// get returns the body of a GET that must be answered 200.
func get[T any](w *world, path string) T {
	w.t.Helper()
	return decode[T](w.api("GET", path, "").want(http.StatusOK))
}

// items returns the first page of a list.
func items[T any](w *world, path string) []T {
	w.t.Helper()
	return get[page.List[T]](w, path).Items
}

// callback posts a body to the portal as GDI would.
func (w *world) callback(body string) response {
	w.t.Helper()
	scheme := webhook.GDI(gdiCallbackRoute)
	return w.request("POST", w.url+gdiCallbackRoute, body, scheme.Header(), scheme.Sign(w.now(), []byte(body), w.settings.GDIWebhookSecret))
}

// notify has GDI notify n, whose empty fields it makes up, and settles.
func (w *world) notify(n gditest.Notice) gditest.Notice {
	w.t.Helper()
	n, err := w.sim.Notify(n)
	must(w.t, err)
	w.settle()
	return n
}

// citizen adds a validated citizen to GDI.
func (w *world) citizen() gditest.Citizen {
	w.t.Helper()
	c, err := w.sim.AddCitizen(gditest.Citizen{})
	must(w.t, err)
	return c
}

// events returns the ledger's events of one type.
func (w *world) events(eventType string) (events []ledger.Event) {
	w.t.Helper()
	all, err := w.ledger.After(w.t.Context(), 0, 100_000)
	must(w.t, err)
	for _, e := range all {
		if e.Type == eventType {
			events = append(events, e)
		}
	}
	return events
}

// sent returns the requests that GDI got on one route, such as "POST /documents".
func (w *world) sent(route string) (requests []gditest.Request) {
	for _, r := range w.sim.State().Requests {
		if r.Route == route {
			requests = append(requests, r)
		}
	}
	return requests
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q: %.2000s", what, part, text)
		}
	}
}

func lacks(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("%s has %q: %.400s", what, part, text[max(0, i-200):])
		}
	}
}

type logBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
