package upkeep

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
)

// SyncDir makes a directory's entries last through a power cut.
func SyncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// WalkBlobs visits the key of each blob in dir, which need not exist.
func WalkBlobs(dir string, visit func(key string) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(key string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		// A dot marks what is still being written. The owners are those of the place, not of a copy.
		case key != "." && strings.HasPrefix(entry.Name(), "."), key == town.OwnersDir, key == "lost+found":
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir():
			return nil
		}
		return visit(key)
	})
}
