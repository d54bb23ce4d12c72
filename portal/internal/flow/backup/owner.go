package backup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"strconv"

	"github.com/gdi-portal/gdi-portal/store"
)

// owner is the user to whom root gives what it restores. A nil one takes nothing.
type owner struct{ uid, gid int }

// ownerFor returns the portal's user: whoever has the data directory, unless that
// is root, as a new mount point is; or else its database; or else the backup.
// It returns nil unless the process is root's.
func ownerFor(dataDir, backup string) *owner {
	if os.Geteuid() != 0 {
		return nil
	}
	if o := ownerOf(dataDir); o != nil && o.uid != 0 {
		return o
	}
	if o := ownerOf(filepath.Join(dataDir, store.SQLiteFile)); o != nil {
		return o
	}
	return ownerOf(filepath.Join(backup, store.SQLiteFile))
}

// GiveBack gives the portal's user what a command has written in a data directory
// as root, which the portal could not otherwise read. For any other user it does nothing.
func GiveBack(dataDir string) error {
	o := ownerFor(dataDir, dataDir)
	if o == nil || o.uid == 0 {
		return nil
	}
	names, err := store.SQLiteFiles(dataDir)
	for _, name := range append(names, serveLock, schemaLock) {
		err = errors.Join(err, o.take(filepath.Join(dataDir, name)))
	}
	return errors.Join(err, o.takeAll(filepath.Join(dataDir, blobDir)))
}

// take gives o those of the paths that exist.
func (o *owner) take(paths ...string) error {
	if o == nil {
		return nil
	}
	for _, path := range paths {
		if err := unlessMissing(os.Lchown(path, o.uid, o.gid)); err != nil {
			return err
		}
	}
	return nil
}

// takeAll gives o a directory, if it exists, and all that is under it.
func (o *owner) takeAll(dir string) error {
	if o == nil {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return unlessMissing(err)
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return root.Lchown(name, o.uid, o.gid)
	})
}

// String names the user.
func (o *owner) String() string {
	if known, err := user.LookupId(strconv.Itoa(o.uid)); err == nil {
		return known.Username
	}
	return fmt.Sprint("user ", o.uid)
}
