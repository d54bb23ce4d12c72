package portal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/recovery"
)

// Recover merges into a stopped portal's database and blobs what dir, a newer
// data directory of the same town, knows. It only reads dir, changes the database
// in one transaction, and can be repeated. If dir is damaged it merges what it
// can read, writes to out what it could not, and fails.
func Recover(ctx context.Context, env Env, dir string, out io.Writer) (err error) {
	cfg, faults := env.config(io.Discard)
	if err := faults.Among("PORTAL_DATA_DIR", "DATABASE_URL", "PORTAL_BLOB_URL", "PORTAL_TOWN", "PORTAL_URL").Err(); err != nil {
		return err
	}
	storage := cfg.storage()
	db, err := storage.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return fmt.Errorf("PORTAL_DATA_DIR: %w", err)
	}
	unlock, err := storage.Lock()
	if err != nil {
		return fmt.Errorf("%w; stop it, and any replica, while recover runs", err)
	}
	defer func() { err = errors.Join(err, backup.GiveBack(cfg.DataDir), unlock()) }()
	blobs, err := blob.Open(ctx, cfg.BlobURL, storage.BlobDir())
	if err != nil {
		return err
	}
	defer blobs.Close()
	live := recovery.Live{DB: db, Ledger: ledger.New(db, cfg.derived().URL+api.Prefix), Blobs: blobs, DataDir: cfg.DataDir, Town: cfg.Town}
	return recovery.Run(ctx, live, dir, out)
}
