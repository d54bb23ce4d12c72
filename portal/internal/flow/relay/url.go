package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"
)

const maxURL = 2048

// refusal is the rule that a URL breaks. It quotes no path or query, which may
// hold a token.
type refusal string

func (r refusal) Error() string { return string(r) }

var errUnresolved = errors.New("the host name does not resolve")

var (
	// names is idna.Lookup, but takes the underscores that containers' names have.
	names    = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.BidiRule())
	hostName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// numeric also matches 127.1 and 0x7f000001, which some resolvers take for addresses.
	numeric = regexp.MustCompile(`:|(^|\.)([0-9]+|0x[0-9a-f]*)$`)
)

// authority is a host and port, each in its one spelling.
type authority struct {
	host string
	port uint16
}

func newAuthority(host, port string) (authority, error) {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return authority{}, refusal("the port must be a number from 1 to 65535")
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return authority{addr.Unmap().String(), uint16(number)}, nil
	}
	host, err = names.ToASCII(host)
	if host = strings.TrimSuffix(host, "."); err != nil || !hostName.MatchString(host) {
		return authority{}, refusal("the host is not a valid name")
	}
	return authority{host, uint16(number)}, nil
}

// CheckAllow names each entry of [Config.Allow] that is not host:port. Blank
// entries are ignored.
func CheckAllow(entries []string) error {
	_, err := parseAllow(entries)
	return err
}

func parseAllow(entries []string) (allowed []authority, err error) {
	for i, entry := range entries {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		// What was given in error may be a URL with a password, so it is not quoted.
		host, port, cause := net.SplitHostPort(entry)
		if cause != nil || strings.ContainsAny(entry, "/@") {
			err = errors.Join(err, fmt.Errorf("entry %d must be host:port, such as erp.internal:8080, with no scheme or path", i+1))
		} else if a, cause := newAuthority(host, port); cause != nil {
			err = errors.Join(err, fmt.Errorf("entry %d: %w", i+1, cause))
		} else {
			allowed = append(allowed, a)
		}
	}
	return allowed, err
}

// rules keep requests from reaching into the network that the portal runs in.
type rules struct {
	allowed  []authority
	resolver Resolver
	guardian *ssrf.Guardian
}

func newRules(allow []string, resolver Resolver) rules {
	allowed, _ := parseAllow(allow)
	return rules{allowed: allowed, resolver: resolver, guardian: ssrf.New()}
}

// target is a URL whose form the rules accept.
type target struct {
	authority
	url    string
	exempt bool
}

// parse applies the rules that need no lookup. Its error is a [refusal].
func (r rules) parse(raw string) (target, error) {
	if len(raw) > maxURL {
		return target{}, refusal("the URL is longer than 2048 bytes")
	}
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return target{}, refusal("the URL must look like https://host/path")
	}
	if u.User != nil {
		return target{}, refusal("the URL must not hold a user or password; the signature authenticates each request")
	}
	usualPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]
	a, err := newAuthority(u.Hostname(), cmp.Or(u.Port(), usualPort))
	if err != nil {
		return target{}, err
	}
	u.Host = strings.TrimSuffix(a.String(), ":"+usualPort)
	u.Fragment, u.RawQuery = "", strings.ReplaceAll(u.RawQuery, " ", "%20")
	t := target{authority: a, url: u.String(), exempt: slices.Contains(r.allowed, a)}
	switch {
	case t.exempt:
		return t, nil
	case u.Scheme != "https":
		return target{}, a.refuse("the URL must use https")
	case a.port != 443:
		return target{}, a.refuse("the port must be 443")
	case numeric.MatchString(a.host):
		return target{}, a.refuse("the host must be a public name, not an IP address")
	case !strings.Contains(a.host, "."), slices.Contains([]string{".localhost", ".local", ".internal"}, a.host[strings.LastIndex(a.host, "."):]):
		return target{}, a.refuse("the host must be a public name, not a local one")
	}
	return t, nil
}

// resolve returns the only addresses that t may be reached at. One that is not
// public refuses them all. Its error is a [refusal] or errUnresolved.
func (r rules) resolve(ctx context.Context, t target) ([]netip.AddrPort, error) {
	if addr, err := netip.ParseAddr(t.host); err == nil && t.exempt {
		return []netip.AddrPort{netip.AddrPortFrom(addr, t.port)}, nil
	}
	addrs, err := r.resolver.LookupNetIP(ctx, "ip", t.host)
	if err != nil || len(addrs) == 0 {
		return nil, errUnresolved
	}
	checked := make([]netip.AddrPort, len(addrs))
	for i, addr := range addrs {
		addr = addr.Unmap()
		if !t.exempt && (!addr.IsValid() || r.guardian.SafeAddr(addr) != nil) {
			return nil, t.refuse(fmt.Sprintf("the host resolves to %s, which is not a public address", addr))
		}
		checked[i] = netip.AddrPortFrom(addr, t.port)
	}
	return checked, nil
}

func (a authority) String() string { return net.JoinHostPort(a.host, strconv.Itoa(int(a.port))) }

func (a authority) refuse(rule string) error {
	return refusal(fmt.Sprintf("%s (if %s is a system of the municipality, add it to PORTAL_RELAY_ALLOW)", rule, a))
}
