package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/clone"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	asidePrefix = "set-aside-"
	planFile    = "plan.json"
)

// step is how far a restore has got.
type step int

const (
	preparing    step = iota // nothing has been moved
	settingAside             // what the data directory has is still the old data
	installing               // what it has is from the backup
)

// plan is kept in the stage, so that the next run can finish an interrupted one.
type plan struct {
	// ID is that of the row in restores, and Backup the directory being restored.
	ID, Backup string
	// Aside is the name of the directory for what was there, or empty if nothing was.
	Aside string
	Step  step
	// ToSQLite is set unless the run had a DATABASE_URL.
	ToSQLite bool
}

func (r *restorer) stage() string { return filepath.Join(r.storage.DataDir, upkeep.UnfinishedRestore) }

// staged is the data directory as it is going to be.
func (r *restorer) staged() string { return filepath.Join(r.stage(), "data") }

func (r *restorer) aside() string {
	if r.plan.Aside == "" {
		return ""
	}
	return filepath.Join(r.storage.DataDir, r.plan.Aside)
}

func (r *restorer) readPlan() error {
	if err := unlessMissing(readJSON(filepath.Join(r.stage(), planFile), &r.plan)); err != nil {
		return err
	}
	// The database is the last thing to be put in place: with it there, this is a second restore.
	if r.plan.Step == installing && exists(filepath.Join(r.storage.DataDir, store.SQLiteFile)) {
		r.plan.Step, r.plan.Aside = settingAside, ""
	}
	return nil
}

func (r *restorer) advance(to step) error {
	r.plan.Step = to
	draft, final := filepath.Join(r.staged(), planFile), filepath.Join(r.stage(), planFile)
	if err := writeJSON(draft, &r.plan); err != nil {
		return err
	}
	return errors.Join(os.Rename(draft, final), r.owner.take(final), upkeep.SyncDir(r.stage()))
}

// prepare builds the new data in the stage. Whatever needs room or time is done
// here, before anything is moved.
func (r *restorer) prepare(ctx context.Context) error {
	if err := os.RemoveAll(r.staged()); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(r.staged(), blobDir), 0o700); err != nil {
		return err
	}
	if err := errors.Join(r.owner.take(r.stage(), r.staged()), upkeep.SyncDir(r.storage.DataDir)); err != nil {
		return err
	}
	r.plan.ID, r.plan.Backup, r.plan.ToSQLite = store.NewID(time.Now()), r.from.dir, r.target == nil
	if old, err := r.oldEntries(); err != nil {
		return err
	} else if len(old) > 0 && r.plan.Aside == "" && r.plan.Step != installing {
		r.plan.Aside = freeName(r.storage.DataDir, asidePrefix)
	}
	if err := r.from.db.Backup(ctx, r.staged()); err != nil {
		return fmt.Errorf("copy the database: %w", err)
	}
	if err := withMigrated(ctx, r.staged(), func(db *store.DB) error { return r.record(ctx, db) }); err != nil {
		return err
	}
	if r.storage.BlobURL == "" && !r.blobsStay() {
		if err := r.stageBlobs(ctx); err != nil {
			return fmt.Errorf("copy the blobs: %w", err)
		}
	}
	return errors.Join(r.owner.takeAll(r.staged()), syncDirs(r.staged()))
}

// stageBlobs links those that the portal still has whole, so that they take no
// more room. It never links the backup's, which must not share their fate.
func (r *restorer) stageBlobs(ctx context.Context) error {
	for name, want := range r.from.files {
		staged := under(r.staged(), name)
		if linkIfSame(ctx, under(r.storage.DataDir, name), staged, want) {
			continue
		}
		if got, err := copyFile(ctx, under(r.from.dir, name), staged); err != nil {
			return err
		} else if got != want {
			return fmt.Errorf("%s has changed since it was verified", name)
		}
	}
	return nil
}

// blobsStay reports whether the directory of blobs leads to another disk, and so cannot be set aside.
func (r *restorer) blobsStay() bool {
	info, err := os.Stat(r.storage.BlobDir())
	if err != nil || !info.IsDir() {
		return false
	}
	_, notLink := os.Readlink(r.storage.BlobDir())
	return notLink == nil || onAnotherDisk(r.storage.BlobDir(), r.storage.DataDir)
}

// oldEntries returns the names of what the data directory has of a portal's.
// All else in it stays where it is, such as backups and what was set aside before.
func (r *restorer) oldEntries() ([]string, error) {
	names, err := store.SQLiteFiles(r.storage.DataDir)
	names = append(names, blobDir, manifestFile, sumsFile, "MOVED.txt", "MOVING.txt")
	return slices.DeleteFunc(names, func(name string) bool { return !exists(filepath.Join(r.storage.DataDir, name)) }), err
}

// replace swaps the old data for the staged.
func (r *restorer) replace(ctx context.Context) error {
	if r.plan.Step != installing {
		if err := r.advance(settingAside); err != nil {
			return err
		}
		if err := r.setAside(); err != nil {
			return fmt.Errorf("set the old data aside: %w", err)
		}
	}
	if err := r.advance(installing); err != nil {
		return err
	}
	if err := r.installBlobs(ctx); err != nil {
		return fmt.Errorf("put the blobs in place: %w", err)
	}
	if r.target == nil {
		return os.Rename(filepath.Join(r.staged(), store.SQLiteFile), filepath.Join(r.storage.DataDir, store.SQLiteFile))
	}
	fmt.Fprintln(r.out, "Copying it into PostgreSQL.")
	return withMigrated(ctx, r.staged(), func(db *store.DB) error {
		_, err := clone.Copy(ctx, db, r.target, clone.Options{})
		return err
	})
}

func (r *restorer) setAside() error {
	old, err := r.oldEntries()
	if err != nil || r.plan.Aside == "" {
		return err
	}
	if err := errors.Join(os.MkdirAll(r.aside(), 0o700), r.owner.take(r.aside())); err != nil {
		return err
	}
	for _, name := range old {
		if err := r.moveAside(name); err != nil {
			return err
		}
	}
	return errors.Join(upkeep.SyncDir(r.aside()), upkeep.SyncDir(r.storage.DataDir))
}

// moveAside replaces nothing. For blobs that cannot be moved it leaves a link to them.
func (r *restorer) moveAside(name string) error {
	from, to := filepath.Join(r.storage.DataDir, name), filepath.Join(r.aside(), name)
	linkToBlobs := func() error { return os.Symlink(filepath.Join("..", blobDir), to) }
	switch {
	case same(from, to): // an interrupted run has made that link
		return nil
	case exists(to):
		return fmt.Errorf("%s has appeared since an interrupted run set one aside; move it elsewhere", from)
	case name == blobDir && r.blobsStay():
		return linkToBlobs()
	}
	err := os.Rename(from, to)
	if name == blobDir && errors.Is(err, syscall.EBUSY) { // a mount of the same disk
		return linkToBlobs()
	}
	return err
}

// installBlobs moves the staged blobs in or, where the old ones stay, adds the backup's to them.
func (r *restorer) installBlobs(ctx context.Context) error {
	dir := r.storage.BlobDir()
	if r.storage.BlobURL == "" && !exists(dir) {
		return os.Rename(filepath.Join(r.staged(), blobDir), dir)
	}
	blobs, err := blob.Open(ctx, r.storage.BlobURL, dir)
	if err != nil {
		return err
	}
	defer blobs.Close()
	for name := range r.from.files {
		file, err := openFile(ctx, under(r.from.dir, name))
		if err != nil {
			return err
		}
		if err := errors.Join(blobs.Put(ctx, strings.TrimPrefix(name, blobDir+"/"), file, -1), file.Close()); err != nil {
			return err
		}
	}
	return r.owner.takeAll(dir)
}

// finish opens the data directory to other commands again, and says what to do next.
func (r *restorer) finish(ctx context.Context) error {
	data := r.storage.DataDir
	if err := errors.Join(upkeep.SyncDir(data), os.RemoveAll(r.staged())); err != nil {
		return unfinished(err)
	}
	if err := errors.Join(os.RemoveAll(r.stage()), upkeep.SyncDir(data)); err != nil {
		return unfinished(err)
	}
	r.explain(ctx)
	return nil
}
