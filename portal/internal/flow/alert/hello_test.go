package alert

import (
	"net"
	"testing"
)

func TestTheGreetingIsFullyQualified(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ hostname, portalURL, want string }{
		{"srv1.example.org", "https://tramites.example.org", "srv1.example.org"},
		{"portal", "https://Tramites.example.org.:8443/portal", "tramites.example.org"},
		{"localhost.localdomain", "https://tramites.example.org", "tramites.example.org"},
		{"mesa_1.example.org", "https://tramites.example.org", "tramites.example.org"},
		{"portal", "http://localhost:8080", ""},
		{"", "http://192.0.2.7", ""},
	} {
		if got := helloName(c.hostname, c.portalURL); got != c.want {
			t.Errorf("%+v gives %q", c, got)
		}
	}
	for ip, want := range map[string]string{"192.0.2.7": "[192.0.2.7]", "2001:db8::7": "[IPv6:2001:db8::7]"} {
		if got := addressLiteral(&net.TCPAddr{IP: net.ParseIP(ip), Port: 4000}); got != want {
			t.Errorf("%s gives %q", ip, got)
		}
	}
}
