package gdiclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

func TestWhatIsRepeated(t *testing.T) {
	t.Parallel()
	var (
		accepted = answer(202, `{"document_id":"d"}`)
		fault    = answer(500, gdiError("Error interno"))
		busy     = answer(503, gdiError("Servidor ocupado"))
		refused  = answer(400, gdiError("Falta reference"))
	)
	limited := func(after string) http.HandlerFunc { return answer(429, gdiError("Límite"), "Retry-After", after) }
	type script = []http.HandlerFunc
	for name, c := range map[string]struct {
		call       func(context.Context, *gdiclient.Client) error
		replies    script // exactly as many as there must be tries
		kind       gdiclient.Kind
		unanswered bool
		waits      time.Duration // at least
	}{
		"faults, then accepted":  {call: file, replies: script{fault, busy, accepted}, waits: 375 * time.Millisecond},
		"busy to the end":        {call: file, replies: script{busy, busy, busy}, kind: gdiclient.KindFault},
		"refused after a fault":  {call: file, replies: script{fault, refused}, kind: gdiclient.KindRefused, unanswered: true},
		"key in use":             {call: file, replies: script{answer(409, gdiError("solicitud en curso")), accepted}},
		"storage outage":         {call: file, replies: script{answer(400, gdiError("Error al subir el PDF a almacenamiento")), accepted}},
		"needs GDI's team":       {call: file, replies: script{answer(503, gdiError("Migraciones"))}, kind: gdiclient.KindUnavailable},
		"short Retry-After":      {call: file, replies: script{limited("5"), accepted}, waits: 5 * time.Second},
		"Retry-After as a date":  {call: file, replies: script{limited("Sat, 01 Jan 2000 00:00:03 GMT"), accepted}, waits: 3 * time.Second},
		"long Retry-After":       {call: file, replies: script{limited("6")}, kind: gdiclient.KindRateLimited},
		"no Retry-After":         {call: file, replies: script{limited("")}, kind: gdiclient.KindRateLimited},
		"wait past the deadline": {call: within(2 * time.Second), replies: script{limited("3")}, kind: gdiclient.KindRateLimited},
		"read": {replies: script{fault, answer(200, `{"cases":[]}`)},
			call: func(ctx context.Context, c *gdiclient.Client) error { return errOf(c.Cases(ctx, cuil)) }},
		"new case": {replies: script{fault}, kind: gdiclient.KindFault, unanswered: true,
			call: func(ctx context.Context, c *gdiclient.Client) error {
				return errOf(c.CreateCase(ctx, cuil, gdiclient.CaseRequest{}))
			}},
		"proposal": {replies: script{fault}, kind: gdiclient.KindFault, unanswered: true,
			call: func(ctx context.Context, c *gdiclient.Client) error { return errOf(c.Propose(ctx, cuil, "c", "d")) }},
		"sandbox": {replies: script{busy}, kind: gdiclient.KindFault,
			call: func(ctx context.Context, c *gdiclient.Client) error { return errOf(c.TestWebhook(ctx)) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				var sent []string
				client := must(gdiclient.New("https://gdi.example", apiKey, inMemory(func(w http.ResponseWriter, r *http.Request) {
					var request strings.Builder
					if err := r.Write(&request); err != nil || len(sent) > 0 && request.String() != sent[0] {
						t.Errorf("%v: sent\n%s\nafter\n%s", err, &request, sent)
					}
					c.replies[len(sent)%len(c.replies)](w, r)
					sent = append(sent, request.String())
				})))
				start, e := time.Now(), &gdiclient.Error{}
				if err := c.call(t.Context(), client); err != nil {
					e = failure(t, err)
				}
				if len(sent) != len(c.replies) || e.Kind != c.kind || e.Unanswered != c.unanswered {
					t.Errorf("got %v after %d tries", e, len(sent))
				}
				if waited := time.Since(start); waited < c.waits || waited > time.Duration(len(sent)-1)*5*time.Second {
					t.Errorf("waited %v", waited)
				}
			})
		})
	}
}

func within(d time.Duration) func(context.Context, *gdiclient.Client) error {
	return func(ctx context.Context, c *gdiclient.Client) error {
		ctx, cancel := context.WithTimeout(ctx, d)
		defer cancel()
		return file(ctx, c)
	}
}

func TestEachTryHasItsOwnTimeout(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := must(gdiclient.New("https://gdi.example", apiKey, gdiclient.WithTransport(transportFunc(func(r *http.Request) (*http.Response, error) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
			return nil, r.Context().Err()
		}))))
		start := time.Now()
		e := failure(t, file(t.Context(), c))
		if took := time.Since(start); took.Truncate(time.Second) != 3*75*time.Second || !e.Unanswered || !errors.Is(e, context.DeadlineExceeded) {
			t.Errorf("got %v after %v", e, took)
		}
	})
}

func TestCancelledWaitKeepsTheLastReply(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := must(gdiclient.New("https://gdi.example", apiKey, inMemory(answer(500, gdiError("Error interno"), "Retry-After", "4"))))
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if e := failure(t, file(ctx, c)); e.Status != 500 || !e.Unanswered || !errors.Is(e, context.Canceled) {
			t.Errorf("got %v", e)
		}
	})
}

func TestWithheldTryIsNotRepeated(t *testing.T) {
	t.Parallel()
	tries := 0
	c := must(gdiclient.New("https://gdi.example", apiKey, gdiclient.WithTransport(transportFunc(func(*http.Request) (*http.Response, error) {
		tries++
		return nil, errors.New("the budget is spent")
	}))))
	if err := file(t.Context(), c); err == nil || tries != 1 {
		t.Errorf("got %v after %d tries", err, tries)
	}
}

// net/http sends some requests again by itself when a reused connection drops.
func TestWithRetriesOffACallIsOneRequest(t *testing.T) {
	t.Parallel()
	var dropped atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/case-templates") {
			dropped.Add(1)
			panic(http.ErrAbortHandler)
		}
		answer(200, `{"case_templates":[]}`)(w, r)
	}))
	defer server.Close()
	transport := gdiclient.WithTransport(server.Client().Transport)
	once := must(gdiclient.New(server.URL, apiKey, transport, gdiclient.WithRetries(0)))
	pooling := must(gdiclient.New(server.URL, apiKey, transport))

	must(once.CaseTemplates(t.Context()))
	if _, err := once.Cases(t.Context(), cuil); !failure(t, err).Unanswered || dropped.Swap(0) != 1 {
		t.Errorf("a read was sent again: %v", err)
	}
	must(pooling.CaseTemplates(t.Context()))
	if err := file(t.Context(), once); !failure(t, err).Unanswered || dropped.Swap(0) != 1 {
		t.Errorf("a write was sent again: %v", err)
	}
}

type zeros struct{}

func (zeros) ReadAt(p []byte, _ int64) (int, error) {
	clear(p)
	return len(p), nil
}

// It is not parallel, because it counts the whole process's allocations.
func TestRawDocumentIsStreamed(t *testing.T) {
	const size = 36 << 20
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"document_id":"%d of %d"}`, must(io.Copy(io.Discard, r.Body)), r.ContentLength)
	})
	body := io.NewSectionReader(zeros{}, 0, size)
	must(body.Seek(10, io.SeekStart))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := must(c.CreateDocumentRaw(t.Context(), cuil, "k", body)).DocumentID
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; got != fmt.Sprintf("%d of %d", size, size) || allocated > 2<<20 {
		t.Errorf("the server got %s bytes, and %d were allocated", got, allocated)
	}
}
