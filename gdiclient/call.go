package gdiclient

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/hashicorp/go-retryablehttp"
)

const (
	firstWait = 250 * time.Millisecond
	maxWait   = 5 * time.Second

	maxReply      = 16 << 20 // lists have no paging
	maxErrorReply = 64 << 10
)

// reply is the body of a 2xx.
type reply interface {
	// complete reports whether it has what any true answer has, which tells it
	// from some other server's JSON.
	complete() bool
}

// do makes the call r. Any error is an *Error.
func do[T reply](ctx context.Context, c *Client, r request) (T, error) {
	result, _, err := send[T](ctx, c, r)
	return result, err
}

// send is do for a caller that also needs the reply's header.
func send[T reply](ctx context.Context, c *Client, r request) (T, http.Header, error) {
	var result T
	call := &call{client: c, request: r, correlationID: uuid.NewString(), decode: func(body []byte) bool {
		var decoded *T
		if json.Unmarshal(body, &decoded) != nil || decoded == nil || !(*decoded).complete() {
			return false
		}
		unescape(decoded)
		result = *decoded
		return true
	}}
	req, err := c.newRequest(ctx, r, call.correlationID)
	if err != nil {
		return result, nil, invalid(r.op, err)
	}
	retrier := retryablehttp.Client{
		HTTPClient: &http.Client{Transport: call},
		RetryMax:   c.retries,
		CheckRetry: func(ctx context.Context, _ *http.Response, _ error) (bool, error) { return call.shouldRetry(ctx), nil },
		Backoff:    func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return call.wait },
	}
	resp, err := retrier.Do(req)
	if err != nil {
		// err quotes the URL, and says nothing that the last try's failure does not.
		return result, nil, call.fail(ctx)
	}
	defer resp.Body.Close()
	return result, resp.Header, nil
}

// call is the state that the tries of one call share. It is the RoundTripper
// beneath the retries, and turns every outcome but a readable 2xx into an
// error, so that the http.Client above never sees a redirect to follow.
type call struct {
	client        *Client
	request       request
	correlationID string
	decode        func(body []byte) bool

	tries      int
	failure    *Error // of the last try
	withheld   bool   // the transport refused the last try without attempting it
	unanswered bool   // of any try
	wait       time.Duration
}

func (c *call) RoundTrip(req *http.Request) (*http.Response, error) {
	c.tries++
	ctx, cancel := context.WithTimeout(req.Context(), c.client.timeout)
	defer cancel()

	// A try can have reached GDI once it has a connection or, under a transport
	// that reports none, once its body was read.
	var attempted, sent atomic.Bool
	req = req.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { attempted.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { sent.Store(true) },
	}))
	if req.Body != nil {
		req.Body = watchedBody{req.Body, &sent}
	}

	resp, err := c.client.transport.RoundTrip(req)
	if err != nil {
		c.failure = &Error{Kind: KindNoReply, Unanswered: sent.Load(), cause: err}
	} else {
		c.failure = c.read(resp)
	}
	c.withheld = err != nil && !attempted.Load() && !sent.Load()
	if c.failure != nil {
		c.unanswered = c.unanswered || c.failure.Unanswered
		return nil, c.failure
	}
	return &http.Response{StatusCode: resp.StatusCode, Header: resp.Header, Body: http.NoBody}, nil
}

// read consumes a reply, and returns nil if it was a 2xx that decoded.
func (c *call) read(resp *http.Response) *Error {
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		body, err := io.ReadAll(io.LimitReader(resp.Body, maxErrorReply))
		return refusal(resp, body, err)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	switch {
	case err != nil:
	case len(body) > maxReply:
		err = errors.New("the reply is larger than 16 MiB")
	case !c.decode(body):
		err = errors.New("the reply is not the JSON that GDI documents")
	default:
		return nil
	}
	return &Error{Kind: KindFault, Status: resp.StatusCode, Unanswered: true, cause: err}
}

// shouldRetry also settles how long to wait first.
func (c *call) shouldRetry(ctx context.Context) bool {
	if c.failure == nil || c.request.once || c.withheld || ctx.Err() != nil {
		return false
	}
	switch c.failure.Kind {
	case KindNoReply, KindFault, KindStorageOutage, KindInProgress:
	case KindRateLimited:
		if c.failure.RetryAfter == 0 {
			return false // the window may take a minute to clear
		}
	default:
		return false
	}
	backoff := min(firstWait<<min(c.tries-1, 8), maxWait)
	c.wait = max(backoff/2+rand.N(backoff/2), c.failure.RetryAfter)
	deadline, bounded := ctx.Deadline()
	return c.wait <= maxWait && (!bounded || c.wait < time.Until(deadline))
}

// fail completes the last try's failure as that of the whole call.
func (c *call) fail(ctx context.Context) *Error {
	e := c.failure
	e.Op, e.Unanswered = c.request.op, c.unanswered
	if e.CorrelationID == "" {
		e.CorrelationID = c.correlationID
	}
	if err := ctx.Err(); err != nil && !errors.Is(e.cause, err) {
		e.cause = errors.Join(e.cause, err)
	}
	private := append([]string{c.client.apiKey}, c.request.private...)
	if c.request.citizen != nil {
		private = append(private, *c.request.citizen)
	}
	e.redact(private)
	return e
}

type watchedBody struct {
	io.ReadCloser
	read *atomic.Bool
}

func (b watchedBody) Read(p []byte) (int, error) {
	b.read.Store(true)
	return b.ReadCloser.Read(p)
}
