package store

import (
	"context"
	"net"
	"sync/atomic"
	"time"
)

// maxSilence is how long PostgreSQL may leave a read or a write hanging. The
// driver does not return when a context ends unless the server answers, so after
// a failover a connection would otherwise block its user until TCP gives up.
const maxSilence = 15 * time.Second

// dialer makes connections that fail after maxSilence, except while the schema
// is being changed, which may take any time.
type dialer struct{ migrating *atomic.Int32 }

func (d dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &watchedConn{Conn: conn, migrating: d.migrating}, nil
}

func (d dialer) Dial(network, address string) (net.Conn, error) {
	return d.DialTimeout(network, address, maxSilence)
}

func (d dialer) DialTimeout(network, address string, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return d.DialContext(ctx, network, address)
}

type watchedConn struct {
	net.Conn
	migrating *atomic.Int32
	imposed   atomic.Bool // the driver has a deadline of its own, for connecting
}

func (c *watchedConn) SetDeadline(t time.Time) error {
	c.imposed.Store(!t.IsZero())
	return c.Conn.SetDeadline(t)
}

func (c *watchedConn) Read(p []byte) (int, error)  { return c.watch(c.Conn.Read, p) }
func (c *watchedConn) Write(p []byte) (int, error) { return c.watch(c.Conn.Write, p) }

func (c *watchedConn) watch(transfer func([]byte) (int, error), p []byte) (int, error) {
	if !c.imposed.Load() {
		var deadline time.Time
		if c.migrating.Load() == 0 {
			deadline = time.Now().Add(maxSilence)
		}
		if err := c.Conn.SetDeadline(deadline); err != nil {
			return 0, err
		}
	}
	n, err := transfer(p)
	if err != nil {
		// An answer that came late must not be taken for that of the next query.
		c.Close()
	}
	return n, err
}
