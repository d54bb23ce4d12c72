package blob

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"
)

const (
	// tempDir holds files being written. No key can name it.
	tempDir = ".tmp"
	// abandonedAfter is long enough that no other process is still writing the file.
	abandonedAfter = 24 * time.Hour
)

type disk struct {
	root *os.Root
}

func openDisk(ctx context.Context, dir string) (*disk, error) {
	if dir == "" {
		return nil, errors.New("neither a URL nor a directory was given")
	}
	if err := os.MkdirAll(filepath.Join(dir, tempDir), 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	d := &disk{root: root}
	if err := d.removeUnfinished(ctx, time.Now().Add(-abandonedAfter)); err != nil {
		return nil, errors.Join(err, root.Close())
	}
	return d, nil
}

func (d *disk) removeUnfinished(ctx context.Context, before time.Time) error {
	return d.walk(ctx, tempDir, before, d.root.Remove)
}

func (d *disk) walk(ctx context.Context, dir string, before time.Time, visit func(key string) error) error {
	return fs.WalkDir(d.root.FS(), dir, func(key string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil && info.ModTime().Before(before) {
				err = visit(key)
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // never made, or removed just now
			return nil
		}
		return errors.Join(err, ctx.Err())
	})
}

func (d *disk) put(_ context.Context, key string, r io.Reader) error {
	temp := path.Join(tempDir, rand.Text())
	f, err := d.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer d.root.Remove(temp) //nolint:errcheck // gone once renamed, and removeUnfinished takes what is left
	if _, err = io.Copy(f, r); err == nil {
		err = f.Sync()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	if err := d.root.MkdirAll(path.Dir(key), 0o700); err != nil {
		return err
	}
	if err := d.root.Rename(temp, key); err != nil {
		return err
	}
	// Any directory on the way may be new, made by this call or by one that has
	// not synced it yet. Syncing one that has not changed costs little.
	for dir := key; dir != "."; {
		dir = path.Dir(dir)
		if err := d.sync(dir); err != nil {
			return err
		}
	}
	return nil
}

func (d *disk) sync(dir string) error {
	f, err := d.root.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

func (d *disk) get(_ context.Context, key string) (Object, error) {
	f, err := d.root.Open(key)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	info, err := f.Stat()
	if err == nil && info.IsDir() {
		err = ErrNotFound
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return file{File: f, size: info.Size()}, nil
}

func (d *disk) delete(_ context.Context, key string) error {
	if err := d.root.Remove(key); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d *disk) close() error { return d.root.Close() }

type file struct {
	*os.File
	size int64
}

func (f file) Size() int64 { return f.size }
