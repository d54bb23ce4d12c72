package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/store"
)

// errStranded means that the town's data is in SQLite, and its settings name another database.
var errStranded = errors.New("DATABASE_URL names an empty database")

// Serving is the storage of a running portal.
type Serving struct {
	DB    *store.DB
	Blobs *blob.Store

	owner   town.Owner
	closers []func() error
}

// Lock has an existing data directory to itself: it fails while a portal serves
// from there, on either database, and none starts until unlock.
func (s Storage) Lock() (unlock func() error, err error) { return s.lock((*flock.Flock).TryLock) }

func (s Storage) lock(try func(*flock.Flock) (bool, error)) (unlock func() error, err error) {
	lock := flock.New(filepath.Join(s.DataDir, "serve.lock"))
	if locked, err := try(lock); err != nil {
		return nil, fmt.Errorf("PORTAL_DATA_DIR: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another gdi-portal is already serving %s, or moving or restoring it", s.DataDir)
	}
	return lock.Unlock, nil
}

// lockToServe is Lock on SQLite. Replicas on PostgreSQL share the lock, which
// then only tells a command that the directory is in use.
func (s Storage) lockToServe() (unlock func() error, err error) {
	if s.DatabaseURL != "" {
		return s.lock((*flock.Flock).TryRLock)
	}
	if unlock, err = s.Lock(); err != nil {
		return nil, fmt.Errorf("%w; SQLite takes one process, and replicas need DATABASE_URL", err)
	}
	return unlock, nil
}

// OpenToServe opens and migrates the storage, once it has made sure that all of
// it is this town's. The caller must Close the result.
func (s Storage) OpenToServe(ctx context.Context, log *slog.Logger) (*Serving, error) {
	held := new(Serving)
	if err := held.open(ctx, s, log); err != nil {
		return nil, errors.Join(err, held.Close())
	}
	return held, nil
}

func (h *Serving) open(ctx context.Context, s Storage, log *slog.Logger) (err error) {
	if err := os.MkdirAll(s.DataDir, 0o700); err != nil {
		return fmt.Errorf("PORTAL_DATA_DIR: %w", err)
	}
	unlock, err := s.lockToServe()
	if err != nil {
		return err
	}
	h.closers = append(h.closers, unlock)
	if h.DB, h.owner, err = s.open(ctx); err != nil {
		return err
	}
	h.closers = append(h.closers, h.DB.Close)
	if err := h.DB.MarkLog(ctx); err != nil {
		return err
	}
	if finding := s.checkNotStranded(ctx, h.DB); finding != nil {
		// A setup that has been serving goes on: only a first start is refused.
		if served, err := lastServed(ctx, h.DB); err != nil || served == nil && errors.Is(finding, errStranded) {
			return cmp.Or(err, finding)
		}
		log.WarnContext(ctx, "there is a SQLite database that is not being served", "error", finding)
	}
	if h.Blobs, err = blob.Open(ctx, s.BlobURL, s.BlobDir()); err != nil {
		return err
	}
	h.closers = append(h.closers, h.Blobs.Close)
	if err := s.checkBlobOwners(ctx, h.owner, h.Blobs); errors.Is(err, town.ErrShared) {
		log.WarnContext(ctx, "files that no row names will not be deleted", "error", err)
	} else if err != nil {
		return err
	}
	if h.owner, err = s.bringUpToDate(ctx, h.DB); err != nil {
		return err
	}
	return h.owner.Mark(ctx, h.Blobs)
}

// Close releases all that was opened.
func (h *Serving) Close() (err error) {
	for _, closer := range slices.Backward(h.closers) {
		err = errors.Join(err, closer())
	}
	h.closers = nil
	return err
}

// Sweep joins sweeps that delete the blobs which no row names, and holds them
// back while another database keeps its blobs in the same place.
func (h *Serving) Sweep(sweeps ...func(context.Context, time.Time) error) func(context.Context, time.Time) error {
	return func(ctx context.Context, before time.Time) error {
		err := h.owner.CheckAlone(ctx, h.Blobs)
		if errors.Is(err, town.ErrShared) || errors.Is(err, town.ErrOther) {
			return nil
		} else if err != nil {
			return err
		}
		for _, sweep := range sweeps {
			err = errors.Join(err, sweep(ctx, before))
		}
		return err
	}
}

// checkBlobOwners is [town.Owner.CheckAlone] for an owner whose town may be yet to be recorded.
func (s Storage) checkBlobOwners(ctx context.Context, owner town.Owner, blobs *blob.Store) error {
	owner.Acronym = cmp.Or(owner.Acronym, town.Acronym(s.Town))
	return owner.CheckAlone(ctx, blobs)
}

// checkNotStranded fails with errStranded if db is an empty PostgreSQL database
// and the data directory has a SQLite one with data.
func (s Storage) checkNotStranded(ctx context.Context, db *store.DB) error {
	file := filepath.Join(s.DataDir, store.SQLiteFile)
	if !db.Postgres() || !exists(file) {
		return nil
	}
	if full, err := tableWithData(ctx, db); err != nil || full != "" {
		return err
	}
	beside, err := store.OpenReadOnly(ctx, s.DataDir)
	if err != nil {
		return err
	}
	defer beside.Close()
	if full, err := tableWithData(ctx, beside); err != nil || full == "" {
		return err
	}
	if exists(filepath.Join(s.DataDir, movedMark)) {
		return fmt.Errorf("%w, and gdi-portal move took %s to another: set DATABASE_URL to that one", errStranded, file)
	}
	return fmt.Errorf("%w, and the town's data is in %s: stop the portal and run gdi-portal move. "+
		"To start with no data instead, give another PORTAL_DATA_DIR", errStranded, file)
}
