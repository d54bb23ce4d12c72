package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// SQLite applies whatever write-ahead log it finds beside a database, and one
// that was written for another file corrupts it. That is what copying a backup
// over a killed portal's directory leaves. Nothing in a log names its database,
// so [DB.MarkLog] gives each run a number, in the database's header and in the
// name of an empty file. A copy replaces the header, and cannot remove the file.

// SQLiteLog is the name of the write-ahead log of [SQLiteFile].
const SQLiteLog = SQLiteFile + "-wal"

// runPrefix, followed by its number, names the file of the run that writes the log.
const runPrefix = "wal-of-run-"

// ErrForeignLog means that a database was replaced and its write-ahead log was not.
var ErrForeignLog = errors.New("was not written for the " + SQLiteFile + " beside it")

// SQLiteFiles returns the names of the files in dir that make up its database.
func SQLiteFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if suffix, ok := strings.CutPrefix(name, SQLiteFile); ok && slices.Contains([]string{"", "-wal", "-shm", "-journal"}, suffix) || strings.HasPrefix(name, runPrefix) {
			names = append(names, name)
		}
	}
	return names, err
}

// MarkLog ties the write-ahead log to the database as it is now, so that [Open]
// refuses it beside any earlier copy. The process that serves calls it as it
// starts. On PostgreSQL it does nothing.
func (db *DB) MarkLog(ctx context.Context) error {
	if db.postgres {
		return nil
	}
	return db.Exclusively(ctx, func() error {
		if err := forgetRuns(db.dir, 0); err != nil {
			return err
		}
		run := 1 + rand.Int64N(math.MaxInt32)
		if _, err := db.Exec(ctx, fmt.Sprint("PRAGMA user_version = ", run)); err != nil {
			return err
		}
		if err := db.Checkpoint(ctx); err != nil {
			return err
		}
		// A long reader may have kept the number from reaching the file. This run then goes unmarked.
		if header, err := readHeader(ctx, filepath.Join(db.dir, SQLiteFile)); err != nil || header.run != run {
			return err
		}
		return os.WriteFile(filepath.Join(db.dir, fmt.Sprint(runPrefix, run)), nil, 0o600)
	})
}

// markedRuns returns the numbers of the runs that have a file in dir.
func markedRuns(dir string) (runs []int64, err error) {
	names, err := SQLiteFiles(dir)
	for _, name := range names {
		if run, err := strconv.ParseInt(strings.TrimPrefix(name, runPrefix), 10, 64); err == nil {
			runs = append(runs, run)
		}
	}
	return runs, err
}

// forgetRuns durably removes the file of every run but one.
func forgetRuns(dir string, but int64) error {
	runs, err := markedRuns(dir)
	if runs = slices.DeleteFunc(runs, func(run int64) bool { return run == but }); err != nil || len(runs) == 0 {
		return err
	}
	for _, run := range runs {
		if err := os.Remove(filepath.Join(dir, fmt.Sprint(runPrefix, run))); err != nil {
			return err
		}
	}
	parent, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

// admitLog readies the database at path for opening: it refuses a foreign log
// and, where there is no log, forgets the runs of a database that was replaced.
func admitLog(ctx context.Context, path string) error {
	if hasContent(path + "-wal") {
		return checkLog(ctx, path)
	}
	if runs, err := markedRuns(filepath.Dir(path)); err != nil || len(runs) == 0 {
		return err
	}
	header, err := readHeader(ctx, path)
	if err != nil {
		return fmt.Errorf("open %s: %w", path, err)
	}
	return forgetRuns(filepath.Dir(path), header.run)
}

// checkLog fails with [ErrForeignLog] unless the log can be that of the database at path.
func checkLog(ctx context.Context, path string) error {
	// A running portal may start its log anew between two reads. A foreign log stays foreign.
	for range 3 {
		if fits, err := logFits(ctx, path); err != nil {
			return fmt.Errorf("open %s: %w", path, err)
		} else if fits {
			return nil
		}
	}
	return fmt.Errorf("%s-wal %w, and would corrupt it: was a backup copied over this directory? Nothing has been changed. "+
		"Run gdi-portal restore with that backup, or move %s and %s-shm elsewhere", path, ErrForeignLog, SQLiteLog, SQLiteFile)
}

func logFits(ctx context.Context, path string) (bool, error) {
	file, err := readHeader(ctx, path)
	if err != nil {
		return false, err
	}
	log, err := readLog(path + "-wal")
	if err != nil || log.size == 0 {
		return true, err
	}
	runs, err := markedRuns(filepath.Dir(path))
	if err != nil {
		return false, err
	}
	// The other tests need no mark, and so cover the logs of builds that made none.
	if log.header == nil {
		// A change of size would have changed the header.
		return log.size == file.size && !slices.ContainsFunc(runs, func(run int64) bool { return run != file.run }), nil
	}
	replaced := log.header.run != file.run && slices.Contains(runs, log.header.run)
	// No database is ahead of its own log, and a backup counts one change of schema more than its source.
	return file.size > 0 && !replaced && file.schemaChanges <= log.header.schemaChanges, nil
}
