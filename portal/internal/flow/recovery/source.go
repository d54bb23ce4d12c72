package recovery

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/store"
)

// source is the other data directory.
type source struct {
	dir string
	// db is a private copy of its database: sound, at this build's schema, and free to change.
	db    *store.DB
	blobs fs.FS
	// sha256 is that of its portal.db followed by its -wal.
	sha256 string
	head   ledger.Head
	// damaged names the tables of which some rows could not be read.
	damaged map[string]bool
	unread  lines
}

// workTables are added to the private copy, so that nothing large is held in memory.
const workTables = `
	CREATE TABLE renamed (former text PRIMARY KEY, id text NOT NULL);
	CREATE TABLE own (subject text NOT NULL, kind text NOT NULL, PRIMARY KEY (subject, kind));
	CREATE TABLE known_events (id text PRIMARY KEY)`

// openSource only reads dir. Even opening a database in place would change it,
// by applying its -wal.
func openSource(ctx context.Context, dir, work string, live Live) (_ *source, err error) {
	s := &source{dir: dir, blobs: os.DirFS(filepath.Join(dir, "blobs")), damaged: map[string]bool{}}
	copied := filepath.Join(work, "copy")
	if s.sha256, err = copyDatabase(dir, copied); err != nil {
		return nil, err
	}
	config := store.Config{Dir: copied, Now: live.DB.Now}
	if s.db, err = store.Open(ctx, config); errors.Is(err, store.ErrForeignLog) {
		s.unread.add("its %s, which was written for another database", store.SQLiteLog)
		if err = os.Remove(filepath.Join(copied, store.SQLiteLog)); err == nil {
			s.db, err = store.Open(ctx, config)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("its database cannot be opened: %w", err)
	}
	if err := s.prepare(ctx, work); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	return s, nil
}

func (s *source) prepare(ctx context.Context, work string) (err error) {
	var verdict string
	if err = s.db.Get(ctx, &verdict, `PRAGMA integrity_check(1)`); err == nil && verdict == "ok" {
		err = migrations.Up(ctx, s.db)
	} else if !store.Unavailable(err) {
		err = s.salvage(ctx, filepath.Join(work, "salvaged"))
	}
	if err != nil {
		return err
	}
	if s.head, err = ledger.New(s.db, "").DropUntrusted(ctx); err != nil {
		return err
	}
	if err := seal.CheckHeads(ctx, s.db); err != nil {
		return fmt.Errorf("its ledger cannot be trusted: %w", err)
	}
	_, err = s.db.Exec(ctx, workTables)
	return err
}

// copyDatabase copies a database with its -wal, and returns their hash.
func copyDatabase(from, to string) (sum string, err error) {
	if err := os.MkdirAll(to, 0o700); err != nil {
		return "", err
	}
	names, err := store.SQLiteFiles(from)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == store.SQLiteFile+"-shm" }) {
		if err := copyFile(filepath.Join(from, name), filepath.Join(to, name), hash); err != nil {
			return "", fmt.Errorf("copy its database: %w", err)
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), padToHeader(filepath.Join(to, store.SQLiteFile))
}

func copyFile(from, to string, hash io.Writer) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.MultiWriter(out, hash), in)
	return errors.Join(err, out.Close())
}
