package gditest_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

const (
	cuil     = "27284561231"
	plainDoc = `{"document_type_acronym":"PROV","reference":"Poda de árbol"}`
	newCase  = `{"case_template_id":"` + gditest.CaseTemplateID + `","reference":"Galpón"}`
	noSuchID = "11111111-2222-4333-8444-555555555555"
)

var epoch = time.Date(2026, 11, 3, 14, 0, 0, 0, time.UTC)

// world is a simulator on a frozen clock, one validated citizen, and a portal
// that keeps the callbacks it gets.
type world struct {
	*gditest.Simulator
	t         *testing.T
	url       string
	portalURL string
	client    *http.Client
	citizen   gditest.Citizen
	elapsed   atomic.Int64
	answer    atomic.Int64 // the portal's status

	mu       sync.Mutex
	received []delivery
}

type delivery struct {
	signature string
	body      []byte
}

func newWorld(t *testing.T, cfg gditest.Config) *world {
	t.Helper()
	t.Parallel()
	w := &world{t: t}
	w.answer.Store(http.StatusNoContent)
	portal := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.mu.Lock()
		defer w.mu.Unlock()
		w.received = append(w.received, delivery{r.Header.Get("X-GDI-Signature"), body})
		rw.Header().Set("Location", "/elsewhere")
		rw.WriteHeader(int(w.answer.Load()))
	}))
	t.Cleanup(portal.Close)
	cfg.Now, cfg.CallbackURL = w.now, portal.URL+"/avisos"
	w.Simulator = gditest.New(cfg)
	server := httptest.NewServer(w.Simulator)
	t.Cleanup(server.Close)
	t.Cleanup(w.Close)
	w.url, w.portalURL = server.URL, portal.URL
	// On a reused connection net/http would repeat a dropped request by itself.
	w.client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	var err error
	w.citizen, err = w.AddCitizen(gditest.Citizen{CountryID: cuil, FullName: "Inés Muñoz"})
	w.ok(err)
	return w
}

func (w *world) now() time.Time       { return epoch.Add(time.Duration(w.elapsed.Load())) }
func (w *world) pass(d time.Duration) { w.elapsed.Add(int64(d)) }

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) flush() bool {
	w.t.Helper()
	worked, err := w.Flush(w.t.Context())
	w.ok(err)
	return worked
}

func (w *world) deliveries() []delivery {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.received)
}

// delivered flushes, and returns one field of each callback received.
func (w *world) delivered(field string) []string {
	w.t.Helper()
	w.flush()
	var values []string
	for _, d := range w.deliveries() {
		values = append(values, response{t: w.t, body: string(d.body)}.text(field))
	}
	return values
}

func (w *world) notify(n gditest.Notice) gditest.Notice {
	w.t.Helper()
	if n.Citizen == (gditest.Citizen{}) {
		n.Citizen = w.citizen
	}
	n, err := w.Notify(n)
	w.ok(err)
	return n
}

type response struct {
	t      *testing.T
	status int
	header http.Header
	body   string
	err    error
}

// send makes a request, with headers given as name, value, name, value.
func (w *world) send(method, url, body string, headers ...string) response {
	req, err := http.NewRequestWithContext(w.t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		return response{t: w.t, err: err}
	}
	for pair := range slices.Chunk(headers, 2) {
		req.Header.Set(pair[0], pair[1])
	}
	resp, err := w.client.Do(req)
	if err != nil {
		return response{t: w.t, err: err}
	}
	defer resp.Body.Close()
	read, err := io.ReadAll(resp.Body)
	return response{w.t, resp.StatusCode, resp.Header, string(read), err}
}

// api calls a route such as "GET /cases" as the world's citizen.
func (w *world) api(route, body string, headers ...string) response {
	method, path, _ := strings.Cut(route, " ")
	headers = append([]string{"X-API-Key", gditest.DefaultAPIKey, "X-Citizen-ID", cuil}, headers...)
	return w.send(method, w.url+"/api/v1/tad"+path, body, headers...)
}

// file sends a plain document and returns its ID.
func (w *world) file(headers ...string) string {
	w.t.Helper()
	return w.api("POST /documents", plainDoc, headers...).want(202).text("document_id")
}

func urlRoute(n gditest.Notice) string {
	return "GET /cases/" + n.Case.ID + "/documents/" + n.Documents[0].ID + "/url"
}

func (w *world) link(n gditest.Notice) string {
	w.t.Helper()
	return w.api(urlRoute(n), "").want(200).text("pdf_url")
}

func (w *world) get(url string, headers ...string) response {
	return w.send(http.MethodGet, url, "", headers...)
}

// want checks the status, and that the body has each fragment.
func (r response) want(status int, fragments ...string) response {
	r.t.Helper()
	if r.err != nil || r.status != status {
		r.t.Fatalf("got %d %.300s (error %v), want %d", r.status, r.body, r.err, status)
	}
	for _, fragment := range fragments {
		if !strings.Contains(r.body, fragment) {
			r.t.Fatalf("body %.600s lacks %s", r.body, fragment)
		}
	}
	return r
}

func (r response) wantBroken() {
	r.t.Helper()
	if r.err == nil {
		r.t.Fatalf("got %d %.300s, want a broken connection", r.status, r.body)
	}
}

// text returns a string at the top level of the JSON body, or "".
func (r response) text(name string) string {
	r.t.Helper()
	var fields map[string]any
	if err := json.Unmarshal([]byte(r.body), &fields); err != nil {
		r.t.Fatalf("body %.300s: %v", r.body, err)
	}
	text, _ := fields[name].(string)
	return text
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// eventually waits for what happens in the background.
func eventually(t *testing.T, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}
