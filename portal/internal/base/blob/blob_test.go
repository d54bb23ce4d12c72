package blob_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
)

const (
	key  = "pdf/ab/0c7e2f4a-8d19-4b63-a5f0-3e6d7c8b9a01"
	part = 5 << 20
)

func content(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func open(t testing.TB, rawURL, dir string) *blob.Store {
	t.Helper()
	s, err := blob.Open(t.Context(), rawURL, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// fakeS3 has one bucket, "files".
type fakeS3 struct {
	options  string // the query that reaches it
	backend  *s3mem.Backend
	requests atomic.Int64
	// intercept, if set, answers in the fake's place.
	intercept atomic.Pointer[http.HandlerFunc]
}

func newS3(t *testing.T) *fakeS3 {
	t.Helper()
	f := &fakeS3{backend: s3mem.New()}
	if err := f.backend.CreateBucket("files"); err != nil {
		t.Fatal(err)
	}
	handler := gofakes3.New(f.backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.requests.Add(1)
		if intercept := f.intercept.Load(); intercept != nil {
			(*intercept)(w, r)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	f.options = "?region=us-east-1&endpoint=" + server.URL
	return f
}

func (f *fakeS3) open(t *testing.T) *blob.Store {
	t.Helper()
	return open(t, "s3://id:secret@files/muni/"+f.options, "")
}

func onBoth(t *testing.T, test func(*testing.T, *blob.Store)) {
	t.Run("disk", func(t *testing.T) { t.Parallel(); test(t, open(t, "", t.TempDir())) })
	t.Run("s3", func(t *testing.T) { t.Parallel(); test(t, newS3(t).open(t)) })
}

func put(t *testing.T, s *blob.Store, data []byte) {
	t.Helper()
	if err := s.Put(t.Context(), key, bytes.NewReader(data), int64(len(data))); err != nil {
		t.Fatal(err)
	}
}

func get(t *testing.T, s *blob.Store) blob.Object {
	t.Helper()
	object, err := s.Get(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { object.Close() })
	return object
}

func wantContent(t *testing.T, s *blob.Store, want []byte) {
	t.Helper()
	object := get(t, s)
	got, err := io.ReadAll(object)
	if err != nil || !bytes.Equal(got, want) || object.Size() != int64(len(want)) {
		t.Fatalf("read %d bytes of %d, %v; want the %d that were stored", len(got), object.Size(), err, len(want))
	}
}

func wantMissing(t *testing.T, s *blob.Store, key string) {
	t.Helper()
	if _, err := s.Get(t.Context(), key); !errors.Is(err, blob.ErrNotFound) {
		t.Fatalf("Get(%s) = %v, want ErrNotFound", key, err)
	}
}

func TestPutGetDelete(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *blob.Store) {
		wantMissing(t, s, key)
		for _, c := range []struct {
			length int
			size   int64
		}{{0, 0}, {1, 1}, {0, -1}, {1000, -1}, {part, part}, {part + 1, -1}} {
			data := content(c.length)
			if err := s.Put(t.Context(), key, iotest.DataErrReader(bytes.NewReader(data)), c.size); err != nil {
				t.Fatalf("%+v: %v", c, err)
			}
			wantContent(t, s, data)
		}
		wantMissing(t, s, "pdf/ab")
		for range 2 {
			if err := s.Delete(t.Context(), key); err != nil {
				t.Fatal(err)
			}
			wantMissing(t, s, key)
		}
	})
}

func TestFailedPutChangesNothing(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *blob.Store) {
		for _, length := range []int{0, 100, part, part + 100} {
			data := content(length)
			for size, cause := range map[int64]error{int64(length): errors.New("wrong hash"), -1: io.ErrUnexpectedEOF} {
				r := io.MultiReader(bytes.NewReader(data), iotest.ErrReader(cause))
				if size >= 0 {
					r = iotest.DataErrReader(r)
				}
				if err := s.Put(t.Context(), key, r, size); !errors.Is(err, cause) {
					t.Errorf("%d bytes as %d: got %v, want %v", length, size, err, cause)
				}
				wantMissing(t, s, key)
			}
		}

		put(t, s, []byte("kept"))
		for _, size := range []int64{0, 4, 6} {
			if s.Put(t.Context(), key, strings.NewReader("12345"), size) == nil {
				t.Errorf("took 5 bytes as %d", size)
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := s.Put(ctx, key, strings.NewReader("12345"), 5); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
		wantContent(t, s, []byte("kept"))
	})
}

func TestObjectReadsAnywhere(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *blob.Store) {
		data := content(50)
		put(t, s, data)
		object := get(t, s)
		if err := iotest.TestReader(object, data); err != nil {
			t.Error(err)
		}
		var readers sync.WaitGroup
		for offset := range 4 {
			readers.Go(func() {
				got, err := io.ReadAll(iotest.HalfReader(io.NewSectionReader(object, int64(offset), 20)))
				if err != nil || !bytes.Equal(got, data[offset:offset+20]) {
					t.Errorf("at %d: got %x, %v", offset, got, err)
				}
			})
		}
		readers.Wait()
		if err := object.Close(); err != nil {
			t.Error(err)
		}
		if _, err := object.ReadAt(make([]byte, 1), 0); err == nil {
			t.Error("read a closed object")
		}
	})
}

func TestBadKeysAreRefused(t *testing.T) {
	t.Parallel()
	onBoth(t, func(t *testing.T, s *blob.Store) {
		for _, key := range []string{"", ".", "../a", "a/../b", "/a", "a/", "a//b", ".tmp/a", `a\b`, "a\n", "a?b"} {
			_, getErr := s.Get(t.Context(), key)
			for _, err := range []error{getErr, s.Put(t.Context(), key, strings.NewReader("x"), 1), s.Delete(t.Context(), key)} {
				if err == nil || !strings.Contains(err.Error(), "valid key") {
					t.Errorf("%q: got %v", key, err)
				}
			}
		}
	})
}
