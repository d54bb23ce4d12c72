package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/store"
)

// life is a database that a test takes through runs, backups and crashes.
type life struct {
	t   *testing.T
	dir string
	db  *store.DB
}

// start opens the database as this build serves it or, unmarked, as the first release did.
func (l *life) start(marked bool) {
	l.t.Helper()
	db, err := store.Open(l.t.Context(), store.Config{Dir: l.dir})
	must(l.t, err)
	l.t.Cleanup(func() { must(l.t, db.Close()) })
	l.db = db
	if marked {
		must(l.t, db.MarkLog(l.t.Context()))
	}
	l.exec(`CREATE TABLE IF NOT EXISTS things (id integer PRIMARY KEY, n integer, filler blob)`)
	l.exec(`INSERT OR IGNORE INTO things VALUES (1, 0, NULL)`)
}

func (l *life) exec(query string) {
	l.t.Helper()
	_, err := l.db.Exec(l.t.Context(), query)
	must(l.t, err)
}

// killed returns what a kill would leave now.
func (l *life) killed() string {
	dir := l.t.TempDir()
	copyOver(l.t, l.dir, dir)
	return dir
}

func copyOver(t *testing.T, from, to string) {
	t.Helper()
	entries, err := os.ReadDir(from)
	must(t, err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(from, entry.Name()))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(to, entry.Name()), content, 0o600))
	}
}

func countIn(t *testing.T, dir string) (n int, err error) {
	db, err := store.Open(t.Context(), store.Config{Dir: dir})
	if err != nil {
		return 0, err
	}
	err = db.Get(t.Context(), &n, `SELECT n FROM things WHERE id = 1`)
	return n, errors.Join(err, db.Close())
}

func TestALogIsAppliedOnlyToItsOwnDatabase(t *testing.T) {
	t.Parallel()
	byThisBuild := func(l *life, dir string) { must(l.t, l.db.Backup(l.t.Context(), dir)) }
	byTheRelease := func(l *life, dir string) {
		_, err := l.db.SQL().ExecContext(l.t.Context(), `VACUUM INTO $1`, filepath.Join(dir, store.SQLiteFile))
		must(l.t, err)
		_, err = countIn(l.t, dir)
		must(l.t, err)
	}
	served := func(l *life, dir string) {
		byThisBuild(l, dir)
		other := &life{t: l.t, dir: dir}
		other.start(true)
		must(l.t, other.db.Close())
	}
	const (
		grow    = `INSERT INTO things (filler) VALUES (zeroblob(50000))`
		migrate = `CREATE TABLE a (n); CREATE TABLE b (n); CREATE TABLE c (n)`
		idle    = `SELECT 1`
	)
	for name, c := range map[string]struct {
		markedBefore, markedAfter bool
		backup                    func(l *life, dir string)
		checkpointed, logged      string
	}{
		"a log that grew the file":           {true, true, byThisBuild, idle, grow},
		"a log that changed one page":        {true, true, byThisBuild, idle, idle},
		"a backup that was served":           {true, true, served, idle, idle},
		"a served backup, and a log":         {true, true, served, migrate, grow},
		"the release's backup, upgraded":     {false, true, byTheRelease, migrate, grow},
		"the release's backup and log":       {false, false, byTheRelease, idle, grow},
		"the release's backup and short log": {false, false, byTheRelease, grow, idle},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, backup := &life{t: t, dir: t.TempDir()}, t.TempDir()
			l.start(c.markedBefore)
			c.backup(l, backup)
			if c.markedAfter != c.markedBefore {
				must(t, l.db.Close())
				l.start(c.markedAfter)
			}
			l.exec(c.checkpointed)
			must(t, l.db.Checkpoint(t.Context()))
			l.exec(c.logged)
			l.exec(`UPDATE things SET n = 7`)

			if n, err := countIn(t, l.killed()); err != nil || n != 7 {
				t.Errorf("after a crash: %d, %v; want the last commit", n, err)
			}
			dir := l.killed()
			copyOver(t, backup, dir)
			for range 2 {
				if _, err := countIn(t, dir); !errors.Is(err, store.ErrForeignLog) || !strings.Contains(err.Error(), filepath.Join(dir, "portal.db-wal")) {
					t.Fatalf("with the backup copied over: %v; want a refusal that names the log", err)
				}
			}

			// The way out that the error gives, and then a crash before any run is marked.
			must(t, os.Remove(filepath.Join(dir, store.SQLiteLog)))
			restored := &life{t: t, dir: dir}
			restored.start(false)
			restored.exec(`UPDATE things SET n = n + 1`)
			if n, err := countIn(t, restored.killed()); err != nil || n != 1 {
				t.Errorf("the backup, after its own crash: %d, %v; want 1", n, err)
			}

			// The same backup, copied over once more.
			must(t, restored.db.MarkLog(t.Context()))
			restored.exec(`UPDATE things SET n = n + 1`)
			dir = restored.killed()
			copyOver(t, backup, dir)
			if _, err := countIn(t, dir); !errors.Is(err, store.ErrForeignLog) {
				t.Errorf("with the backup copied over again: %v; want a refusal", err)
			}
		})
	}
}

func TestACrashOpensWhereverItCutsTheLogOrACheckpoint(t *testing.T) {
	t.Parallel()
	l := &life{t: t, dir: t.TempDir()}
	l.start(true)
	must(t, l.db.Checkpoint(t.Context()))
	for i := range 3 {
		l.exec(fmt.Sprintf(`UPDATE things SET n = n + 1; CREATE TABLE t%d AS SELECT zeroblob(5000)`, i))
	}
	log, err := os.Stat(filepath.Join(l.dir, store.SQLiteLog))
	must(t, err)
	for size := int64(5); size < log.Size(); size += 5003 {
		dir := l.killed()
		must(t, os.Truncate(filepath.Join(dir, store.SQLiteLog), size))
		if _, err := countIn(t, dir); err != nil {
			t.Errorf("with %d bytes of log: %v", size, err)
		}
	}

	// A checkpoint writes the first page first, and the file has yet to grow.
	dir := l.killed()
	must(t, l.db.Checkpoint(t.Context()))
	before, err := os.Stat(filepath.Join(dir, store.SQLiteFile))
	must(t, err)
	after, err := os.ReadFile(filepath.Join(l.dir, store.SQLiteFile))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, store.SQLiteFile), after[:before.Size()], 0o600))
	if n, err := countIn(t, dir); err != nil || n != 3 {
		t.Errorf("half-way through a checkpoint: %d, %v; want 3", n, err)
	}
}

func TestOpenReadOnlyReadsACrashsLogAndLeavesIt(t *testing.T) {
	t.Parallel()
	l := &life{t: t, dir: t.TempDir()}
	l.start(true)
	l.exec(`UPDATE things SET n = 7`)
	dir, copied := l.killed(), t.TempDir()
	db, err := store.OpenReadOnly(t.Context(), dir)
	must(t, err)
	must(t, db.Backup(t.Context(), copied))
	if _, err := db.Exec(t.Context(), `DELETE FROM things`); err == nil {
		t.Error("it took a write")
	}
	must(t, db.Close())
	_, err = os.Stat(filepath.Join(dir, store.SQLiteLog))
	must(t, err)
	if n, err := countIn(t, copied); err != nil || n != 7 {
		t.Errorf("its copy has %d, %v; want 7", n, err)
	}
}
