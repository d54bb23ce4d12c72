package rig

import (
	"net/http"
	"sync/atomic"
)

// Balancer carries a simulator's callbacks to replicas in turn, whatever host
// their URL names and whether or not the replica is up.
type Balancer struct {
	// Replicas must be set before the first callback.
	Replicas []*Server
	turn     atomic.Uint64
}

// Next returns the replica whose turn it is.
func (b *Balancer) Next() *Server { return b.Replicas[b.turn.Add(1)%uint64(len(b.Replicas))] }

// RoundTrip sends r to the next replica.
func (b *Balancer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Host = b.Next().Addr
	return client.Transport.RoundTrip(r)
}
