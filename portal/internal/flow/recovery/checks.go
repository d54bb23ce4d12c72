package recovery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

const giveNewer = "; give the directory that restore set aside, or the one that was in use until then"

// checkSchema leaves migrating to the operator, so that a refusal changes nothing.
func checkSchema(ctx context.Context, db *store.DB) error {
	known, err := migrations.Latest()
	if err != nil {
		return err
	}
	switch schema, err := upkeep.SchemaVersion(ctx, db); {
	case err != nil:
		return err
	case schema < known:
		return fmt.Errorf("the live database has schema %d: restore the backup first or, if that is done, run gdi-portal migrate", schema)
	case schema > known:
		return fmt.Errorf("the live database has schema %d and this build knows only %d: run the later build", schema, known)
	}
	return nil
}

// checkIdle refuses what is no data directory, or is in use.
func checkIdle(dir string, live Live) error {
	theirs, err := os.Stat(filepath.Join(dir, store.SQLiteFile))
	if errors.Is(err, fs.ErrPermission) {
		return err
	} else if err != nil {
		return errors.New("it has no " + store.SQLiteFile + ", so it is not a data directory" + giveNewer)
	}
	if ours, err := os.Stat(filepath.Join(live.DataDir, store.SQLiteFile)); err == nil && os.SameFile(ours, theirs) && !live.DB.Postgres() {
		return errors.New("it is PORTAL_DATA_DIR itself" + giveNewer)
	}
	lock := flock.New(filepath.Join(dir, "serve.lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	if free, err := lock.TryRLock(); err == nil && !free {
		return errors.New("a portal is serving it; stop that one first")
	}
	return nil
}

// checkTown lets through only what is shown to be the same town's, or goes into
// a database that no portal has run on.
func (m *merger) checkTown(ctx context.Context) error {
	type identity struct {
		town.Owner
		Key string `db:"secret"`
	}
	const query = `SELECT acronym, id, coalesce((SELECT secret FROM receipt_key), '') AS secret FROM town`
	var ours, theirs identity
	if err := errors.Join(m.tx.Get(ctx, &ours, query), m.other.db.Get(ctx, &theirs, query)); err != nil {
		return err
	}
	if ours.Acronym == "" {
		ours.Acronym = town.Acronym(m.live.Town)
	}
	withData, err := table.FirstWithData(ctx, m.tx, table.Portable())
	m.blank = withData == ""
	shared := func(a, b string) bool { return a != "" && a == b }
	switch {
	case err != nil:
		return err
	case ours.Acronym != "" && theirs.Acronym != "" && ours.Acronym != theirs.Acronym:
		return fmt.Errorf("it is the data of another town, %s, and this is %s", theirs.Acronym, ours.Acronym)
	case shared(ours.Acronym, theirs.Acronym), shared(ours.ID, theirs.ID), shared(ours.Key, theirs.Key), m.graft.Common.Seq > 0, m.blank && ours.Key == "":
		return nil
	}
	return errors.New("it seems to be the data of another town: it shares no history with this database, and they do not both have the same PORTAL_TOWN on record")
}

// checkNewer refuses the backup itself, and anything older. The merge takes the
// other's rows for the later ones, so it would bring back what has been deleted since.
func (m *merger) checkNewer(ctx context.Context) error {
	if m.graft.Common != m.other.head || m.other.unread.count > 0 {
		return nil
	}
	for name, condition := range map[string]string{"audit_log": "true", "callbacks": "status = 'pending'"} {
		last, err := selectRows(ctx, m.other.db, name, byID, condition+` ORDER BY id DESC LIMIT 1`)
		if err != nil {
			return err
		}
		if known, err := matching(ctx, m.tx, name, byID, byID, last); err != nil || len(known) < len(last) {
			return err
		}
	}
	// A quiet town may have done nothing on record since its backup.
	if outlived, err := m.outlivedBackup(ctx); err != nil || outlived {
		return err
	}
	return errors.New("it has no event, callback or audited act that this database lacks, so it is the backup itself or older" + giveNewer)
}

// outlivedBackup reports whether the other database is known to be later than the
// backup last restored: the restore set it aside, it saw that backup finish, or it
// has been recovered since.
func (m *merger) outlivedBackup(ctx context.Context) (bool, error) {
	restores, err := backup.Restores(ctx, m.tx)
	if err != nil {
		return false, err
	}
	var last backup.Restored
	if len(restores) > 0 {
		last = restores[len(restores)-1]
	}
	setAside := slices.ContainsFunc(restores, func(r backup.Restored) bool { return r.Left(m.other.dir) && r.RecoveredAt == nil })
	var backedUp *time.Time
	if err := m.other.db.Get(ctx, &backedUp, `SELECT made_at FROM last_backup`); err != nil {
		return false, err
	}
	sawBackup := backedUp != nil && last.BackupMadeAt != nil && !backedUp.Before(*last.BackupMadeAt)
	return setAside || sawBackup || last.Left(m.other.dir) || slices.ContainsFunc(m.earlier, func(e ledger.Event) bool {
		return e.Evidence.Seq > last.BackupSeq && e.Data.OtherHead == m.other.head.String()
	}), nil
}
