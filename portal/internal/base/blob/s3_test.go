package blob_test

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestCheckURL(t *testing.T) {
	t.Parallel()
	for rawURL, want := range map[string]string{
		"":                "",
		"  S3://files/  ": "",
		"s3://id:CANARY%2F+x@files/a/b?endpoint=http://127.0.0.1:9000/&region=auto": "",
		"s3://id:CANARY/x@files":                    "percent-encoded",
		"s3://canary:123/CANARY@files":              "percent-encoded",
		"s3://id:CANARY%@files":                     "percent-encoded",
		"s3://id:12#CANARY@files":                   "percent-encoded",
		"https://id:CANARY@files":                   "s3://",
		"/var/lib/blobs":                            "s3://",
		"s3://":                                     "bucket",
		"s3://id:CANARY@127.0.0.1:9000/files":       "endpoint",
		"s3://CANARY@files":                         "both key and secret",
		"s3://files?secret=CANARY":                  "only options",
		"s3://files?endpoint=storage.example:9000":  "endpoint must",
		"s3://files?endpoint=https://s.example/a/b": "endpoint must",
	} {
		err := blob.CheckURL(rawURL)
		if (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "CANARY")) {
			t.Errorf("CheckURL(%q) = %v, want %q", rawURL, err, want)
		}
	}
}

func TestS3OpenNamesAMissingBucket(t *testing.T) {
	t.Parallel()
	_, err := blob.Open(t.Context(), "s3://id:CANARY@absent"+newS3(t).options, "")
	if err == nil || !strings.Contains(err.Error(), "bucket absent") || strings.Contains(err.Error(), "CANARY") {
		t.Errorf("got %v", err)
	}
}

func TestS3TakesCredentialsFromTheEnvironment(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "from-environment")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	f := newS3(t)
	f.intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Authorization"), "Credential=from-environment/") {
			w.WriteHeader(http.StatusForbidden)
		}
	})))
	open(t, "s3://files"+f.options, "")
	if _, err := blob.Open(t.Context(), "s3://other:secret@files"+f.options, ""); err == nil {
		t.Error("the URL's key did not come first")
	}
}

func TestS3WritesAndReadsThroughInOneRequestEach(t *testing.T) {
	t.Parallel()
	f := newS3(t)
	s := f.open(t)
	f.requests.Store(0)
	put(t, s, content(1<<20))
	object := get(t, s)
	if n, err := io.Copy(io.Discard, io.NewSectionReader(object, 0, object.Size())); n != 1<<20 || err != nil {
		t.Fatalf("read %d bytes, %v", n, err)
	}
	if n := f.requests.Load(); n != 2 {
		t.Errorf("made %d requests", n)
	}
	if _, err := f.backend.HeadObject("files", "muni/"+key); err != nil {
		t.Errorf("not under the prefix: %v", err)
	}
}

func TestS3NeverMixesTwoVersions(t *testing.T) {
	t.Parallel()
	s := newS3(t).open(t)
	put(t, s, []byte("first"))
	object := get(t, s)
	put(t, s, []byte("other"))
	if n, err := object.ReadAt(make([]byte, 2), 2); err == nil {
		t.Errorf("read %d bytes of the new version", n)
	}
}

func TestS3FaultsAreNotAbsenceOrTheEnd(t *testing.T) {
	t.Parallel()
	f := newS3(t)
	s := f.open(t)
	f.intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Last-Modified", "Tue, 03 Nov 2026 14:00:00 GMT")
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "cut")
	})))
	if got, err := io.ReadAll(get(t, s)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a cut reply gave %q, %v", got, err)
	}

	f.intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })))
	if _, err := s.Get(t.Context(), key); err == nil || errors.Is(err, blob.ErrNotFound) || store.Unavailable(err) {
		t.Errorf("a 403 gave %v", err)
	}

	f.intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInsufficientStorage) })))
	if err := s.Put(t.Context(), key, strings.NewReader("x"), 1); !store.Unavailable(err) {
		t.Errorf("a full bucket gave %v", err)
	}
}
