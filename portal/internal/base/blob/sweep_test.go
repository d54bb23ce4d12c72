package blob_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
)

func TestWalkVisitsOnlyTheOldFilesOfOneDirectory(t *testing.T) {
	onBoth(t, func(t *testing.T, s *blob.Store) {
		walk := func(dir string, before time.Duration) (keys []string) {
			t.Helper()
			err := s.Walk(t.Context(), dir, time.Now().Add(before), func(key string) error {
				keys = append(keys, key)
				return s.Delete(t.Context(), key)
			})
			if err != nil {
				t.Fatal(err)
			}
			return keys
		}
		for _, key := range []string{"filings/ab/1", "filings/cd/2", "filings-old/3", key} {
			if err := s.Put(t.Context(), key, strings.NewReader("x"), 1); err != nil {
				t.Fatal(err)
			}
		}
		got := [][]string{walk("absent", time.Hour), walk("filings", -time.Hour), walk("filings", time.Hour), walk("filings", time.Hour)}
		if diff := cmp.Diff([][]string{nil, nil, {"filings/ab/1", "filings/cd/2"}, nil}, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestS3AbortsItsOwnOldUploads(t *testing.T) {
	t.Parallel()
	f := newS3(t)
	s := f.open(t)
	options, err := url.ParseQuery(strings.TrimPrefix(f.options, "?"))
	if err != nil {
		t.Fatal(err)
	}
	core, err := minio.NewCore(strings.TrimPrefix(options.Get("endpoint"), "http://"),
		&minio.Options{Region: options.Get("region"), Creds: credentials.NewStaticV4("id", "secret", "")})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"muni/filings/ab/1", "other/2"} {
		if _, err := core.NewMultipartUpload(t.Context(), "files", name, minio.PutObjectOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		before time.Duration
		left   int
	}{{-time.Hour, 2}, {time.Hour, 1}} {
		if err := s.RemoveUnfinished(t.Context(), time.Now().Add(step.before)); err != nil {
			t.Fatal(err)
		}
		if page, err := core.ListMultipartUploads(t.Context(), "files", "", "", "", "", 10); err != nil || len(page.Uploads) != step.left {
			t.Errorf("before %v: %d uploads are left, %v", step.before, len(page.Uploads), err)
		}
	}
}
