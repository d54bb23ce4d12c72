package relay

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const (
	requestTimeout = 10 * time.Second
	maxReply       = 4 << 10
)

// TestResult is how an endpoint answered the test event.
type TestResult struct {
	EventID   string
	Delivered bool
	DeliveryAttempt
	Body string // the first 4 KiB of the reply
}

// Test sends webhook.test and waits for the answer. It works on a paused
// endpoint, and changes neither it nor its deliveries.
func (s *Service) Test(ctx context.Context, by actor.Actor, id string) (TestResult, error) {
	if err := by.May(actor.TestEndpoint); err != nil {
		return TestResult{}, err
	}
	e, err := getEndpoint(ctx, s.db, id)
	if err != nil {
		return TestResult{}, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		return audit.Change(ctx, tx, by, audit.Act{Action: actor.TestEndpoint, Target: e.ID})
	})
	if err != nil {
		return TestResult{}, err
	}
	now := s.db.Now()
	event := ledger.Event{
		APIVersion: ledger.APIVersion, ID: store.NewID(now), Type: webhook.PortalTest,
		OccurredAt: now, Data: ledger.Data{EndpointID: e.ID},
	}
	body, err := json.Marshal(event)
	if err != nil {
		return TestResult{}, err
	}
	c := s.connect(ctx, e)
	defer c.close()
	attempt, reply := c.post(ctx, event.ID, event.Type, body)
	return TestResult{event.ID, attempt.Error == nil, attempt, store.Text(string(reply))}, ctx.Err()
}

// connection posts to one endpoint, at the addresses that one check found.
// Being a bare transport, it follows no redirect and uses no proxy.
type connection struct {
	endpoint  endpoint
	now       func() time.Time
	timeout   time.Duration
	transport *http.Transport
	refused   error // if set, every post fails with it
}

func (s *Service) connect(ctx context.Context, e endpoint) *connection {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	var addrs []netip.AddrPort
	t, err := s.rules.parse(e.URL)
	if err == nil {
		addrs, err = s.rules.resolve(ctx, t)
	}
	return &connection{endpoint: e, now: s.db.Now, timeout: s.timeout, refused: err, transport: &http.Transport{
		DialContext:            func(ctx context.Context, _, _ string) (net.Conn, error) { return s.dialAny(ctx, addrs) },
		TLSHandshakeTimeout:    s.timeout,
		MaxIdleConnsPerHost:    concurrency,
		MaxResponseHeaderBytes: 64 << 10,
		DisableCompression:     true,
	}}
}

// dialAny tries each address in turn, so that a silent one leaves time for another.
func (s *Service) dialAny(ctx context.Context, addrs []netip.AddrPort) (conn net.Conn, err error) {
	for _, addr := range addrs {
		ctx, cancel := context.WithTimeout(ctx, s.timeout/time.Duration(min(len(addrs), 4)))
		conn, err = s.dial(ctx, "tcp", addr.String())
		cancel()
		if err == nil {
			break
		}
	}
	return conn, err
}

func (c *connection) close() { c.transport.CloseIdleConnections() }

func (c *connection) post(ctx context.Context, eventID, eventType string, body []byte) (a DeliveryAttempt, reply []byte) {
	a.At = c.now()
	if c.refused != nil {
		return a.failed(explain(c.refused)), nil
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.URL, bytes.NewReader(body))
	if err != nil {
		return a.failed(explain(err)), nil
	}
	scheme := webhook.Portal()
	req.Header.Set(scheme.Header(), scheme.Sign(a.At, body, c.endpoint.secrets(a.At)...))
	req.Header.Set("Portal-Event-Id", eventID)
	req.Header.Set("Portal-Event-Type", eventType)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "gdi-portal")
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		return a.failed(explain(err)), nil
	}
	defer resp.Body.Close()
	reply, _ = io.ReadAll(io.LimitReader(resp.Body, maxReply)) // the status alone decides
	a.StatusCode = new(resp.StatusCode)
	switch resp.StatusCode / 100 {
	case 2:
		return a, reply
	case 3:
		return a.failed("redirect", fmt.Sprintf("the endpoint answered %d, and redirects are not followed", resp.StatusCode)), reply
	}
	return a.failed("bad_status", fmt.Sprintf("the endpoint answered %d", resp.StatusCode)), reply
}

func (a DeliveryAttempt) failed(code, detail string) DeliveryAttempt {
	a.Error, a.Detail = &code, &detail
	return a
}

// explain passes on only texts that cannot hold the URL's path or query: those
// of net/http quote the URL, or a reply that may echo it.
func explain(err error) (code, detail string) {
	if e, ok := errors.AsType[refusal](err); ok {
		return "url_refused", e.Error()
	}
	if errors.Is(err, errUnresolved) {
		return "dns_failed", errUnresolved.Error()
	}
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return "timeout", "no answer came in time"
	}
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "tls_failed", e.Error()
	}
	if errors.As(err, new(tls.RecordHeaderError)) {
		return "tls_failed", "the endpoint does not speak TLS"
	}
	if e, ok := errors.AsType[*net.OpError](err); ok {
		return "connection_failed", e.Error()
	}
	return "connection_failed", "the connection ended without a valid HTTP answer"
}
