package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/tally"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
	"github.com/gdi-portal/gdi-portal/store"
)

// recoverWithin is how long a restore that nothing was recovered after stays a concern.
const recoverWithin = 3 * 24 * time.Hour

// Last is the last good backup.
type Last struct {
	// MadeAt is nil if none is known.
	MadeAt *time.Time `db:"made_at"`
	// External is set if it was made by other means, on the operator's word.
	External bool `db:"external"`
	// BadBlobs counts the blobs of which it has no whole copy.
	BadBlobs int `db:"bad_blobs"`
}

// Standing is how a portal stands with its backups.
type Standing struct {
	Last
	// MaxAge is zero if the age of the last one is not watched.
	MaxAge time.Duration
	// Old counts one once the last backup is older than MaxAge.
	Old tally.Tally
	// NotRecovered counts one after a recent restore, until what came after its backup is recovered.
	NotRecovered tally.Tally
}

// ReadStanding takes no actor: it is for the status report. A portal with no
// backup gets maxAge to make one, and needs none until its ledger has something to lose.
func ReadStanding(ctx context.Context, db *store.DB, maxAge time.Duration) (Standing, error) {
	var row struct {
		Last
		WatchedSince time.Time `db:"watched_since"`
		Used         bool      `db:"used"`
	}
	err := db.Get(ctx, &row, `
		SELECT made_at, external, bad_blobs, watched_since, EXISTS (SELECT 1 FROM ledger_events WHERE type <> 'intake.gap') AS used FROM last_backup`)
	if err != nil {
		return Standing{}, fmt.Errorf("read the last backup: %w", err)
	}
	s, from := Standing{Last: row.Last, MaxAge: maxAge}, row.WatchedSince
	if row.MadeAt != nil {
		from = *row.MadeAt
	}
	if maxAge > 0 && (row.Used || row.MadeAt != nil) && db.Now().Sub(from) > maxAge {
		s.Old = tally.Tally{Count: 1, Since: from}
	}
	var at time.Time
	err = db.Get(ctx, &at, `
		SELECT restored_at FROM restores WHERE recovered_at IS NULL AND restored_at > $1 ORDER BY restored_at DESC LIMIT 1`, db.Now().Add(-recoverWithin))
	if errors.Is(err, store.ErrNotFound) {
		return s, nil
	}
	s.NotRecovered = tally.Tally{Count: 1, Since: at}
	return s, err
}

// NoteExternal records that a backup has just been made by other means.
func NoteExternal(ctx context.Context, s upkeep.Storage, out io.Writer) error {
	db, err := s.OpenExisting(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	err = db.Write(ctx, func(tx *store.Tx) error { return noteBackup(ctx, tx, Last{MadeAt: new(tx.Now()), External: true}) })
	if err != nil {
		return fmt.Errorf("record the backup: %w", err)
	}
	_, err = fmt.Fprintln(out, "Recorded that a backup has just been made by other means. The portal has not verified it.")
	return err
}

func noteBackup(ctx context.Context, tx *store.Tx, last Last) error {
	_, err := tx.Exec(ctx, `UPDATE last_backup SET made_at = $1, external = $2, bad_blobs = $3`, last.MadeAt, last.External, last.BadBlobs)
	return err
}

// record ends the sessions in the staged database, and puts the restore on
// record. It adds no ledger event, so that a newer ledger can still continue this one.
func (r *restorer) record(ctx context.Context, db *store.DB) error {
	earlier := r.earlierRestores(ctx)
	return db.Write(ctx, func(tx *store.Tx) error {
		for _, table := range []string{"tokens", "staff_sessions"} {
			if _, err := tx.Exec(ctx, `DELETE FROM `+table); err != nil {
				return err
			}
		}
		// A link or an invitation may have been used since, and would be good once more.
		for _, end := range []string{
			`UPDATE sign_in_links SET spent_at = $1 WHERE spent_at IS NULL`,
			`UPDATE email_requests SET closed_at = $1 WHERE closed_at IS NULL`,
			`UPDATE staff SET invitation_expires_at = $1 WHERE invitation_expires_at > $1`,
		} {
			if _, err := tx.Exec(ctx, end, tx.Now()); err != nil {
				return err
			}
		}
		var madeAt *time.Time
		if m := r.from.manifest; m != nil {
			madeAt = &m.MadeAt
			if err := noteBackup(ctx, tx, Last{MadeAt: madeAt, BadBlobs: len(m.BadBlobs) + len(r.from.damaged)}); err != nil {
				return err
			}
		}
		this := Restored{ID: r.plan.ID, At: tx.Now(), BackupMadeAt: madeAt, BackupSeq: r.from.head.Seq, SetAside: r.aside()}
		for _, restored := range append(earlier, this) {
			if err := restored.save(ctx, tx); err != nil {
				return err
			}
		}
		return audit.Change(ctx, tx, actor.System(), audit.Act{Action: actor.RestoreBackup, Target: r.from.dir})
	})
}
