package portal

import (
	"context"
	"io"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/settings"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

// Backup copies the database, SQLite or PostgreSQL, and the blobs into dir, which
// must be new or empty, while the portal serves. PORTAL_DATA_DIR can then point at dir.
func Backup(ctx context.Context, env Env, dir string, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	return backup.Make(ctx, storage, dir, out)
}

// RotateBackups makes a dated backup under root, which shares unchanged blobs
// with the earlier ones. Once it has verified, the oldest are removed, down to keep.
func RotateBackups(ctx context.Context, env Env, root string, keep int, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	return backup.Rotate(ctx, storage, root, keep, out)
}

// NoteExternalBackup records that a backup has just been made by other means.
func NoteExternalBackup(ctx context.Context, env Env, out io.Writer) error {
	storage, err := env.storage()
	if err != nil {
		return err
	}
	return backup.NoteExternal(ctx, storage, out)
}

// RestoreOptions are the flags of [Restore].
type RestoreOptions struct {
	// VerifyOnly stops once the backup has been verified. The portal may be serving.
	VerifyOnly bool
	// SkipBadBlobs goes on without the blobs that are missing or damaged.
	SkipBadBlobs bool
}

// Restore verifies the backup in dir, and puts it in the place of a stopped
// portal's data or, with DATABASE_URL, into that empty database. It deletes nothing:
// what PORTAL_DATA_DIR had is set aside inside it. If interrupted, run it again.
func Restore(ctx context.Context, env Env, dir string, options RestoreOptions, out io.Writer) error {
	cfg, faults := env.config(io.Discard)
	faults = slices.DeleteFunc(faults, func(f settings.Fault) bool { return f.Cause == upkeep.ErrUnfinishedRestore.Error() })
	if err := faults.Among("PORTAL_DATA_DIR", "DATABASE_URL", "DATABASE_MAX_CONNECTIONS", "PORTAL_TOWN", "PORTAL_BLOB_URL").Err(); err != nil {
		return err
	}
	return backup.Restore(ctx, cfg.storage(), dir, backup.RestoreOptions(options), out)
}
