package relay

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// zone is a resolver that knows only the names it is told.
type zone struct{ names sync.Map }

func (z *zone) set(name string, addrs ...string) { z.names.Store(name, addrs) }

func (z *zone) LookupNetIP(_ context.Context, _, host string) (addrs []netip.Addr, err error) {
	known, ok := z.names.Load(host)
	if !ok {
		return nil, &net.DNSError{Name: host, IsNotFound: true}
	}
	for _, addr := range known.([]string) {
		addrs = append(addrs, netip.MustParseAddr(addr))
	}
	return addrs, nil
}

// journal collects strings from any goroutine.
type journal struct {
	mu      sync.Mutex
	entries []string
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, string(p))
	return len(p), nil
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(j.entries, " ")
}

type request struct {
	header http.Header
	body   []byte
	event  webhook.PortalEvent
}

// receiver is an endpoint on loopback that answers with its status.
type receiver struct {
	*httptest.Server
	status   atomic.Int32
	mu       sync.Mutex
	requests []request
}

// newReceiver returns a receiver that first calls before, if it is given.
func newReceiver(t testing.TB, before http.HandlerFunc) *receiver {
	r := &receiver{}
	r.status.Store(http.StatusOK)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		event, err := webhook.ParsePortal(body)
		if err != nil {
			t.Errorf("the receiver got %q: %v", body, err)
		}
		r.mu.Lock()
		r.requests = append(r.requests, request{req.Header, body, event})
		r.mu.Unlock()
		if before != nil {
			before(w, req)
		}
		w.WriteHeader(int(r.status.Load()))
		io.WriteString(w, "recibido") //nolint:errcheck // the sender may have given up
	}))
	t.Cleanup(r.Close)
	return r
}

// take returns the requests since the last call, by seq.
func (r *receiver) take() []request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := r.requests
	r.requests = nil
	slices.SortStableFunc(requests, func(a, b request) int { return int(a.event.Evidence.Seq - b.event.Evidence.Seq) })
	return requests
}

func (r *receiver) count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.requests)
}

// expect takes the requests, which must be exactly the events first to last.
func (r *receiver) expect(t *testing.T, first, last int64) {
	t.Helper()
	var got, want []int64
	for _, req := range r.take() {
		got = append(got, req.event.Evidence.Seq)
	}
	for seq := first; seq <= last; seq++ {
		want = append(want, seq)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("received %v, want %d to %d, once each", got, first, last)
	}
}

// fixture is a relay on a clock that stands still. Its dialer notes every
// address it is asked for and connects to the test's own servers only.
type fixture struct {
	*Service
	t       testing.TB
	runner  *jobs.Runner
	elapsed *atomic.Int64
	zone    zone
	logged  journal
	dialed  journal
	routes  sync.Map // address asked for → listener
	stop    func()
}

func newFixture(t testing.TB, cfg store.Config, receivers ...*receiver) *fixture {
	f := &fixture{t: t, elapsed: new(atomic.Int64)}
	start := time.Now().Truncate(time.Second)
	cfg.Now = func() time.Time { return start.Add(time.Duration(f.elapsed.Load())) }
	var allow []string
	for _, r := range receivers {
		addr := r.Listener.Addr().String()
		allow = append(allow, addr)
		f.routes.Store(addr, addr)
	}
	db, log := dbtest.Open(t, cfg), slog.New(slog.NewTextHandler(&f.logged, nil))
	f.runner = jobs.New(db, log)
	f.Service = New(db, ledger.New(db, "https://portal.example/api/v1"), f.runner, log, Config{Allow: allow, Resolver: &f.zone})
	f.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		f.dialed.Write([]byte(address)) //nolint:errcheck // cannot fail
		if own, ok := f.routes.Load(address); ok {
			return new(net.Dialer).DialContext(ctx, network, own.(string))
		}
		return nil, &net.OpError{Op: "dial", Net: network, Err: errors.New("no route in this test")}
	}
	return f
}

// run starts the background work, until the test ends or calls stop.
func (f *fixture) run() *fixture {
	ctx, cancel := context.WithCancel(f.t.Context())
	stopped := make(chan error)
	go func() { stopped <- f.runner.Run(ctx) }()
	f.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil && !errors.Is(err, context.Canceled) {
			f.t.Error(err)
		}
	})
	f.t.Cleanup(f.stop)
	return f
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) create(url string, types ...string) EndpointWithSecret {
	f.t.Helper()
	e, err := f.Create(f.t.Context(), actor.AdminToken(), url, types)
	f.check(err)
	return e
}

func (f *fixture) emit(eventType string, n int) {
	f.t.Helper()
	f.check(f.db.Write(f.t.Context(), func(tx *store.Tx) error {
		event := ledger.Event{Type: eventType, Data: ledger.Data{CitizenID: "c-1", NoticeID: "n-1"}}
		f.ledger.Append(f.t.Context(), tx, slices.Repeat([]ledger.Event{event}, n)...)
		return nil
	}))
}

// pass moves the clock and waits for the work that is then due.
func (f *fixture) pass(d time.Duration) {
	f.t.Helper()
	f.elapsed.Add(int64(d))
	ctx, cancel := context.WithTimeout(f.t.Context(), time.Minute)
	defer cancel()
	if _, err := f.runner.Settle(ctx); err != nil {
		f.t.Fatalf("%v; the log: %s", err, &f.logged)
	}
}

// exhaust takes the pending deliveries through their eight attempts.
func (f *fixture) exhaust() {
	f.t.Helper()
	f.pass(0)
	for _, wait := range waits {
		f.pass(wait)
	}
}

func (f *fixture) deliveries(id string, status DeliveryStatus) []Delivery {
	f.t.Helper()
	list, err := f.Deliveries(f.t.Context(), actor.AdminToken(), id, string(status), page.Request{Limit: 500})
	f.check(err)
	return list.Items
}

func (f *fixture) endpoint(id string) Endpoint {
	f.t.Helper()
	e, err := f.Get(f.t.Context(), actor.AdminToken(), id)
	f.check(err)
	return e
}

func (f *fixture) expectBacklog(want Backlog) {
	f.t.Helper()
	if got, err := f.Status(f.t.Context()); err != nil || got != want {
		f.t.Fatalf("backlog %+v, %v; want %+v", got, err, want)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("never happened: " + what)
		}
	}
}
