package gdiclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/hashicorp/go-retryablehttp"
)

// request describes one call.
type request struct {
	op     string
	method string
	path   []string // segments, not yet escaped
	// citizen is nil on the routes that take no X-Citizen-ID.
	citizen *string
	key     string
	// The body is payload as JSON, or raw, or neither.
	payload any
	raw     *io.SectionReader
	// once marks a call that a repeat could make happen twice.
	once bool
	// private is what must not appear in an error, besides the key and the citizen.
	private []string
}

// GDI answers any other X-Citizen-ID with a 401, as if the API key were bad.
var citizenID = regexp.MustCompile(`^(\d{11}|(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$`)

// newRequest fails if r cannot be sent as it is meant.
func (c *Client) newRequest(ctx context.Context, r request, correlationID string) (*retryablehttp.Request, error) {
	segments := []string{c.base}
	for _, segment := range r.path {
		if segment == "" || segment == "." || segment == ".." {
			return nil, errors.New(`an ID is empty, "." or ".."`)
		}
		segments = append(segments, url.PathEscape(segment))
	}
	plain, err := http.NewRequestWithContext(ctx, r.method, strings.Join(segments, "/"), nil)
	if err != nil {
		return nil, err
	}
	req := &retryablehttp.Request{Request: plain}
	req.Close = c.retries == 0
	req.Header.Set("X-API-Key", c.apiKey)
	req.Header.Set("X-Correlation-ID", correlationID)
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", "gdiclient")
	if r.citizen != nil {
		citizen := strings.TrimSpace(*r.citizen)
		if !citizenID.MatchString(citizen) {
			return nil, errors.New("the citizen must be GDI's UUID or exactly 11 digits, without dashes")
		}
		req.Header.Set("X-Citizen-ID", citizen)
	}
	if r.key != "" {
		req.Header.Set("Idempotency-Key", r.key)
	}

	body := r.raw
	if r.payload != nil {
		data, err := json.Marshal(r.payload)
		if err != nil {
			return nil, err
		}
		body = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	if body == nil {
		return req, nil
	}
	// Each try has its own reader, as the transport may still be reading the last one.
	err = req.SetBody(func() (io.Reader, error) { return io.NewSectionReader(body, 0, body.Size()), nil })
	req.Header.Set("Content-Type", "application/json")
	req.ContentLength = body.Size()
	// With GetBody, net/http would resend a request that has an Idempotency-Key
	// when a reused connection drops, and nobody would know of that send.
	req.GetBody = nil
	return req, err
}
