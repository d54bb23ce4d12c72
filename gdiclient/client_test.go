package gdiclient_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/gdiclient"
)

const (
	apiKey = "key-CANARY"
	cuil   = "27284561231"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func failure(t *testing.T, err error) *gdiclient.Error {
	t.Helper()
	e, ok := errors.AsType[*gdiclient.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *gdiclient.Error", err)
	}
	return e
}

// serve returns a client, with retries off unless opts say otherwise, of a real server.
func serve(t *testing.T, h http.HandlerFunc, opts ...gdiclient.Option) *gdiclient.Client {
	t.Helper()
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	defaults := []gdiclient.Option{gdiclient.WithTransport(server.Client().Transport), gdiclient.WithRetries(0)}
	return must(gdiclient.New(server.URL, apiKey, append(defaults, opts...)...))
}

// answer replies with a status, a body and pairs of header name and value.
func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// inMemory serves h with no network, for tests on synctest's clock.
func inMemory(h http.HandlerFunc) gdiclient.Option {
	return gdiclient.WithTransport(transportFunc(func(r *http.Request) (*http.Response, error) {
		w := httptest.NewRecorder()
		h(w, r)
		return w.Result(), nil
	}))
}

func file(ctx context.Context, c *gdiclient.Client) error {
	return errOf(c.CreateDocument(ctx, cuil, "filing-1", gdiclient.DocumentRequest{DocumentTypeAcronym: "PROV", Reference: "Poda"}))
}

func TestBaseURLAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"https://gdi.example":                   "https://gdi.example",
		"  HTTPS://gdi.example/\n":              "https://gdi.example",
		"https://gdi.example/api/v1":            "https://gdi.example",
		"https://gdi.example/api/v1/tad/":       "https://gdi.example",
		"http://gdi.example:8005/muni/api/v1//": "http://gdi.example:8005/muni",
	} {
		var got string
		c := must(gdiclient.New(typed, " key\n", inMemory(func(_ http.ResponseWriter, r *http.Request) {
			got = r.URL.String() + " " + r.Header.Get("X-API-Key")
		}), gdiclient.WithRetries(0)))
		_, _ = c.Citizen(t.Context(), "../a b?c#%2F")
		if want += "/api/v1/tad/citizens/..%2Fa%20b%3Fc%23%252F key"; got != want {
			t.Errorf("%q: asked for %s, want %s", typed, got, want)
		}
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	const url = "https://gdi.example"
	for want, err := range map[string]error{
		"must look like": errOf(gdiclient.New("gdi.example/CANARY", apiKey)),
		"no user":        errOf(gdiclient.New("https://u:CANARY@gdi.example", apiKey)),
		"query":          errOf(gdiclient.New(url+"?key=CANARY", apiKey)),
		"key is empty":   errOf(gdiclient.New(url, " ")),
		"printable":      errOf(gdiclient.New(url, "CANARY\nx")),
		"retries":        errOf(gdiclient.New(url, apiKey, gdiclient.WithRetries(-1))),
		"timeout":        errOf(gdiclient.New(url, apiKey, gdiclient.WithTimeout(0))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadArgumentsAreNotSent(t *testing.T) {
	t.Parallel()
	c := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("sent %s", r.URL) })
	ctx, document := t.Context(), gdiclient.DocumentRequest{}
	for name, err := range map[string]error{
		"empty ID":         errOf(c.Case(ctx, cuil, "")),
		"dot":              errOf(c.Citizen(ctx, ".")),
		"two dots":         errOf(c.CaseDocumentURL(ctx, cuil, "c", "..")),
		"no citizen":       errOf(c.Cases(ctx, "")),
		"CUIL with dashes": errOf(c.Cases(ctx, "27-28456123-1")),
		"no key":           errOf(c.CreateDocument(ctx, cuil, "", document)),
		"long key":         errOf(c.CreateDocument(ctx, cuil, strings.Repeat("k", 256), document)),
		"key of two lines": errOf(c.CreateDocument(ctx, cuil, "a\nb", document)),
		"not JSON":         errOf(c.CreateDocument(ctx, cuil, "k", gdiclient.DocumentRequest{FormData: map[string]any{"a": t.Log}})),
		"no body":          errOf(c.CreateDocumentRaw(ctx, cuil, "k", nil)),
	} {
		if e := failure(t, err); e.Kind != gdiclient.KindInvalid || e.Unanswered || e.Op == "" {
			t.Errorf("%s: got %v", name, e)
		}
	}
}

func TestRepliesAreReadLoosely(t *testing.T) {
	t.Parallel()
	noon := time.Date(2026, 11, 3, 12, 0, 0, 0, time.UTC)
	for written, want := range map[string]time.Time{
		`"2026-11-03T12:00:00Z"`:             noon,
		`"2026-11-03T12:00:00.000250+00:00"`: noon.Add(250 * time.Microsecond),
		`"2026-11-03 09:00:00-03"`:           noon,
		`"2026-11-03T12:00:00.5"`:            noon.Add(time.Second / 2),
		`null`:                               {},
		`"ayer"`:                             {},
		`{}`:                                 {},
	} {
		c := serve(t, answer(200, `{"case_id":"c","reference":null,"new":[1],"documents":[
			{"id":"link","document_id":"d","order":null,"linked_by":"a clerk","linked_date":`+written+`}]}`))
		want := gdiclient.Case{CaseID: "c", Documents: []gdiclient.CaseDocument{{DocumentID: "d", LinkedDate: want}}}
		if diff := cmp.Diff(want, must(c.Case(t.Context(), cuil, "c"))); diff != "" {
			t.Errorf("%s:\n%s", written, diff)
		}
	}

	c := serve(t, answer(200, `{"id":"p","validated_at":"2026-11-03 12:00:00"}`))
	if got := must(c.Citizen(t.Context(), "p")); !got.ValidatedAt.Equal(noon) {
		t.Errorf("got %+v", got)
	}

	c = serve(t, answer(200, `{"cases":null,"field_definitions":[{"name":"a","min":0,"max":"9.5","max_length":"20"},{"min":"","max":null}]}`))
	want := []gdiclient.Field{{Name: "a", Min: new(0.0), Max: new(9.5), MaxLength: 20}, {}}
	if diff := cmp.Diff(want, must(c.DocumentFields(t.Context(), 1))); diff != "" {
		t.Error(diff)
	}
	if cases := must(c.Cases(t.Context(), cuil)); len(cases) != 0 {
		t.Errorf("null gave %v", cases)
	}
	if types, err := c.DocumentTypes(t.Context()); err == nil {
		t.Errorf("a reply without the list gave %v", types)
	}
}

func TestLinkLife(t *testing.T) {
	t.Parallel()
	const link = "https://pdf.example/a.pdf?X-Amz-Expires="
	for _, c := range []struct {
		url             string
		expiresIn, want int
	}{{link + "60", 180, 60}, {link + "600", 180, 180}, {link + "300", 0, 300}, {link + "0", 180, 0}, {link + "-1", 180, 180}, {"%", 0, 60}} {
		if got := gdiclient.LinkLife(c.url, c.expiresIn); got != time.Duration(c.want)*time.Second {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
