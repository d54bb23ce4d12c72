package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/clone"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

func (w *world) backedUp() (dir string) {
	w.t.Helper()
	dir = filepath.Join(w.t.TempDir(), "backup")
	must(w.t, portal.Backup(w.t.Context(), w.vars().env(), dir, io.Discard))
	return dir
}

// copyOfDir returns a copy of a directory. That of a running portal is as a crash would leave it.
func (w *world) copyOfDir(dir string) string {
	w.t.Helper()
	copied := w.t.TempDir()
	must(w.t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

// goBack stops a portal that is on SQLite, and puts a backup in an empty database
// of either kind for it. It returns the directory that is left, with its -wal unapplied.
func (w *world) goBack(backup string, to store.Config) (left string) {
	w.t.Helper()
	w.shutDown()
	left = w.copyOfDir(w.settings.DataDir) // w.db keeps the -wal there
	backup = w.copyOfDir(backup)
	to.Now = w.now
	w.settings.DataDir, w.settings.DatabaseURL, w.db = to.Dir, to.URL, dbtest.Open(w.t, to)
	w.ledger = ledger.New(w.db, w.settings.URL+"/api/v1")
	must(w.t, migrations.Up(w.t.Context(), w.db))
	_, err := clone.Copy(w.t.Context(), dbtest.Open(w.t, store.Config{Dir: backup}), w.db, clone.Options{})
	must(w.t, err)
	if blobs := filepath.Join(backup, blobDir); exists(blobs) {
		must(w.t, os.CopyFS(filepath.Join(to.Dir, blobDir), os.DirFS(blobs)))
	}
	return left
}

// tryRecover stops the portal and runs recover, which must leave dir as it was.
func (w *world) tryRecover(dir string) (output string, err error) {
	w.t.Helper()
	w.shutDown()
	before := w.filesOf(dir)
	var out strings.Builder
	err = portal.Recover(w.t.Context(), w.vars().env(), dir, &out)
	equal(w.t, "the files of the directory recovered from", w.filesOf(dir), before)
	equal(w.t, "a working copy is left", exists(filepath.Join(w.settings.DataDir, "recovering")), false)
	return out.String(), err
}

// recoverFrom also checks the ledger, and that recovering again changes nothing:
// from the same directory, and from one that holds the same in other bytes.
func (w *world) recoverFrom(dir string) (output string) {
	w.t.Helper()
	output, err := w.tryRecover(dir)
	if err != nil {
		w.t.Fatalf("recover: %v\n%s", err, output)
	}
	must(w.t, portal.VerifyLedger(w.t.Context(), w.vars().env(), nil, "", io.Discard))
	recovered, rewritten := w.rowsOf(w.db), w.copyOfDir(dir)
	db := dbtest.Open(w.t, store.Config{Dir: rewritten})
	_, err = db.Exec(w.t.Context(), `PRAGMA application_id = 1`)
	must(w.t, err)
	must(w.t, db.Close())
	for _, again := range []string{dir, rewritten} {
		repeated, err := w.tryRecover(again)
		must(w.t, err)
		contains(w.t, "a second run's output", repeated, "Nothing to do")
		equal(w.t, "the rows after a second run", w.rowsOf(w.db), recovered)
	}
	return output
}

func (w *world) filesOf(dir string) map[string][sha256.Size]byte {
	w.t.Helper()
	files := map[string][sha256.Size]byte{}
	must(w.t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = sha256.Sum256(content)
		return err
	}))
	return files
}

// rowsOf returns every row, after its table's name, without what belongs to one database.
func (w *world) rowsOf(db *store.DB) map[string]bool {
	w.t.Helper()
	rows := map[string]bool{}
	for _, entry := range table.Portable() {
		columns, err := db.Columns(w.t.Context(), entry.Name)
		must(w.t, err)
		must(w.t, db.Each(w.t.Context(), func(values store.Row) error {
			parts := []string{entry.Name}
			for i, value := range values {
				if content, ok := value.([]byte); ok {
					value = fmt.Sprintf("%.8x", sha256.Sum256(content))
				}
				if c := columns[i]; !slices.Contains([]string{"job_id", "indexed", "search_words", "indexed_numbers", "stamp_asked_at"}, c) {
					parts = append(parts, fmt.Sprintf("%s=%v", c, value))
				}
			}
			rows[strings.Join(parts, " ")] = true
			return nil
		}, `SELECT * FROM `+entry.Name))
	}
	return rows
}
