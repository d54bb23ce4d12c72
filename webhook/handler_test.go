package webhook_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gdi-portal/gdi-portal/webhook"
)

func TestGDIHandler(t *testing.T) {
	t.Parallel()
	scheme := webhook.GDI("/portal/avisos-gdi")
	notified := sample(t, "gdi-notified.json")
	padded := func(size int) []byte { return append(bytes.Repeat([]byte(" "), size-len(notified)), notified...) }
	broken := []byte(`{"event":"documents.signed"}`)
	keep := func(err error) func(*webhook.GDIHandler, *http.Request) {
		return func(h *webhook.GDIHandler, _ *http.Request) {
			h.OnInvalid = func(_ context.Context, body []byte, cause error) error {
				if !bytes.Equal(body, broken) || cause == nil {
					t.Errorf("OnInvalid got %s, %v", body, cause)
				}
				return err
			}
		}
	}

	for name, c := range map[string]struct {
		body        []byte
		change      func(*webhook.GDIHandler, *http.Request)
		status      int
		called, log string
	}{
		"notified":  {body: notified, status: 204, called: "documents.notified"},
		"signed":    {body: sample(t, "gdi-signed.json"), status: 204, called: "documents.signed"},
		"failed":    {body: sample(t, "gdi-signature-failed.json"), status: 204, called: "documents.signature_failed"},
		"test":      {body: sample(t, "gdi-test.json"), status: 204},
		"unknown":   {body: []byte(`{"event":"cases.closed"}`), status: 204},
		"largest":   {body: padded(webhook.MaxBody), status: 204, called: "documents.notified"},
		"too large": {body: padded(webhook.MaxBody + 1), status: 413, log: "4 MiB"},
		"too large, chunked": {body: padded(webhook.MaxBody + 1), status: 413, log: "4 MiB",
			change: func(_ *webhook.GDIHandler, r *http.Request) { r.ContentLength = -1 }},
		"no function": {body: notified, status: 204,
			change: func(h *webhook.GDIHandler, _ *http.Request) { h.OnNotified = nil }},
		"function fails": {body: notified, status: 500, log: "disk full",
			change: func(h *webhook.GDIHandler, _ *http.Request) {
				h.OnNotified = func(context.Context, *webhook.Notified) error { return errors.New("disk full") }
			}},
		"path as it arrived": {body: notified, status: 401, log: "/webhooks/gdi",
			change: func(h *webhook.GDIHandler, r *http.Request) { h.Verifier.Scheme = webhook.GDI(r.URL.Path) }},
		"unsigned": {body: notified, status: 401, log: "missing",
			change: func(_ *webhook.GDIHandler, r *http.Request) { r.Header.Del("X-GDI-Signature") }},
		"no secret": {body: notified, status: 500, log: "no secret",
			change: func(h *webhook.GDIHandler, _ *http.Request) { h.Verifier.Secrets = nil }},
		"GET": {status: 405,
			change: func(_ *webhook.GDIHandler, r *http.Request) { r.Method = http.MethodGet }},
		"cut off": {status: 400, log: "unexpected EOF",
			change: func(_ *webhook.GDIHandler, r *http.Request) {
				r.Body = io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))
			}},
		"a document with no ID": {body: bytes.Replace(notified, []byte(`"documents": [`), []byte(`"documents": [{},`), 1),
			status: 400, called: "documents.notified", log: "documents[0].id"},
		"invalid":           {body: broken, status: 400, log: "document_id"},
		"invalid, kept":     {body: broken, status: 204, change: keep(nil)},
		"invalid, not kept": {body: broken, status: 500, log: "disk full", change: keep(errors.New("disk full"))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var called, log strings.Builder
			h := webhook.GDIHandler{
				Verifier:          webhook.Verifier{Scheme: scheme, Secrets: []string{"s"}, Now: clock(signedAt)},
				OnSigned:          record[*webhook.Signed](&called),
				OnSignatureFailed: record[*webhook.SignatureFailed](&called),
				OnNotified:        record[*webhook.Notified](&called),
				Logger:            slog.New(slog.NewTextHandler(&log, nil)),
			}
			r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/webhooks/gdi", bytes.NewReader(c.body))
			r.Header.Set("X-GDI-Signature", scheme.Sign(signedAt, c.body, "s"))
			if c.change != nil {
				c.change(&h, r)
			}
			w := httptest.NewRecorder()
			h.ServeHTTP(w, r)
			if w.Code != c.status || called.String() != c.called {
				t.Errorf("got %d and a call for %q, want %d and %q", w.Code, &called, c.status, c.called)
			}
			if !strings.Contains(log.String(), c.log) || c.log == "" && log.Len() > 0 {
				t.Errorf("logged %q, want %q", &log, c.log)
			}
			if c.log != "" && strings.Contains(w.Body.String(), c.log) {
				t.Errorf("the sender was told %q", w.Body)
			}
		})
	}
}

func record[E webhook.GDIEvent](called *strings.Builder) func(context.Context, E) error {
	return func(_ context.Context, event E) error {
		_, err := called.WriteString(event.Event())
		return err
	}
}
