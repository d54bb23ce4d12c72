package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/store"
)

// postgres fails on a database, in use or still empty, that is not UTF-8 or that
// the town's data has yet to be moved to.
func (c *checker) postgres(ctx context.Context) (stranded bool) {
	if c.cfg.DatabaseURL == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	db, err := store.Open(ctx, store.Config{URL: c.cfg.DatabaseURL})
	if err != nil {
		return false // the test of the database says why
	}
	defer db.Close()
	if db.Encoding() != store.UTF8 {
		c.fail("encoding", "The database is "+db.Encoding()+", not UTF-8, so a notice with a dash or curly quotes may be refused. "+
			"Stop the portal; run pg_dump --encoding=UTF8 --format=custom, createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0, and pg_restore into the new database; "+
			"point DATABASE_URL at it; then replay the invalid callbacks in the console.")
	}
	switch err := c.cfg.checkNotStranded(ctx, db); {
	case errors.Is(err, errStranded):
		c.fail("database", sentence(err))
		return true
	case err != nil:
		c.warn("database", fmt.Sprintf("It could not be compared with the SQLite one in PORTAL_DATA_DIR: %v.", err))
	}
	return false
}

// database returns the database if it opens, and whether it can be used as it is.
func (c *checker) database(ctx context.Context, schema int) (db *store.DB, current bool) {
	const topic = "database"
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	db, err := c.cfg.OpenExisting(ctx)
	if errors.Is(err, errNoDatabase) {
		c.warn(topic, "There is none yet "+c.cfg.Place()+"; serve will create it.")
		return nil, false
	} else if errors.Is(err, town.ErrOther) || errors.Is(err, errMoved) {
		c.fail(topic, sentence(err))
		return nil, false
	}
	var version int
	if err == nil {
		version, err = SchemaVersion(ctx, db)
	}
	if err == nil {
		err = probeDatabase(ctx, db)
	}
	switch {
	case err != nil:
		c.fail(topic, fmt.Sprintf("%v. The portal must be able to write to the database %s.", err, c.cfg.Place()))
	case version > schema:
		c.fail(topic, fmt.Sprintf("It has schema %d and this build knows only %d. Run the later build.", version, schema))
	case version < schema:
		c.warn(topic, fmt.Sprintf("It has schema %d; serve or migrate will bring it to %d.", version, schema))
	default:
		c.pass(topic, "The database "+c.cfg.Place()+" can be written, and is up to date.")
	}
	return db, err == nil && version == schema
}

// probeDatabase commits a change and its undoing. SQLite would not touch the
// disk for an update that changed nothing.
func probeDatabase(ctx context.Context, db *store.DB) error {
	return db.Write(ctx, func(tx *store.Tx) error {
		for range 2 {
			if _, err := tx.Exec(ctx, `UPDATE goose_db_version SET is_applied = NOT is_applied WHERE version_id = 0`); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *checker) blobs(ctx context.Context) {
	const advice = "The portal's user must be able to write in PORTAL_DATA_DIR."
	dir := c.cfg.BlobDir()
	if c.cfg.BlobURL == "" && exists(dir) {
		c.conclude("blobs", probeBlobs(ctx, "", dir), "A file was stored in "+dir+", read and erased.", advice)
		return
	}
	c.conclude("directory", probeDirectory(c.cfg.DataDir), "Files can be created in "+c.cfg.DataDir+".", advice)
	if c.cfg.BlobURL != "" {
		c.conclude("blobs", probeBlobs(ctx, c.cfg.BlobURL, ""), "A file was stored in the bucket, read and erased.", "Check PORTAL_BLOB_URL and its credentials.")
	}
}

func probeBlobs(ctx context.Context, url, dir string) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	blobs, err := blob.Open(ctx, url, dir)
	if err != nil {
		return err
	}
	defer blobs.Close()
	key := "check-" + store.NewID(time.Now())
	if err := blobs.Put(ctx, key, strings.NewReader(key), int64(len(key))); err != nil {
		return err
	}
	object, err := blobs.Get(ctx, key)
	if err == nil {
		_, err = io.Copy(io.Discard, object)
		err = errors.Join(err, object.Close())
	}
	return errors.Join(err, blobs.Delete(ctx, key))
}

// probeDirectory writes in dir or, if it is yet to be made, where it would be.
func probeDirectory(dir string) error {
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	file, err := os.CreateTemp(dir, ".check-")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
