package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

// source is a backup that has been read whole, and whose database is sound.
type source struct {
	dir string
	db  *store.DB
	contents
	// manifest is nil for a backup of the first release, and for any other data directory.
	manifest *manifest
	// files has the blobs that are fit to restore.
	files sums
	// damaged has the keys of the others, but for those that the manifest owns to.
	damaged []string
}

// openSource verifies the backup in dir, and changes nothing in it. The caller must close its db.
func openSource(ctx context.Context, dir string) (*source, error) {
	if err := checkIsBackup(dir); err != nil {
		return nil, err
	}
	s := &source{dir: dir, files: sums{}}
	listed, err := s.checkManifest(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w. Use another backup or, if this one was changed on purpose, move its %s away", err, manifestFile)
	}
	if s.db, err = store.OpenReadOnly(ctx, dir); err != nil {
		return nil, err
	}
	if err = upkeep.VerifyCopy(ctx, s.db); err == nil {
		s.contents, err = readContents(ctx, s.db)
	}
	if err == nil && s.manifest != nil && (s.manifest.Head != s.head || s.manifest.Town != s.owner.Acronym) {
		err = fmt.Errorf("%s gives another town or ledger than its database has", manifestFile)
	}
	if err == nil {
		err = s.checkBlobs(ctx, listed)
	}
	if err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func checkIsBackup(dir string) error {
	if exists(filepath.Join(dir, upkeep.UnfinishedRestore)) || exists(filepath.Join(dir, upkeep.UnfinishedBackup)) ||
		strings.HasSuffix(dir, upkeep.UnfinishedBackup) {
		return errors.New("it did not finish")
	}
	if info, err := os.Stat(dir); err != nil {
		return err
	} else if !info.IsDir() {
		return fmt.Errorf("it is a file, and a backup is a directory with %s in it", store.SQLiteFile)
	}
	if _, err := os.Stat(filepath.Join(dir, store.SQLiteFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if made, _ := listRotation(dir); len(made) > 0 {
		return fmt.Errorf("it holds several backups, so name one. The newest is %s", filepath.Join(dir, made[0].Name))
	}
	return fmt.Errorf("it has no %s", store.SQLiteFile)
}

// checkManifest tests the database's file against the manifest, if there is one,
// and returns the blobs that it lists. A portal that has served from a backup has outdated it.
func (s *source) checkManifest(ctx context.Context) (sums, error) {
	if !exists(filepath.Join(s.dir, manifestFile)) || exists(filepath.Join(s.dir, serveLock)) {
		return nil, nil
	}
	m, err := readManifest(s.dir)
	if err != nil {
		return nil, err
	}
	listed, err := m.readSums(s.dir)
	if err != nil {
		return nil, err
	}
	if got, err := hashFile(ctx, filepath.Join(s.dir, store.SQLiteFile)); err != nil {
		return nil, err
	} else if got != listed[store.SQLiteFile] {
		return nil, fmt.Errorf("%s is damaged, or has changed since the backup: its hash is not the one in %s", store.SQLiteFile, sumsFile)
	}
	if log, err := os.Stat(filepath.Join(s.dir, store.SQLiteLog)); err == nil && log.Size() > 0 {
		return nil, fmt.Errorf("%s has been added since the backup", store.SQLiteLog)
	}
	s.manifest = &m
	delete(listed, store.SQLiteFile)
	return listed, nil
}

// checkBlobs reads every blob, and compares it with the manifest and with the row that names it.
func (s *source) checkBlobs(ctx context.Context, listed sums) error {
	damaged := map[string]bool{}
	err := upkeep.WalkBlobs(filepath.Join(s.dir, blobDir), func(key string) error {
		name := blobName(key)
		got, err := hashFile(ctx, under(s.dir, name))
		if errors.Is(err, fs.ErrPermission) {
			return err
		}
		if want, isListed := listed[name]; err != nil || isListed && got != want {
			damaged[key] = true
		} else {
			s.files[name] = got
		}
		return ctx.Err()
	})
	for name := range listed {
		if _, found := s.files[name]; !found {
			damaged[strings.TrimPrefix(name, blobDir+"/")] = true
		}
	}
	for _, key := range s.lacking(s.files) {
		if _, found := s.files[blobName(key)]; found {
			damaged[key] = true
			delete(s.files, blobName(key))
		}
	}
	for key := range damaged {
		if !s.ownsTo(key) {
			s.damaged = append(s.damaged, key)
		}
	}
	slices.Sort(s.damaged)
	return err
}

// ownsTo reports whether the backup says that the portal had no whole copy of a blob.
func (s *source) ownsTo(key string) bool {
	if s.manifest == nil {
		return false
	}
	_, found := slices.BinarySearch(s.manifest.BadBlobs, key)
	return found
}

// String says what the backup holds.
func (s *source) String() string {
	whose, when := "no recorded town", "It has no manifest to give its time"
	if s.owner.Acronym != "" {
		whose = "town " + s.owner.Acronym
	}
	if s.manifest != nil {
		when = "It was made at " + s.manifest.MadeAt.Format(timeInText)
	}
	return fmt.Sprintf("%s: %s, schema %d, %d blobs. %s. Its ledger's head is %s", s.dir, whose, s.schema, len(s.files), when, s.head)
}
