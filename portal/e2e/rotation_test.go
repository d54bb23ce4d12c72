package e2e

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func glob(t *testing.T, pattern ...string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(pattern...))
	must(t, err)
	return found
}

// treeOf returns the content of every file under dir, by its name there.
func treeOf(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = fmt.Sprintf("%x", sha256.Sum256(content))
		return err
	}))
	return files
}

// onlyPDF returns the path of the one archived copy in a data directory.
func onlyPDF(t *testing.T, dir string) string {
	t.Helper()
	found := glob(t, dir, blobDir, "pdf", "*", "*")
	equal(t, "archived copies", len(found), 1)
	return found[0]
}

// rot changes a file in place, as a failing disk would.
func rot(t *testing.T, path string, at int64) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	_, err = file.WriteAt([]byte("rotten"), at)
	must(t, err)
}

func sameFile(t *testing.T, a, b string) bool {
	t.Helper()
	one, err := os.Stat(a)
	must(t, err)
	other, err := os.Stat(b)
	must(t, err)
	return os.SameFile(one, other)
}

func TestRotationSharesWholeBlobsAndRemovesOnlyWhatItSupersedes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	w.notify(gditest.Notice{})
	root, env := t.TempDir(), w.vars().env()
	dated := func() []string { return glob(t, root, "2???-*Z*") }
	rotate := func() (newest string) {
		t.Helper()
		var out strings.Builder
		must(t, portal.RotateBackups(t.Context(), env, root, 2, &out))
		_, rest, _ := strings.Cut(out.String(), "blobs to ")
		newest, _, _ = strings.Cut(rest, ". Its ledger")
		must(t, portal.Restore(t.Context(), env, newest, portal.RestoreOptions{VerifyOnly: true}, io.Discard))
		return newest
	}
	must(t, portal.Backup(t.Context(), env, filepath.Join(root, "2001-01-01"), io.Discard))
	must(t, os.Rename(rotate(), filepath.Join(root, "kept for the audit")))
	must(t, os.MkdirAll(filepath.Join(root, ".unfinished-backup", "left by a kill"), 0o700))

	first, second := rotate(), rotate()
	equal(t, "an unchanged PDF is shared", sameFile(t, onlyPDF(t, first), onlyPDF(t, second)), true)
	equal(t, "with the portal", sameFile(t, onlyPDF(t, first), onlyPDF(t, w.settings.DataDir)), false)
	rot(t, onlyPDF(t, first), 20)
	third := rotate()
	equal(t, "a damaged PDF is shared", sameFile(t, onlyPDF(t, second), onlyPDF(t, third)), false)
	equal(t, "the backups", dated(), slices.Sorted(slices.Values([]string{second, third})))

	// The portal's own copy rots, and then goes. The good one is handed on.
	rot(t, onlyPDF(t, w.settings.DataDir), 20)
	equal(t, "the good copy is kept", sameFile(t, onlyPDF(t, third), onlyPDF(t, rotate())), true)
	must(t, os.Remove(onlyPDF(t, w.settings.DataDir)))
	var runs sync.WaitGroup
	for range 2 {
		runs.Go(func() {
			if err := portal.RotateBackups(t.Context(), env, root, 2, io.Discard); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	kept := dated()
	equal(t, "backups after two runs at once", len(kept), 2)
	onlyPDF(t, kept[1])

	// With no good copy anywhere, the backup says what it lacks, and still restores.
	var out strings.Builder
	lacking := t.TempDir()
	must(t, portal.Backup(t.Context(), env, lacking, &out))
	must(t, portal.Restore(t.Context(), env, lacking, portal.RestoreOptions{VerifyOnly: true}, &out))
	contains(t, "the output", out.String(), "the portal has no whole copy of 1 blob, pdf/", "Verified")

	// Runs that fail remove nothing, and leave nothing.
	stopped, stop := context.WithCancel(t.Context())
	stop()
	contains(t, "the error", fmt.Sprint(portal.RotateBackups(stopped, env, root, 1, io.Discard)), "canceled")
	contains(t, "the error", fmt.Sprint(portal.RotateBackups(t.Context(), env, root, 0, io.Discard)), "1 or more")
	_, err := w.db.Exec(t.Context(), `UPDATE ledger_head SET seq = seq + 1`)
	must(t, err)
	contains(t, "the error", fmt.Sprint(portal.RotateBackups(t.Context(), env, root, 1, io.Discard)), "none was removed", "ledger is damaged")
	equal(t, "the backups", dated(), kept)

	// The disk is lost, and the timer backs up the empty portal that started in its place.
	empty := w.vars().with(vars{"PORTAL_DATA_DIR": t.TempDir()}).env()
	must(t, portal.Migrate(t.Context(), empty, io.Discard))
	must(t, portal.RotateBackups(t.Context(), empty, root, 1, &out))
	contains(t, "the output", out.String(), "Left "+kept[0]+" alone", "Left "+kept[1]+" alone")
	equal(t, "all that is there", len(glob(t, root, "*")), len([]string{"by hand", "renamed", ".backup.lock", "two", "kept", "the empty one"}))
}

func TestAnOldBackupIsAConcernWithWaysOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.BackupMaxAge = time.Hour })
	type standing struct {
		Concerns []struct{ Code string }
		Backup   struct {
			LastAt   *time.Time `json:"last_at"`
			External bool
		}
	}
	admin := []string{"Authorization", "Bearer " + adminToken}
	// at reads the status as it would be some time from now.
	at := func(later time.Duration) (s standing, old bool) {
		defer w.clock.Store(w.clock.Swap(time.Now().Add(later).UnixMilli()))
		s = decode[standing](w.api("GET", "/admin/status", "", admin...).want(http.StatusOK))
		return s, slices.Contains(s.Concerns, struct{ Code string }{"backup_old"})
	}
	wantOld := func(what string, later time.Duration, want bool) standing {
		t.Helper()
		s, old := at(later)
		equal(t, what, old, want)
		return s
	}
	wantOld("a portal with nothing to lose", 2*time.Hour, false)
	w.notify(gditest.Notice{})
	wantOld("a fresh portal", 50*time.Minute, false)
	equal(t, "its last backup", wantOld("one that never made a backup", 2*time.Hour, true).Backup.LastAt, nil)

	_, err := w.db.Exec(t.Context(), `UPDATE last_backup SET watched_since = $1`, w.now().Add(-24*time.Hour))
	must(t, err)
	must(t, portal.NoteExternalBackup(t.Context(), w.vars().env(), io.Discard))
	equal(t, "external", wantOld("after the operator's word", 0, false).Backup.External, true)
	must(t, portal.Backup(t.Context(), w.vars().env(), t.TempDir(), io.Discard))
	last := wantOld("after a backup", 50*time.Minute, false).Backup
	equal(t, "external", last.External, false)
	contains(t, "the metrics", string(w.request("GET", w.url+"/metrics", "", admin...).Body),
		fmt.Sprint("gdi_portal_last_backup_timestamp_seconds ", float64(last.LastAt.Unix())))
	wantOld("once that is old", 2*time.Hour, true)

	w.shutDown()
	w.settings.BackupMaxAge = 0
	w.startUp()
	wantOld("with the setting off", 2*time.Hour, false)
}
