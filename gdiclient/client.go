package gdiclient

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

// Client calls GDI on behalf of one municipality. It is safe for concurrent use.
//
// Where a method takes a citizen, that is GDI's UUID for the citizen or a
// country ID of exactly 11 digits.
type Client struct {
	base      string
	apiKey    string
	transport http.RoundTripper
	retries   int
	timeout   time.Duration
}

// Option changes a default of [New].
type Option func(*Client)

// WithTransport sends each try through t instead of [http.DefaultTransport].
// If t returns an error without passing the request on, as a limiter might,
// that try counts as not sent, and the call ends with an [*Error] that wraps it.
func WithTransport(t http.RoundTripper) Option { return func(c *Client) { c.transport = t } }

// WithRetries sets how many times a call may be repeated; the default is 2.
//
// With 0, a call is one request, and its connection is closed afterwards, since
// net/http sends a read again by itself when a reused connection drops. It never
// does that to this package's writes, whoever else shares the transport.
func WithRetries(n int) Option { return func(c *Client) { c.retries = n } }

// WithTimeout bounds each try, from the call to the transport to the reply's
// last byte. The default is 75 s, because the day's first document can take
// GDI over 40 s, and giving up does not undo it.
func WithTimeout(d time.Duration) Option { return func(c *Client) { c.timeout = d } }

// New returns a client for the gateway at baseURL, which may end in /api/v1,
// /api/v1/tad or a slash. It sends nothing.
func New(baseURL, apiKey string, opts ...Option) (*Client, error) {
	u, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("gdiclient: the URL must look like https://gateway.example")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("gdiclient: the URL must have no user, query or fragment")
	}
	path := strings.TrimRight(u.EscapedPath(), "/")
	for _, suffix := range []string{apiPath, "/api/v1"} {
		path = strings.TrimSuffix(path, suffix)
	}
	c := &Client{
		base:    u.Scheme + "://" + u.Host + path + apiPath,
		apiKey:  strings.TrimSpace(apiKey),
		retries: 2,
		timeout: 75 * time.Second,
	}
	for _, opt := range opts {
		opt(c)
	}
	if c.transport == nil {
		c.transport = http.DefaultTransport
	}
	switch {
	case !fitsHeader(c.apiKey):
		return nil, errors.New("gdiclient: the API key is empty or has a character that is not printable ASCII")
	case c.retries < 0:
		return nil, errors.New("gdiclient: the number of retries is negative")
	case c.timeout <= 0:
		return nil, errors.New("gdiclient: the timeout is not positive")
	}
	return c, nil
}

const apiPath = "/api/v1/tad"

// fitsHeader reports whether s reaches GDI unchanged as a header's value.
func fitsHeader(s string) bool {
	return s != "" && s == strings.TrimSpace(s) &&
		!strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII || unicode.IsControl(r) })
}
