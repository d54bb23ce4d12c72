package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// gdi is a simulator whose notices' callbacks are collected instead of sent. So they are
// as GDI writes them, and the portal's archiver finds their PDFs.
type gdi struct {
	*gditest.Simulator
	mu     sync.Mutex
	bodies [][]byte
}

func newGDI() *gdi {
	g := &gdi{}
	// Each portal keeps to its own limit; several come and go within a minute.
	g.Simulator = gditest.New(gditest.Config{RateLimit: gditest.Unlimited, CallbackURL: "http://collected.invalid", Transport: g})
	return g
}

func (g *gdi) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if bytes.Contains(body, []byte(`"documents.notified"`)) { // not the outcomes of an earlier part's filings
		g.bodies = append(g.bodies, body)
	}
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

// notify returns n callbacks in no order, spread evenly over the citizens, each
// with a new case and one new document.
func (g *gdi) notify(ctx context.Context, citizens []gditest.Citizen, n int, pdfSize int64) (bodies [][]byte, err error) {
	for i := range n {
		notice := gditest.Notice{Citizen: citizens[i%len(citizens)], Documents: []gditest.NoticeDocument{{PDFSize: pdfSize}}}
		if _, err := g.Notify(notice); err != nil {
			return nil, err
		}
	}
	if _, err := g.Flush(ctx); err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	bodies, g.bodies = g.bodies, nil
	return shuffled(bodies), nil
}

func shuffled(bodies [][]byte) [][]byte {
	rand.Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] })
	return bodies
}

// delivery is how a server took a stream of callbacks.
type delivery struct {
	start     time.Time
	took      time.Duration // until the last 2xx
	latencies []time.Duration
}

// deliver sends each callback once, each connection waiting for one answer
// before its next, and fails on any answer but 2xx. Requests are signed and
// written out before the clock starts, so that sending costs little.
func (b *bench) deliver(ctx context.Context, to *rig.Server, bodies [][]byte) (delivery, error) {
	scheme, now := webhook.GDI(rig.CallbackPath), time.Now()
	requests := make([][]byte, len(bodies))
	for i, body := range bodies {
		requests[i] = fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n%s: %s\r\nContent-Length: %d\r\n\r\n%s",
			rig.CallbackPath, to.Addr, scheme.Header(), scheme.Sign(now, body, gditest.DefaultWebhookSecret), len(body), body)
	}
	runtime.GC()

	ctx, cancel := context.WithTimeoutCause(ctx, 5*time.Minute, fmt.Errorf("%d callbacks took longer than their signatures last", len(bodies)))
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	d := delivery{start: time.Now(), latencies: make([]time.Duration, len(requests))}
	var taken atomic.Int64
	for range b.connections {
		group.Go(func() error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", to.Addr)
			if err != nil {
				return err
			}
			defer conn.Close()
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			replies := bufio.NewReader(conn)
			for i := taken.Add(1) - 1; i < int64(len(requests)); i = taken.Add(1) - 1 {
				sent := time.Now()
				if err := exchange(conn, replies, requests[i]); err != nil {
					return fmt.Errorf("callback %d: %w", i, cmp.Or(context.Cause(ctx), err))
				}
				d.latencies[i] = time.Since(sent)
			}
			return nil
		})
	}
	err := group.Wait()
	d.took = time.Since(d.start)
	return d, err
}

func exchange(conn net.Conn, replies *bufio.Reader, request []byte) error {
	if _, err := conn.Write(request); err != nil {
		return err
	}
	resp, err := http.ReadResponse(replies, nil)
	if err != nil {
		return err
	}
	if resp.StatusCode/100 != 2 {
		return fmt.Errorf("answered %s", resp.Status)
	}
	return resp.Body.Close()
}

// fill delivers notices to an empty portal, and returns how it took them and
// when it had applied the last.
func (b *bench) fill(ctx context.Context, portal *rig.Server, bodies [][]byte) (d delivery, listed time.Duration, err error) {
	if d, err = b.deliver(ctx, portal, bodies); err != nil {
		return d, 0, err
	}
	err = portal.AwaitApplied(ctx, 10*time.Minute)
	return d, time.Since(d.start), err
}

// requireListed pages through the municipality's list, which must have want
// notices, each of another document.
func requireListed(ctx context.Context, portal *rig.Server, want int) ([]rig.Notice, error) {
	notices, err := portal.Notices(ctx)
	if err != nil {
		return nil, err
	}
	documents := map[string]bool{}
	for _, n := range notices {
		documents[n.Document.ID] = true
	}
	if len(notices) != want || len(documents) != want {
		return nil, fmt.Errorf("the portal lists %d notices of %d documents, and was sent %d", len(notices), len(documents), want)
	}
	return notices, nil
}
