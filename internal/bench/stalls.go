package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/rig"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// maxCallback is the size of the largest callback that the portal takes.
const maxCallback = 4 << 20

// stall is a crowd of requests that each send part of a body, and then nothing.
type stall struct {
	connections    int
	path, header   string
	promised, sent int
}

// during calls use once the whole crowd has stalled, and then hangs up.
func (s stall) during(ctx context.Context, portal *rig.Server, use func() error) error {
	ctx, hangUp := context.WithTimeout(ctx, 2*time.Minute)
	defer hangUp()
	request := fmt.Appendf(nil, "POST %s HTTP/1.1\r\nHost: %s\r\n%s\r\nContent-Length: %d\r\n\r\n{", s.path, portal.Addr, s.header, s.promised)
	request = append(request, bytes.Repeat([]byte(" "), s.sent-1)...)
	var senders errgroup.Group
	for range s.connections {
		senders.Go(func() error {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", portal.Addr)
			if err != nil {
				return err
			}
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			_, err = conn.Write(request)
			return err
		})
	}
	if err := senders.Wait(); err != nil {
		return fmt.Errorf("a connection that was to stall: %w", err)
	}
	rig.Sleep(ctx, 2*time.Second) // for the portal to read what the sockets hold
	return use()
}

// measureStalledCallbacks sends a signed callback of the largest size while 200 others stall.
func (b *bench) measureStalledCallbacks(ctx context.Context) error {
	scheme := webhook.GDI(rig.CallbackPath)
	citizens, err := rig.AddCitizens(b.gdi.Simulator, 1)
	if err != nil {
		return err
	}
	bodies, err := b.gdi.notify(ctx, citizens, 1, 0)
	if err != nil {
		return err
	}
	largest := slices.Concat(bodies[0], bytes.Repeat([]byte(" "), maxCallback-len(bodies[0])))
	for _, kind := range []struct{ name, header string }{
		{"unsigned", "Content-Type: application/json"},
		{"falsely signed", scheme.Header() + ": " + scheme.Sign(time.Now(), nil, "another secret")},
	} {
		crowd := stall{connections: 200, path: rig.CallbackPath, header: kind.header, promised: maxCallback, sent: maxCallback - 1000}
		err := b.peak(ctx, "200 stalled 4 MiB callbacks, "+kind.name, func(portal *rig.Server) (outcome string, err error) {
			err = crowd.during(ctx, portal, func() error {
				took, err := sendCallback(ctx, portal, largest)
				outcome = "a signed one kept in " + seconds(took)
				return err
			})
			if err == nil {
				err = portal.AwaitApplied(ctx, time.Minute)
			}
			if err == nil {
				_, err = requireListed(ctx, portal, 1)
			}
			return outcome, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// measureStalledUploads sends a large filing while 64 others stall.
func (b *bench) measureStalledUploads(ctx context.Context) error {
	citizens, err := rig.AddCitizens(b.gdi.Simulator, 1)
	if err != nil {
		return err
	}
	who := citizens[0].ID
	crowd := stall{
		connections: 64, path: "/api/v1/citizens/" + who + "/filings", header: "Authorization: Bearer " + rig.APIToken,
		promised: 30 * megabyte, sent: 4 * megabyte,
	}
	return b.peak(ctx, "64 stalled uploads", func(portal *rig.Server) (outcome string, err error) {
		err = crowd.during(ctx, portal, func() error {
			body, start := attachmentFiling(30), time.Now()
			_, err := portal.File(ctx, who, who, body)
			outcome = "a 30 MB filing taken in " + seconds(time.Since(start))
			return err
		})
		return outcome, err
	})
}

// peak runs load on a new portal, and reports its outcome and the portal's peak memory.
func (b *bench) peak(ctx context.Context, name string, load func(*rig.Server) (outcome string, err error), settings ...string) error {
	log.Print("memory: ", name)
	return b.withPortal(ctx, func(portal *rig.Server) error {
		outcome, err := load(portal)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		b.table.peakRow(name, outcome, portal.Process().PeakMemory())
		return nil
	}, settings...)
}

// sendCallback signs and sends one callback, which must be answered 200.
func sendCallback(ctx context.Context, portal *rig.Server, body []byte) (took time.Duration, err error) {
	scheme, header, start := webhook.GDI(rig.CallbackPath), http.Header{}, time.Now()
	header.Set(scheme.Header(), scheme.Sign(start, body, gditest.DefaultWebhookSecret))
	resp, err := portal.Request(ctx, http.MethodPost, rig.CallbackPath, header, bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if _, err = io.Copy(io.Discard, resp.Body); err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("a signed callback was answered %s", resp.Status)
	}
	return time.Since(start), err
}
