package upkeep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// A backup and a restore are each built in one of these, inside the directory
// that they are for. No command takes a directory that has one for a data directory.
const (
	UnfinishedBackup  = "unfinished-backup"
	UnfinishedRestore = "unfinished-restore"
)

// What [CheckDataDir] refuses. Only a restore accepts such a directory.
var (
	ErrUnfinishedBackup  = errors.New("holds a backup that did not finish; use another")
	ErrUnfinishedRestore = errors.New("holds a restore that has not finished; if it was interrupted, run gdi-portal restore again")
)

// CheckDataDir refuses a directory that a backup or a restore has yet to make whole.
func CheckDataDir(dir string) error {
	switch {
	case exists(filepath.Join(dir, UnfinishedBackup)):
		return ErrUnfinishedBackup
	case exists(filepath.Join(dir, UnfinishedRestore)):
		return ErrUnfinishedRestore
	}
	return nil
}

// VerifyCopy checks a SQLite database of any schema that this build knows: its
// pages, its ledger's chain and its seals.
func VerifyCopy(ctx context.Context, db *store.DB) error {
	var verdict string
	if err := db.Get(ctx, &verdict, `PRAGMA integrity_check(1)`); err != nil {
		return fmt.Errorf("the database is damaged: %w", err)
	} else if verdict != "ok" {
		return fmt.Errorf("the database is damaged: %s", verdict)
	}
	schema, err := SchemaVersion(ctx, db)
	if err != nil {
		return fmt.Errorf("the database is not a portal's: %w", err)
	}
	if known, err := migrations.Latest(); err != nil {
		return err
	} else if schema > known {
		return fmt.Errorf("the database has schema %d and this build knows only %d: run the later build", schema, known)
	}
	events := ledger.New(db, "")
	if _, err = events.Verify(ctx, nil); err == nil {
		err = verifySeals(ctx, db, events)
	}
	if err != nil {
		return fmt.Errorf("the ledger is damaged: %w", err)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
