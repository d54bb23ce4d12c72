package front

import (
	"net"
	"net/http"
	"net/netip"
	"slices"

	"github.com/realclientip/realclientip-go"
)

// Proxies are those whose X-Forwarded-For is believed.
type Proxies []netip.Prefix

// Client returns who sent r: its peer or, if that is a trusted proxy, the
// rightmost address in X-Forwarded-For that is not one. Whatever stands further
// left is the client's own word.
func (p Proxies) Client(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // a peer with no address is no proxy
	if !slices.ContainsFunc(p, func(trusted netip.Prefix) bool { return trusted.Contains(peer.Addr().Unmap().WithZone("")) }) {
		return peer.Addr()
	}
	ranges := make([]net.IPNet, len(p))
	for i, trusted := range p {
		ranges[i] = net.IPNet{IP: trusted.Addr().AsSlice(), Mask: net.CIDRMask(trusted.Bits(), trusted.Addr().BitLen())}
	}
	strategy, _ := realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", ranges) // it fails only for another header
	if client, err := netip.ParseAddr(strategy.ClientIP(r.Header, r.RemoteAddr)); err == nil {
		return client
	}
	return peer.Addr()
}
