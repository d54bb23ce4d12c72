package blob_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestDiskKeepsOnlyPrivateWholeFiles(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "blobs")
	s := open(t, "", dir)
	put(t, s, []byte("kept"))
	if s.Put(t.Context(), "pdf/cd/failed", iotest.ErrReader(io.ErrClosedPipe), -1) == nil {
		t.Error("a failed reader was stored")
	}
	for name, age := range map[string]time.Duration{".tmp/crashed": 25 * time.Hour, ".tmp/writing": 23 * time.Hour, key: 1000 * time.Hour} {
		name = filepath.Join(dir, name)
		if err := os.WriteFile(name, []byte("kept"), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(name, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	wantContent(t, open(t, " ", dir), []byte("kept"))

	got := map[string]fs.FileMode{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			got[name] = info.Mode().Perm()
		}
		return err
	})
	want := map[string]fs.FileMode{".": 0o700, ".tmp": 0o700, ".tmp/writing": 0o600, "pdf": 0o700, "pdf/ab": 0o700, key: 0o600}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}
