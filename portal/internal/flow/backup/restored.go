package backup

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

// Restored is the record of one restore. The work that it undid is missing until RecoveredAt.
type Restored struct {
	ID string    `db:"id"`
	At time.Time `db:"restored_at"`
	// BackupMadeAt is nil if the backup did not say. BackupSeq is its last event.
	BackupMadeAt *time.Time `db:"backup_made_at"`
	BackupSeq    int64      `db:"backup_seq"`
	// SetAside is the directory that has what was there, or empty if nothing was.
	SetAside    string     `db:"set_aside"`
	RecoveredAt *time.Time `db:"recovered_at"`
}

// Restores returns the restores that a database has on record, oldest first.
func Restores(ctx context.Context, q store.Querier) (all []Restored, err error) {
	err = q.Select(ctx, &all, `SELECT id, restored_at, backup_made_at, backup_seq, set_aside, recovered_at FROM restores ORDER BY restored_at, id`)
	return all, err
}

// Left reports whether dir is the directory that the restore set aside.
func (r Restored) Left(dir string) bool { return same(r.SetAside, dir) }

// newerIsAside reports whether SetAside has the database that the town was using.
// Otherwise that was in PostgreSQL, or the operator has taken it elsewhere.
func (r Restored) newerIsAside() bool {
	return r.SetAside != "" && exists(filepath.Join(r.SetAside, store.SQLiteFile)) && upkeep.CheckNotMoved(r.SetAside) == nil
}

func (r Restored) save(ctx context.Context, tx *store.Tx) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO restores (id, restored_at, backup_made_at, backup_seq, set_aside, recovered_at) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (id) DO UPDATE SET recovered_at = excluded.recovered_at`, r.ID, r.At, r.BackupMadeAt, r.BackupSeq, r.SetAside, r.RecoveredAt)
	return err
}

// earlierRestores returns those on record in the database that is being replaced.
// If one has not been recovered, that database lacks the newest data too.
func (r *restorer) earlierRestores(ctx context.Context) []Restored {
	dir := r.storage.DataDir
	if r.aside() != "" && exists(filepath.Join(r.aside(), store.SQLiteFile)) {
		dir = r.aside()
	}
	db, err := store.OpenReadOnly(ctx, dir)
	if err != nil {
		return nil
	}
	defer db.Close()
	all, _ := Restores(ctx, db) // it may be damaged, or older than that table
	return all
}

// NoteRecovered ends the concern of the restore that set dir aside. Any other
// directory stands for the newer data of the restores that set no database aside.
// A moved one ends none, since the town went on in PostgreSQL.
//
// theirs are the restores on record in dir. Those that are news are added, since
// what dir has yet to recover is missing here too.
func NoteRecovered(ctx context.Context, tx *store.Tx, dir string, theirs []Restored) error {
	all, err := Restores(ctx, tx)
	if err != nil {
		return err
	}
	for _, r := range theirs {
		i := slices.IndexFunc(all, func(ours Restored) bool { return ours.ID == r.ID })
		if i < 0 || all[i].RecoveredAt == nil {
			if err := r.save(ctx, tx); err != nil {
				return err
			}
		}
	}
	setAside := slices.ContainsFunc(all, func(r Restored) bool { return r.Left(dir) })
	return noteRecovered(ctx, tx, dir, all, func(r Restored) bool { return r.Left(dir) || !setAside && !r.newerIsAside() })
}

// NoteSetAsideRecovered is NoteRecovered for a directory that an earlier run
// recovered. That can end only the concern of the restore that set it aside.
func NoteSetAsideRecovered(ctx context.Context, tx *store.Tx, dir string) error {
	all, err := Restores(ctx, tx)
	if err != nil {
		return err
	}
	return noteRecovered(ctx, tx, dir, all, func(r Restored) bool { return r.Left(dir) })
}

func noteRecovered(ctx context.Context, tx *store.Tx, dir string, all []Restored, ends func(Restored) bool) error {
	moved := upkeep.CheckNotMoved(dir) != nil
	for _, r := range all {
		if r.RecoveredAt == nil && !moved && ends(r) {
			r.RecoveredAt = new(tx.Now())
			if err := r.save(ctx, tx); err != nil {
				return err
			}
		}
	}
	return nil
}

// SayWhatIsLeft tells the operator of each restore that has yet to be recovered.
func SayWhatIsLeft(ctx context.Context, db *store.DB, out io.Writer) error {
	all, err := Restores(ctx, db)
	for _, r := range all {
		const still = "The work that the restore of %s undid is STILL TO BE RECOVERED. "
		switch at := r.At.UTC().Format(timeInText); {
		case r.RecoveredAt != nil:
		case r.newerIsAside():
			fmt.Fprintf(out, still+"Run:\n  gdi-portal recover %s\n", at, quote(r.SetAside))
		case db.Now().Sub(r.At) < recoverWithin:
			fmt.Fprintf(out, still+"Recover from the data directory that was in use until then or, on PostgreSQL, from a new backup of that database.\n", at)
		}
	}
	return err
}
