package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// unfinishedBackup holds a backup until it is whole. No command takes a
// directory that has one for a data directory.
const unfinishedBackup = "unfinished-backup"

// CheckDataDir refuses a directory that holds a backup that did not finish.
func CheckDataDir(dir string) error {
	if exists(filepath.Join(dir, unfinishedBackup)) {
		return errors.New("holds a backup that did not finish; use another")
	}
	return nil
}

var errBackupPostgres = errors.New(`backup copies the embedded SQLite database, and DATABASE_URL is set. For PostgreSQL run

  pg_dump --format=custom --file=portal.dump "$DATABASE_URL"

and after it copy the blobs: the directory PORTAL_DATA_DIR/blobs, or the bucket of PORTAL_BLOB_URL`)

// Backup copies the SQLite database and the blobs into dir, which must be new
// or empty, while the portal serves. PORTAL_DATA_DIR can then point at dir.
func (s Storage) Backup(ctx context.Context, dir string, out io.Writer) error {
	if s.DatabaseURL != "" {
		return errBackupPostgres
	}
	db, err := s.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	blobs := s.BlobDir()
	if within(dir, blobs) {
		return fmt.Errorf("%s is among the blobs that it would hold; give another directory", dir)
	}
	stage, err := claimBackupDir(dir)
	if err != nil {
		return err
	}
	head, copied, err := stageBackup(ctx, db, blobs, stage)
	if err != nil {
		return errors.Join(fmt.Errorf("no backup was made: %w", err), os.RemoveAll(stage))
	}
	if err := publishBackup(stage, dir); err != nil {
		return fmt.Errorf("the backup in %s is not whole: %w", dir, err)
	}
	fmt.Fprintf(out, "Backed up the database and %d blobs to %s. Its ledger's head is %s\n", copied, dir, head)
	if s.SealKey == "" {
		fmt.Fprintln(out, "It holds the key that signs seals and receipts: guard it as a secret.")
	} else {
		fmt.Fprintln(out, "The files of PORTAL_SEAL_KEY and PORTAL_SEAL_CERT are not in it.")
	}
	if s.BlobURL != "" {
		fmt.Fprintln(out, "The blobs at PORTAL_BLOB_URL are not in it: copy that bucket now.")
	}
	return nil
}

// claimBackupDir returns a new directory inside dir to build the backup in. It
// is not beside dir, because dir may be where another disk is mounted.
func claimBackupDir(dir string) (stage string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	} else if len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; a backup takes a new directory", dir)
	}
	stage = filepath.Join(dir, unfinishedBackup)
	return stage, os.Mkdir(stage, 0o700)
}

// stageBackup copies the database first. A blob is stored before the row that
// names it, so the copy of the blobs then lacks none.
func stageBackup(ctx context.Context, db *store.DB, blobs, stage string) (head ledger.Head, copied int, err error) {
	if err := db.Backup(ctx, stage); err != nil {
		return head, 0, fmt.Errorf("copy the database: %w", err)
	}
	if copied, err = copyBlobs(ctx, blobs, filepath.Join(stage, blobDir)); err != nil {
		return head, 0, fmt.Errorf("copy the blobs: %w", err)
	}
	backup, err := store.Open(ctx, store.Config{Dir: stage})
	if err != nil {
		return head, 0, err
	}
	head, err = ledger.New(backup, "").Head(ctx)
	return head, copied, errors.Join(err, backup.Close())
}

func copyBlobs(ctx context.Context, from, to string) (copied int, err error) {
	target, err := blob.Open(ctx, "", to)
	if err != nil {
		return 0, err
	}
	defer target.Close()
	source := os.DirFS(from)
	err = fs.WalkDir(source, ".", func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains("/"+key, "/.") { // a dot marks what is still being written
			var file fs.File
			if file, err = source.Open(key); err == nil {
				defer file.Close()
				copied++
				return target.Put(ctx, key, file, -1)
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // retention erased it just now
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
	return copied, err
}

func publishBackup(stage, dir string) error {
	for _, name := range []string{blobDir, store.SQLiteFile} {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(stage); err != nil {
		return err
	}
	parent, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

// within reports whether path, which need not exist, is dir or under it.
func within(path, dir string) bool {
	want, err := os.Stat(dir)
	if err != nil {
		return false
	}
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
