// Package backup makes, rotates, verifies and restores backups.
//
// A backup is a data directory, whichever database it came from: a SQLite file
// and the blobs, with a manifest that says what they are.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/clone"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

// maxSnapshots bounds how often the database is copied again because the portal
// removed a blob that the last copy names.
const maxSnapshots = 3

// Make backs the portal up into dir, which must be new or empty, while it
// serves. PORTAL_DATA_DIR can then point at dir. A portal whose data does not
// verify is copied as it is, with a warning, and that counts as no good backup.
func Make(ctx context.Context, s upkeep.Storage, dir string, out io.Writer) error {
	m, err := newMaker(ctx, s, dir, out)
	if err != nil {
		return err
	}
	defer m.live.Close()
	if m.stage, err = claim(dir); err != nil {
		return err
	}
	if err := m.build(ctx); err != nil {
		return errors.Join(fmt.Errorf("no backup was made: %w", err), os.RemoveAll(m.stage))
	}
	if err := m.publishInto(dir); err != nil {
		return fmt.Errorf("the backup in %s is not whole: %w", dir, err)
	}
	m.describe(dir)
	if m.unsound != nil {
		fmt.Fprintf(out, "WARNING: it is a true copy but no good backup, because %v.\n", m.unsound)
		return nil
	}
	m.record(ctx)
	return nil
}

// maker is one backup being made.
type maker struct {
	storage upkeep.Storage
	live    *store.DB
	out     io.Writer
	// stage is where it is built, and name what a rotation will call it.
	stage, name string
	// earlier are the backups whose blobs may be linked, newest first.
	earlier []string

	manifest manifest
	contents contents
	files    sums
	linked   int
	// unsound is why the copy, which is faithful, would not restore the town.
	unsound error
}

func newMaker(ctx context.Context, s upkeep.Storage, dir string, out io.Writer) (*maker, error) {
	if within(dir, s.BlobDir()) {
		return nil, fmt.Errorf("%s is among the blobs that it would hold; give another directory", dir)
	}
	live, err := s.OpenExisting(ctx)
	return &maker{storage: s, live: live, out: out, files: sums{}}, err
}

// claim returns a new directory inside dir to build the backup in. It is not
// beside dir, because dir may be where another disk is mounted.
func claim(dir string) (stage string, err error) {
	if err := makeDir(dir, 0o700); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	} else if len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty; a backup takes a new directory, unless it is given --keep", dir)
	}
	stage = filepath.Join(dir, upkeep.UnfinishedBackup)
	return stage, os.Mkdir(stage, 0o700)
}

// build copies the database first. A blob is stored before the row that names
// it, so the copy of the blobs then lacks only what was removed meanwhile.
func (m *maker) build(ctx context.Context) (err error) {
	for snapshots, stale := 0, true; stale && snapshots < maxSnapshots; snapshots++ {
		m.manifest = manifest{
			Format: manifestFormat, Name: m.name, MadeAt: time.Now().UTC().Truncate(time.Microsecond),
			FromPostgres: m.storage.DatabaseURL != "", BlobsInBucket: m.storage.BlobURL != "",
		}
		if err := m.copyDatabase(ctx); err != nil {
			return fmt.Errorf("copy the database: %w", err)
		}
		if stale, err = m.copyBlobs(ctx); err != nil {
			return fmt.Errorf("copy the blobs: %w", err)
		}
	}
	if err := m.verify(ctx); err != nil {
		return err
	}
	if m.files[store.SQLiteFile], err = hashFile(ctx, filepath.Join(m.stage, store.SQLiteFile)); err != nil {
		return err
	}
	m.manifest.Town, m.manifest.DatabaseID = m.contents.owner.Acronym, m.contents.owner.ID
	m.manifest.Schema, m.manifest.Head = m.contents.schema, m.contents.head
	if err := m.manifest.write(m.stage, m.files); err != nil {
		return err
	}
	return syncDirs(m.stage)
}

func (m *maker) copyDatabase(ctx context.Context) error {
	if err := os.RemoveAll(filepath.Join(m.stage, store.SQLiteFile)); err != nil {
		return err
	}
	snapshot := m.live.Backup
	if m.live.Postgres() {
		snapshot = m.copyFromPostgres
	}
	if err := snapshot(ctx, m.stage); err != nil {
		return err
	}
	copied, err := store.OpenReadOnly(ctx, m.stage)
	if err != nil {
		return err
	}
	defer copied.Close()
	m.contents, err = readContents(ctx, copied)
	return err
}

func (m *maker) copyFromPostgres(ctx context.Context, dir string) error {
	known, err := migrations.Latest()
	if err != nil {
		return err
	}
	if schema, err := upkeep.SchemaVersion(ctx, m.live); err != nil {
		return err
	} else if schema != known {
		return fmt.Errorf(`it has schema %d, and on PostgreSQL this build can back up only schema %d. Use the build that serves it, or run

  pg_dump --format=custom --file=portal.dump "$DATABASE_URL"

and after it copy the blobs: the directory PORTAL_DATA_DIR/blobs, or the bucket of PORTAL_BLOB_URL`, schema, known)
	}
	return withMigrated(ctx, dir, func(db *store.DB) error {
		_, err := clone.Copy(ctx, m.live, db, clone.Options{})
		return err
	})
}

// withMigrated runs fn on the SQLite database in dir, brought to this build's
// schema, and leaves it as one file.
func withMigrated(ctx context.Context, dir string, fn func(*store.DB) error) error {
	db, err := store.Open(ctx, store.Config{Dir: dir})
	if err != nil {
		return err
	}
	if err = migrations.Up(ctx, db); err == nil {
		err = fn(db)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	if exists(filepath.Join(dir, store.SQLiteLog)) { // closing says nothing when it fails to apply the log
		return fmt.Errorf("the database in %s could not be written whole: is the disk full?", dir)
	}
	return os.Remove(filepath.Join(dir, schemaLock))
}

// verify tests the copy as a restore will, and sets m.unsound if it is damaged.
func (m *maker) verify(ctx context.Context) error {
	copied, err := store.OpenReadOnly(ctx, m.stage)
	if err != nil {
		return err
	}
	defer copied.Close()
	if m.unsound = upkeep.VerifyCopy(ctx, copied); store.Unavailable(m.unsound) {
		return fmt.Errorf("verify the copy: %w", m.unsound)
	}
	if bad := len(m.manifest.BadBlobs); m.unsound == nil && bad > 0 && !exists(m.storage.BlobDir()) {
		m.unsound = fmt.Errorf("there is no %s: PORTAL_DATA_DIR and PORTAL_BLOB_URL must be those that serve has", m.storage.BlobDir())
	}
	return ctx.Err()
}

func (m *maker) publishInto(dir string) error {
	for _, name := range []string{blobDir, store.SQLiteFile, sumsFile, manifestFile} {
		if err := os.Rename(filepath.Join(m.stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return errors.Join(os.Remove(m.stage), upkeep.SyncDir(dir))
}

func (m *maker) describe(dir string) {
	blobs := len(m.files) - 1
	fmt.Fprintf(m.out, "Backed up the database and %d blobs to %s. Its ledger's head is %s\n", blobs, dir, m.manifest.Head)
	if len(m.earlier) > 0 {
		fmt.Fprintf(m.out, "Of the blobs, %d were copied and %d are shared with earlier backups.\n", blobs-m.linked, m.linked)
	}
	if m.storage.SealKey == "" {
		fmt.Fprintln(m.out, "It holds the key that signs seals and receipts: guard it as a secret.")
	} else {
		fmt.Fprintln(m.out, "The files of PORTAL_SEAL_KEY and PORTAL_SEAL_CERT are not in it.")
	}
	if m.storage.BlobURL != "" {
		fmt.Fprintln(m.out, "The blobs at PORTAL_BLOB_URL are not in it: copy that bucket now.")
	}
	if bad := m.manifest.BadBlobs; len(bad) > 0 {
		fmt.Fprintf(m.out, "WARNING: the portal has no whole copy of %s.\n", listBlobs(bad))
	}
}

// record tells the portal of a good backup. The backup is no worse if that fails.
func (m *maker) record(ctx context.Context) {
	if !m.contents.has("last_backup") { // it has yet to be upgraded
		return
	}
	err := m.live.Write(ctx, func(tx *store.Tx) error {
		return noteBackup(ctx, tx, Last{MadeAt: &m.manifest.MadeAt, BadBlobs: len(m.manifest.BadBlobs)})
	})
	if err != nil {
		fmt.Fprintf(m.out, "WARNING: the backup is good, but the portal could not be told of it: %v\n", err)
	}
}
