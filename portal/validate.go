package portal

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"net/url"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // PORTAL_TIMEZONE must work on a machine with no zone files
	"unicode"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/settings"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// These are the checks that the table of settings names. None quotes a value.

const (
	minTokenLength = 32
	minConnections = 3
)

func require(ok bool, cause string) error {
	if ok {
		return nil
	}
	return errors.New(cause)
}

// The client stops at its first complaint, so it is asked about one setting at a time.
func checkGDIURL(text string) error {
	_, err := gdiclient.New(text, "key")
	return err
}

func checkGDIKey(key string) error {
	_, err := gdiclient.New("https://gateway.example", key)
	return err
}

func checkCallbackURL(text string) error {
	_, err := webhook.CallbackPath(text)
	return err
}

func atLeast(least int) func(int) error {
	return func(n int) error { return require(n >= least, fmt.Sprintf("must be %d or more", least)) }
}

func parseConnections(text string) (int, error) {
	n, err := settings.Count(text)
	return n, cmp.Or(err, atLeast(minConnections)(n))
}

// checkConnections lets zero pass: a [Config] has it when its author knew of no such field.
func checkConnections(n int) error { return atLeast(minConnections)(cmp.Or(n, minConnections)) }

func checkTown(acronym string) error {
	return require(len(acronym) <= 64 && !strings.ContainsFunc(acronym, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }),
		"must be the acronym alone, as MSOL is in RESO-2026-00000001-MSOL-OBRA")
}

func checkToken(token string) error {
	return require(len([]rune(token)) >= minTokenLength && !strings.ContainsFunc(token, unicode.IsControl),
		"must be 32 characters or more, on one line; `openssl rand -hex 32` makes one")
}

func (c *Config) checkNotAPIToken(token string) error {
	return require(token != c.APIToken, "must differ from PORTAL_API_TOKEN")
}

func checkAddr(addr string) error {
	host, port, err := net.SplitHostPort(addr)
	return require(err == nil && isPort(port) && !strings.ContainsAny(host, "/ "), "must be host:port, such as 127.0.0.1:8080, or :8080 for every interface")
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

func checkPortalURL(text string) error {
	u := webURL(text)
	return require(u != nil && u.User == nil && !strings.ContainsAny(text, "?#"),
		"must look like https://portal.example, with or without a path, and with no user, query or fragment")
}

func checkWebURL(text string) error {
	return require(webURL(text) != nil, "must look like https://host/path")
}

// webURL returns nil unless text is an absolute http or https URL.
func webURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}

func checkTimezone(name string) error {
	_, err := time.LoadLocation(name)
	return require(err == nil, "must be an IANA name, spelt as America/Argentina/Cordoba is")
}

func checkDatabaseURL(text string) error {
	u, err := url.Parse(text)
	return require(err == nil && (u.Scheme == "postgres" || u.Scheme == "postgresql") && u.Opaque == "",
		"must look like postgres://user:password@host/database, with special characters in the password percent-encoded; leave it unset for SQLite")
}

func checkRetention(d time.Duration) error {
	return require(d > 0, "must be more than zero; to erase nothing, give a long time, such as 36500d")
}

func checkRequirement(text string) error {
	_, err := session.ParseRequirement(text)
	return err
}

func checkAddress(text string) error {
	_, err := mail.ParseAddress(text)
	return require(err == nil, "must be one address, such as avisos@municipio.example or Municipio <avisos@municipio.example>")
}
