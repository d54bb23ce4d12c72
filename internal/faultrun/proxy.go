package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"sync"

	"github.com/gdi-portal/gdi-portal/internal/rig"
)

// database is an empty PostgreSQL database that can be taken away and brought back.
type database interface {
	url() string
	stop()
	start(context.Context) error
	close() error
}

// proxy stands before a server that is not the run's to stop. Stopping it cuts
// every connection, and refuses new ones.
type proxy struct {
	addr, target string
	databaseURL  string
	drop         func() error

	cut     context.CancelFunc
	serving sync.WaitGroup
}

func startProxy(ctx context.Context, serverURL string) (*proxy, error) {
	port, err := rig.FreePort()
	if err != nil {
		return nil, err
	}
	direct, drop, err := rig.CreateDatabase(ctx, serverURL)
	if err != nil {
		return nil, err
	}
	u, err := url.Parse(direct)
	if err != nil || u.Hostname() == "" {
		return nil, errors.Join(errors.New("-database-url must name a TCP host"), drop())
	}
	p := &proxy{addr: "127.0.0.1:" + port, target: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "5432")), drop: drop}
	u.Host = p.addr
	p.databaseURL = u.String()
	if err := p.start(ctx); err != nil {
		return nil, errors.Join(err, drop())
	}
	return p, nil
}

func (p *proxy) url() string { return p.databaseURL }

func (p *proxy) start(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", p.addr)
	if err != nil {
		return err
	}
	ctx, p.cut = context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	p.serving.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.serving.Go(func() { p.carry(ctx, client) })
		}
	})
	return nil
}

// carry copies both ways until either side hangs up or ctx ends.
func (p *proxy) carry(ctx context.Context, client net.Conn) {
	defer client.Close()
	server, err := new(net.Dialer).DialContext(ctx, "tcp", p.target)
	if err != nil {
		return
	}
	defer server.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	for to, from := range map[net.Conn]net.Conn{client: server, server: client} {
		p.serving.Go(func() {
			_, _ = io.Copy(to, from)
			hangUp()
		})
	}
	<-ctx.Done()
}

func (p *proxy) stop() {
	p.cut()
	p.serving.Wait()
}

func (p *proxy) close() error {
	p.stop()
	return p.drop()
}
