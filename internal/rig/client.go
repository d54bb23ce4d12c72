package rig

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// maxPages bounds the reading of a list, should its cursor go round in circles.
const maxPages = 10_000

var client = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
	Timeout:       5 * time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// URL returns the URL of a path on the server.
func (s *Server) URL(path string) string { return "http://" + s.Addr + path }

// Request makes one request, with the token that its path needs, and follows no redirect.
func (s *Server) Request(ctx context.Context, method, path string, header http.Header, body io.Reader) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, s.URL(path), body)
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(path, "/api/v1/admin/") {
		req.Header.Set("Authorization", "Bearer "+AdminToken)
	} else if strings.HasPrefix(path, "/api/v1/") {
		req.Header.Set("Authorization", "Bearer "+APIToken)
	}
	maps.Copy(req.Header, header)
	return client.Do(req)
}

// StatusError is a reply other than 2xx.
type StatusError struct {
	Request string
	Status  int
	Body    string
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s: %d %.300s", e.Request, e.Status, e.Body)
}

func call[T any](ctx context.Context, s *Server, method, path string, header http.Header, body io.Reader) (result T, err error) {
	resp, err := s.Request(ctx, method, "/api/v1"+path, header, body)
	if err != nil {
		return result, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		return result, err
	} else if resp.StatusCode/100 != 2 {
		return result, &StatusError{method + " " + path, resp.StatusCode, string(reply)}
	}
	return result, json.Unmarshal(reply, &result)
}

func get[T any](ctx context.Context, s *Server, path string) (T, error) {
	return call[T](ctx, s, http.MethodGet, path, nil, nil)
}

type page[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor"`
}

func list[T any](ctx context.Context, s *Server, path string) (items []T, err error) {
	var cursor string
	for range maxPages {
		p, err := get[page[T]](ctx, s, path+"?limit=500&cursor="+cursor)
		if items, cursor = append(items, p.Items...), p.NextCursor; err != nil || cursor == "" {
			return items, err
		}
	}
	return nil, fmt.Errorf("%s has more than %d pages", path, maxPages)
}

// Notice is a notification, as the API gives it.
type Notice struct {
	ID      string `json:"id"`
	Citizen struct {
		ID        string `json:"id"`
		CountryID string `json:"country_id"`
	} `json:"citizen"`
	Case     gditest.NoticeCase     `json:"case"`
	Document gditest.NoticeDocument `json:"document"`
}

// PDFPath is where its citizen gets its PDF.
func (n Notice) PDFPath() string {
	return "/api/v1/citizens/" + n.Citizen.ID + "/notifications/" + n.ID + "/pdf"
}

// Notices returns the whole municipality's notices.
func (s *Server) Notices(ctx context.Context) ([]Notice, error) {
	return list[Notice](ctx, s, "/notifications")
}

// NewestNotice returns the municipality's latest notice, and fails if it has none.
func (s *Server) NewestNotice(ctx context.Context) (Notice, error) {
	p, err := get[page[Notice]](ctx, s, "/notifications?limit=1")
	if len(p.Items) == 0 {
		return Notice{}, cmp.Or(err, errors.New("there is no notice yet"))
	}
	return p.Items[0], nil
}

// Inbox returns all of a citizen's notices.
func (s *Server) Inbox(ctx context.Context, citizen string) ([]Notice, error) {
	return list[Notice](ctx, s, "/citizens/"+citizen+"/notifications")
}

// AwaitApplied waits until no callback is pending, asking for one row at a time.
func (s *Server) AwaitApplied(ctx context.Context, limit time.Duration) error {
	return Await(ctx, limit, "the callbacks to be applied", func(ctx context.Context) (bool, error) {
		pending, err := get[page[struct{}]](ctx, s, "/admin/callbacks?status=pending&limit=1")
		return len(pending.Items) == 0, err
	})
}

// Events returns the whole ledger, from the feed.
func (s *Server) Events(ctx context.Context) (events []webhook.PortalEvent, err error) {
	var after int64
	for range maxPages {
		p, err := get[page[webhook.PortalEvent]](ctx, s, fmt.Sprintf("/events?limit=500&after=%d", after))
		if err != nil || len(p.Items) == 0 {
			return events, err
		}
		events, after = append(events, p.Items...), p.Items[len(p.Items)-1].Evidence.Seq
	}
	return nil, fmt.Errorf("the feed has more than %d pages", maxPages)
}

// Status is part of the admin's status.
type Status struct {
	Backlogs struct {
		Archive int `json:"archive"`
	} `json:"backlogs"`
	InvalidCallbacks int `json:"invalid_callbacks"`
	LedgerHead       struct {
		Seq  int64  `json:"seq"`
		Hash string `json:"hash"`
	} `json:"ledger_head"`
}

// Status returns how the portal stands.
func (s *Server) Status(ctx context.Context) (Status, error) {
	return get[Status](ctx, s, "/admin/status")
}

// Filing is a filing, as the API gives it. What is null there is zero here.
type Filing struct {
	ID             string `json:"id"`
	ParentID       string `json:"parent_id"`
	Reference      string `json:"reference"`
	Status         string `json:"status"`
	DocumentID     string `json:"document_id"`
	OfficialNumber string `json:"official_number"`
	Problem        struct {
		Code    string `json:"code"`
		Message string `json:"message"`
	} `json:"problem"`
	Attempts []struct {
		DocumentID string `json:"document_id"`
		Status     string `json:"status"`
	} `json:"attempts"`
	Case struct {
		ID     string `json:"id"`
		Status string `json:"status"`
	} `json:"case"`
}

// FilingBody is a request to file a plain document. With newCase, it opens a
// case with the same reference.
func FilingBody(reference string, newCase bool) []byte {
	body := fmt.Appendf(nil, `{"document_type_acronym":%q,"reference":%q,"content_html":"<p>Solicito la poda del árbol.</p>"`, gditest.PlainType, reference)
	if newCase {
		body = fmt.Appendf(body, `,"new_case":{"case_template_id":%q,"reference":%q}`, gditest.CaseTemplateID, reference)
	}
	return append(body, '}')
}

// File submits a filing under an Idempotency-Key.
func (s *Server) File(ctx context.Context, citizen, key string, body []byte) (Filing, error) {
	header := http.Header{"Content-Type": {"application/json"}, "Idempotency-Key": {key}}
	return call[Filing](ctx, s, http.MethodPost, "/citizens/"+citizen+"/filings", header, bytes.NewReader(body))
}

// Filings returns everyone's filings.
func (s *Server) Filings(ctx context.Context) ([]Filing, error) {
	return list[Filing](ctx, s, "/admin/filings")
}
