package front

import (
	"net/http"
	"net/netip"
	"testing"
)

func TestOnlyTrustedProxiesAreBelieved(t *testing.T) {
	trusted := Proxies{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("2001:db8:1::/48")}
	for _, c := range []struct {
		proxies   Proxies
		peer      string
		forwarded []string
		want      string
	}{
		{nil, "10.0.0.1:1", []string{"192.0.2.1"}, "10.0.0.1"},
		{trusted, "198.51.100.1:1", []string{"192.0.2.1"}, "198.51.100.1"},
		{trusted, "10.0.0.1:1", []string{"203.0.113.9, 192.0.2.1, 10.0.0.2"}, "192.0.2.1"},
		{trusted, "[::ffff:10.0.0.1]:1", []string{"203.0.113.9", "192.0.2.1:4711"}, "192.0.2.1"},
		{trusted, "[2001:db8:1::1]:1", []string{"2001:db8:2::1, 2001:db8:1::2"}, "2001:db8:2::1"},
		{trusted, "10.0.0.1:1", []string{"192.0.2.1, unknown"}, "10.0.0.1"},
		{trusted, "10.0.0.1:1", nil, "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := c.proxies.Client(r).String(); got != c.want {
			t.Errorf("%s forwarding %q: %s, want %s", c.peer, c.forwarded, got, c.want)
		}
	}
}
