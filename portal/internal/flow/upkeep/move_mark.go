package upkeep

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A move leaves a mark in the data directory: movingMark just before PostgreSQL
// commits, renamed to movedMark after. So at no instant can both databases serve.
const (
	movingMark = "MOVING.txt"
	movedMark  = "MOVED.txt"

	markText = `gdi-portal move took this directory's portal.db to PostgreSQL. While this file is here, no command uses portal.db.

If this file is named MOVING.txt, the move was interrupted at its very end: run it again.

Serve with DATABASE_URL. Unless PORTAL_BLOB_URL is set, the blobs directory is still in use: keep it.

Do not delete this file to go back to SQLite once PostgreSQL has served. All that happened since would be lost,
and filings could be signed twice.
`
)

var errMoved = errors.New("is out of use")

// CheckNotMoved refuses a data directory whose SQLite database went to PostgreSQL.
func CheckNotMoved(dir string) error {
	switch {
	case exists(filepath.Join(dir, movingMark)):
		return fmt.Errorf("the SQLite database in %s %w: its move to PostgreSQL was interrupted. Run gdi-portal move again, with the same DATABASE_URL", dir, errMoved)
	case exists(filepath.Join(dir, movedMark)):
		return fmt.Errorf("the SQLite database in %s %w: it was moved to PostgreSQL, as %s there says. Set DATABASE_URL", dir, errMoved, movedMark)
	}
	return nil
}

func markMoving(dir string) error {
	file, err := os.OpenFile(filepath.Join(dir, movingMark), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(markText)
	return errors.Join(err, file.Sync(), file.Close(), SyncDir(dir))
}

func markMoved(dir string) error {
	if !exists(filepath.Join(dir, movingMark)) {
		return nil
	}
	if err := os.Rename(filepath.Join(dir, movingMark), filepath.Join(dir, movedMark)); err != nil {
		return err
	}
	return SyncDir(dir)
}
