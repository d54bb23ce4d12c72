package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

// Names in a data directory.
const (
	blobDir    = "blobs"
	serveLock  = "serve.lock"
	schemaLock = "schema.lock"
)

// timeInName dates a directory, in UTC, so that names sort by age.
const timeInName = "2006-01-02T150405Z"

const timeInText = "2006-01-02 15:04:05 MST"

// writeFile makes a new file with what fill writes, durably, and returns its hash.
func writeFile(path string, fill func(io.Writer) error) (digest, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return unknown, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return unknown, err
	}
	sum := sha256.New()
	if err = fill(io.MultiWriter(file, sum)); err == nil {
		err = file.Sync()
	}
	return digest(sum.Sum(nil)), errors.Join(err, file.Close())
}

// openFile is how each file is read, so that long work stops between files when ctx ends.
func openFile(ctx context.Context, path string) (*os.File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return os.Open(path)
}

func copyFile(ctx context.Context, from, to string) (digest, error) {
	source, err := openFile(ctx, from)
	if err != nil {
		return unknown, err
	}
	defer source.Close()
	return writeFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

func hashFile(ctx context.Context, path string) (digest, error) {
	file, err := openFile(ctx, path)
	if err != nil {
		return unknown, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return digest(sum.Sum(nil)), err
}

// linkIfSame makes to a hard link of from, if that is a plain file with the
// wanted hash and the disk allows it. Blobs are never changed in place, so sharing one is safe.
func linkIfSame(ctx context.Context, from, to string, want digest) bool {
	if info, err := os.Lstat(from); err != nil || !info.Mode().IsRegular() {
		return false
	}
	got, err := hashFile(ctx, from)
	return err == nil && got == want && os.MkdirAll(filepath.Dir(to), 0o700) == nil && os.Link(from, to) == nil
}

// makeDir is [os.MkdirAll], and makes each new name last through a power cut.
func makeDir(dir string, perm fs.FileMode) error {
	existing := filepath.Clean(dir)
	for !exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	err := os.MkdirAll(dir, perm)
	for made := filepath.Clean(dir); err == nil && made != existing; made = filepath.Dir(made) {
		err = upkeep.SyncDir(filepath.Dir(made))
	}
	return err
}

// syncDirs makes every name under root last through a power cut.
func syncDirs(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		return upkeep.SyncDir(path)
	})
}

// under returns the path of a name that has slashes.
func under(dir, name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }

// within reports whether path, which need not exist, is dir or under it.
func within(path, dir string) bool {
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		if same(path, dir) {
			return true
		}
	}
	return false
}

func same(a, b string) bool {
	one, errOne := os.Stat(a)
	other, errOther := os.Stat(b)
	return errOne == nil && errOther == nil && os.SameFile(one, other)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
