package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

// RestoreOptions are the flags of a restore.
type RestoreOptions struct {
	// VerifyOnly stops once the backup has been verified. The portal may be serving.
	VerifyOnly bool
	// SkipBadBlobs goes on without the blobs that are missing or damaged.
	SkipBadBlobs bool
}

// restorer is one restore.
type restorer struct {
	storage upkeep.Storage
	from    *source
	out     io.Writer
	// target is the PostgreSQL database to fill, and nil on SQLite.
	target *store.DB
	plan   plan
	// owner is who the files are given to, and nil unless root restores.
	owner *owner
}

// Restore verifies the backup in dir, and then puts it in the place of the
// stopped portal's data, or into its empty PostgreSQL database. What the data
// directory had is set aside inside it. If Restore is interrupted, no command
// accepts that directory until it has been run again.
func Restore(ctx context.Context, s upkeep.Storage, dir string, options RestoreOptions, out io.Writer) (err error) {
	r := &restorer{storage: s, out: out}
	if r.storage.DataDir, err = filepath.Abs(s.DataDir); err != nil {
		return err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if !options.VerifyOnly {
		if err := r.checkPlaces(dir); err != nil {
			return unchanged(err)
		}
	}
	if r.from, err = openSource(ctx, dir); err != nil {
		return unchanged(fmt.Errorf("%s cannot be restored: %w", dir, err))
	}
	defer r.from.db.Close()
	if err := errors.Join(r.checkTown(ctx), r.checkBlobs(ctx, options.SkipBadBlobs)); err != nil {
		return unchanged(err)
	}
	fmt.Fprintln(out, "Verified", r.from)
	if options.VerifyOnly {
		return nil
	}
	return r.run(ctx)
}

func unchanged(err error) error { return fmt.Errorf("%w\nNothing was restored or changed", err) }

// checkPlaces makes the refusals that need no wait for the backup to be read.
func (r *restorer) checkPlaces(backup string) error {
	data := r.storage.DataDir
	switch {
	case within(data, backup):
		return fmt.Errorf("PORTAL_DATA_DIR is %s, which would change the backup itself", data)
	case within(backup, r.storage.BlobDir()), within(backup, r.stage()):
		return fmt.Errorf("%s is among what a restore replaces; move it first", backup)
	case exists(filepath.Join(data, upkeep.UnfinishedBackup)):
		return fmt.Errorf("PORTAL_DATA_DIR %w", upkeep.ErrUnfinishedBackup)
	}
	for _, dir := range []string{data, backup} {
		if !exists(filepath.Join(dir, serveLock)) {
			continue
		}
		unlock, err := upkeep.Storage{DataDir: dir}.Lock()
		if err != nil {
			return fmt.Errorf("%w: stop it first", err)
		}
		if err := unlock(); err != nil {
			return err
		}
	}
	return nil
}

// checkTown refuses a backup of another town than that of the settings or, if
// they name none, than that of the database which it would replace.
func (r *restorer) checkTown(ctx context.Context) error {
	here, whose := town.Acronym(r.storage.Town), "PORTAL_TOWN"
	replaced := recordedOwner(ctx, r.storage.DataDir)
	if here == "" {
		here, whose = replaced.Acronym, "the database in PORTAL_DATA_DIR"
	}
	if r.from.owner.Admit(here) != nil {
		return fmt.Errorf("the backup is of town %s, and %s says %s. To restore it here all the same, give --town %[1]s", r.from.owner.Acronym, whose, here)
	}
	if theirs := r.from.owner; (here == "" || theirs.Acronym == "") && theirs.ID != "" && replaced.ID != "" && theirs.ID != replaced.ID {
		fmt.Fprintln(r.out, "WARNING: it is a backup of another database than the one in PORTAL_DATA_DIR, and nothing shows that both are this town's.")
	}
	return nil
}

// checkURLNotForgotten refuses to put SQLite in the directory of a town that is
// on PostgreSQL, which would go on serving its old database without its newer blobs.
func (r *restorer) checkURLNotForgotten() error {
	data := r.storage.DataDir
	if r.storage.DatabaseURL != "" || r.from.manifest == nil || !r.from.manifest.FromPostgres || r.plan.ToSQLite {
		return nil
	}
	onSQLite := exists(filepath.Join(data, store.SQLiteFile)) && upkeep.CheckNotMoved(data) == nil
	if onSQLite || !exists(filepath.Join(r.storage.BlobDir(), town.OwnersDir)) {
		return nil
	}
	return fmt.Errorf("the backup is of a PostgreSQL database, %s has a portal's blobs but no SQLite in use, and DATABASE_URL is not set. "+
		"Set it to an empty database or, to go over to SQLite, give a new PORTAL_DATA_DIR", data)
}

// recordedOwner returns nobody if dir has no database that can still be read.
func recordedOwner(ctx context.Context, dir string) town.Owner {
	db, err := store.OpenReadOnly(ctx, dir)
	if err != nil {
		return town.Owner{}
	}
	defer db.Close()
	owner, _ := town.Of(ctx, db)
	return owner
}

// checkBlobs refuses to restore a database that names blobs which it would not
// find, unless the portal had lost them before the backup.
func (r *restorer) checkBlobs(ctx context.Context, skipBad bool) (err error) {
	absent := r.from.lacking(r.from.files)
	if r.storage.BlobURL != "" {
		if absent, err = notInBucket(ctx, r.storage.BlobURL, absent); err != nil {
			return err
		}
	}
	bad := slices.Compact(slices.Sorted(slices.Values(append(absent, r.from.damaged...))))
	switch {
	case len(bad) == 0:
		return nil
	case skipBad || !slices.ContainsFunc(bad, func(key string) bool { return !r.from.ownsTo(key) }):
		fmt.Fprintf(r.out, "WARNING: there is no whole copy of %s.\n", listBlobs(bad))
		return nil
	}
	where, advice := "the backup has", "Use another backup"
	if r.storage.BlobURL != "" {
		where, advice = "the backup and the bucket have", "Restore the bucket first"
	} else if r.from.manifest != nil && r.from.manifest.BlobsInBucket {
		advice = "The portal kept them in a bucket: set PORTAL_BLOB_URL"
	}
	return fmt.Errorf("%s no whole copy of %s. %s, or give --skip-bad-blobs to go on without them", where, listBlobs(bad), advice)
}

func notInBucket(ctx context.Context, url string, keys []string) (absent []string, err error) {
	bucket, err := blob.Open(ctx, url, "")
	if err != nil {
		return nil, err
	}
	defer bucket.Close()
	for _, key := range keys {
		object, err := bucket.Get(ctx, key)
		if errors.Is(err, blob.ErrNotFound) {
			absent = append(absent, key)
			continue
		} else if err != nil {
			return nil, err
		}
		if err := object.Close(); err != nil {
			return nil, err
		}
	}
	return absent, nil
}

func (r *restorer) run(ctx context.Context) error {
	unlock, err := r.takeDataDir()
	if err != nil {
		return unchanged(err)
	}
	defer unlock() //nolint:errcheck // the process's end releases it too
	if err := r.readPlan(); err != nil {
		return unchanged(err)
	}
	if err := r.checkURLNotForgotten(); err != nil {
		return unchanged(err)
	}
	if r.storage.DatabaseURL != "" {
		target := r.storage
		target.Town = cmp.Or(target.Town, r.from.owner.Acronym) // an empty database may be another town's
		var holdsData bool
		if r.target, holdsData, err = target.OpenToFill(ctx); err != nil {
			return unchanged(err)
		}
		defer r.target.Close()
		if holdsData {
			if err := r.checkFilledEarlier(ctx); err != nil {
				return unchanged(err)
			}
			return r.finish(ctx)
		}
	}
	if err := r.prepare(ctx); err != nil && r.plan.Step == preparing {
		return unchanged(errors.Join(err, os.RemoveAll(r.stage())))
	} else if err != nil {
		return unfinished(err)
	}
	if err := r.replace(ctx); err != nil {
		return unfinished(err)
	}
	return r.finish(ctx)
}

func unfinished(err error) error {
	return fmt.Errorf("%w\nThe restore has not finished, and the portal will not start until it has. Nothing was deleted. Mend the cause and run it again", err)
}

// takeDataDir makes the data directory if it is missing, and keeps portals out of it.
func (r *restorer) takeDataDir() (unlock func() error, err error) {
	data := r.storage.DataDir
	r.owner = ownerFor(data, r.from.dir)
	// The service's user must be able to pass through any parent that is made here.
	if err = makeDir(filepath.Dir(data), 0o755); err == nil {
		err = makeDir(data, 0o700)
	}
	if err != nil {
		return nil, fmt.Errorf("PORTAL_DATA_DIR: %w. Make it a directory that belongs to the portal's user", err)
	}
	if unlock, err = r.storage.Lock(); err != nil {
		return nil, err
	}
	if err := r.owner.take(data, filepath.Join(data, serveLock), filepath.Join(data, schemaLock)); err != nil {
		return nil, errors.Join(err, unlock())
	}
	return unlock, nil
}

// checkFilledEarlier refuses a PostgreSQL database that holds data, unless it is
// what an interrupted run put there from the same backup.
func (r *restorer) checkFilledEarlier(ctx context.Context) error {
	if r.plan.Backup == r.from.dir {
		var filled bool
		if err := r.target.Get(ctx, &filled, `SELECT EXISTS (SELECT 1 FROM restores WHERE id = $1)`, r.plan.ID); err != nil || filled {
			return err
		}
	}
	return errors.New("the database at DATABASE_URL holds data, and a restore deletes nothing. " +
		"Leave that one as it is, make an empty one with createdb, and point DATABASE_URL at it")
}
