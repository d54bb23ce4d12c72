package alert

import (
	"net"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// newServer returns the server at smtpURL, as seen from this machine.
func newServer(smtpURL, portalURL string) (server, error) {
	s, err := parseURL(smtpURL)
	hostname, _ := os.Hostname() // without one, the next name serves
	s.hello = helloName(hostname, portalURL)
	return s, err
}

var qualified = regexp.MustCompile(`^([a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]*$`)

// helloName chooses the name for EHLO, which RFC 5321 wants fully qualified: the
// machine's if it is, else the portal's if that is, else none.
func helloName(hostname, portalURL string) string {
	names := []string{hostname}
	if u, err := url.Parse(portalURL); err == nil {
		names = append(names, u.Hostname())
	}
	for _, name := range names {
		name = strings.ToLower(strings.TrimSuffix(name, "."))
		if qualified.MatchString(name) && !strings.HasSuffix(name, ".localdomain") && !strings.HasSuffix(name, ".local") {
			return name
		}
	}
	return ""
}

// addressLiteral is what RFC 5321 has a client with no name say instead.
func addressLiteral(local net.Addr) string {
	end, _ := netip.ParseAddrPort(local.String()) // the connection is TCP
	addr := end.Addr().Unmap().WithZone("")
	if addr.Is6() {
		return "[IPv6:" + addr.String() + "]"
	}
	return "[" + addr.String() + "]"
}
