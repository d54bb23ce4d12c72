package release

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

// The first release's backups are bare data directories, at its schema.
func TestABackupOfTheFirstReleaseIsRestored(t *testing.T) {
	t.Parallel()
	fixture, err := fs.Sub(databases, path.Join("testdata", First, "sqlite"))
	must(t, err)
	script, err := fs.ReadFile(fixture, "dump.sql")
	must(t, err)
	blobs, err := fs.Sub(fixture, "blobs")
	must(t, err)
	old := t.TempDir()
	load(t, store.Config{Dir: old}, string(script))
	must(t, os.CopyFS(filepath.Join(old, "blobs"), blobs))
	in := func(dir string) portal.Env {
		return func(name string) string { return map[string]string{"PORTAL_DATA_DIR": dir}[name] }
	}
	head := func(dir string) string {
		var out strings.Builder
		must(t, portal.VerifyLedger(t.Context(), in(dir), nil, "", &out))
		return out.String()
	}

	// So is the one that this build makes before the upgrade.
	beforeUpgrade := t.TempDir()
	must(t, portal.Backup(t.Context(), in(old), beforeUpgrade, io.Discard))
	for _, backup := range []string{old, beforeUpgrade} {
		var out strings.Builder
		data := t.TempDir()
		must(t, portal.Restore(t.Context(), in(data), backup, portal.RestoreOptions{}, &out))
		if !strings.Contains(out.String(), "schema 11") || strings.Contains(out.String(), "WARNING") || head(data) != head(old) {
			t.Errorf("the head is %s, want %s, after:\n%s", head(data), head(old), &out)
		}
	}
}
