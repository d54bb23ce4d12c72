package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	rotationLock = ".backup.lock"
	// rotationStage holds the backup being made, and later each one being
	// removed. So a dated directory is always whole.
	rotationStage = "." + upkeep.UnfinishedBackup
)

// Rotate makes a dated backup under root, which shares unchanged blobs with the
// earlier ones. Only once it has verified does Rotate remove the oldest, down to keep.
func Rotate(ctx context.Context, s upkeep.Storage, root string, keep int, out io.Writer) error {
	if keep < 1 {
		return errors.New("--keep must be 1 or more")
	}
	if exists(filepath.Join(root, manifestFile)) && !same(root, s.DataDir) {
		return fmt.Errorf("%s is itself a backup; with --keep, give the directory that holds them", root)
	}
	m, err := newMaker(ctx, s, root, out)
	if err != nil {
		return err
	}
	defer m.live.Close()
	unlock, err := lockRotation(ctx, root, out)
	if err != nil {
		return err
	}
	defer unlock() //nolint:errcheck // the process's end releases it too

	earlier, err := listRotation(root)
	if err != nil {
		return err
	}
	for _, old := range earlier {
		m.earlier = append(m.earlier, filepath.Join(root, old.Name))
	}
	m.stage, m.name = filepath.Join(root, rotationStage), freeName(root, "")
	dir := filepath.Join(root, m.name)
	if err := m.buildAs(ctx, dir); err != nil {
		return errors.Join(fmt.Errorf("no backup was made, and none was removed: %w", err), os.RemoveAll(m.stage))
	}
	m.describe(dir)
	m.record(ctx)
	if err := m.removeOldest(ctx, root, earlier, keep-1); err != nil {
		return fmt.Errorf("the new backup is good, but an old one could not be removed: %w", err)
	}
	return nil
}

func lockRotation(ctx context.Context, root string, out io.Writer) (unlock func() error, err error) {
	if err := makeDir(root, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(root, rotationLock), flock.SetPermissions(0o644))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintf(out, "Waiting for another backup into %s.\n", root)
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock.Unlock, err
}

// listRotation returns the manifests of the backups that Rotate made under root
// and that still have their names, newest first.
func listRotation(root string) (made []manifest, err error) {
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		if m, err := readManifest(filepath.Join(root, entry.Name())); err == nil && entry.IsDir() && m.Name == entry.Name() {
			made = append(made, m)
		}
	}
	slices.SortFunc(made, func(a, b manifest) int { return b.MadeAt.Compare(a.MadeAt) })
	return made, err
}

// freeName returns prefix and the time, as a name that dir does not have.
func freeName(dir, prefix string) string {
	dated := prefix + time.Now().UTC().Format(timeInName)
	name := dated
	for n := 2; exists(filepath.Join(dir, name)); n++ {
		name = fmt.Sprintf("%s-%d", dated, n)
	}
	return name
}

func (m *maker) buildAs(ctx context.Context, dir string) error {
	if err := os.RemoveAll(m.stage); err != nil { // what a run that was killed left
		return err
	}
	if err := os.Mkdir(m.stage, 0o700); err != nil {
		return err
	}
	if err := m.build(ctx); err != nil {
		return err
	}
	if m.unsound != nil {
		return fmt.Errorf("%w. Without --keep, backup copies the portal as it is", m.unsound)
	}
	if err := os.Rename(m.stage, dir); err != nil {
		return err
	}
	return upkeep.SyncDir(filepath.Dir(dir))
}

// removeOldest keeps some of the earlier backups that the new one supersedes,
// and all of those that it does not.
func (m *maker) removeOldest(ctx context.Context, root string, earlier []manifest, keep int) error {
	db, err := store.OpenReadOnly(ctx, filepath.Join(root, m.name))
	if err != nil {
		return err
	}
	defer db.Close()
	for _, old := range earlier {
		dir := filepath.Join(root, old.Name)
		continues, err := passesThrough(ctx, ledger.New(db, ""), old.Head)
		switch {
		case err != nil:
			return err
		case exists(filepath.Join(dir, serveLock)):
			fmt.Fprintf(m.out, "Left %s alone: a portal has used it as its data directory.\n", dir)
		case !continues || old.DatabaseID != "" && old.DatabaseID != m.manifest.DatabaseID:
			fmt.Fprintf(m.out, "Left %s alone: it is of another database, or has events that this one lacks.\n", dir)
		case keep > 0:
			keep--
		default:
			if err := os.Rename(dir, m.stage); err != nil {
				return err
			}
			if err := upkeep.SyncDir(root); err != nil {
				return err
			}
			if err := os.RemoveAll(m.stage); err != nil {
				return err
			}
			fmt.Fprintf(m.out, "Removed %s.\n", dir)
		}
	}
	return nil
}

// passesThrough reports whether a verified ledger has head among its events.
func passesThrough(ctx context.Context, events *ledger.Ledger, head ledger.Head) (bool, error) {
	if head.Seq == 0 {
		return true, nil
	}
	found, err := events.After(ctx, head.Seq-1, 1)
	return len(found) == 1 && found[0].Evidence.Hash == head.Hash, err
}
