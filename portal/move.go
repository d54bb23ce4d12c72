package portal

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
)

// Move takes a stopped town from the SQLite database in PORTAL_DATA_DIR to the
// empty one at DATABASE_URL, and its blobs to PORTAL_BLOB_URL if that is set. It
// writes its progress to out. However it ends, it can be run again.
func Move(ctx context.Context, env Env, out io.Writer) error {
	cfg, faults := env.config(io.Discard)
	if err := faults.Among("PORTAL_DATA_DIR", "DATABASE_URL", "DATABASE_MAX_CONNECTIONS", "PORTAL_TOWN", "PORTAL_BLOB_URL").Err(); err != nil {
		return err
	}
	return cfg.storage().Move(ctx, out)
}

// RenameTown corrects the acronym that the database recorded from PORTAL_TOWN.
// It fails unless that is from. It needs only the database's settings.
func RenameTown(ctx context.Context, env Env, from, to string, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	if to = town.Acronym(to); to == "" {
		return errors.New("the new acronym is empty")
	} else if err := checkTown(to); err != nil {
		return fmt.Errorf("the new acronym %w", err)
	}
	return storage.RenameTown(ctx, from, to, out)
}
