// Package recovery merges into a restored database what a newer data directory
// of the same town knows.
//
// It works on a private copy of the other database. It checks that copy's ledger,
// gives its citizens and notices the IDs that they are to have here, and then
// merges table by table, as fates.go says. All changes to the live database are
// one transaction.
//
// There is no common ancestor to compare with. Where a row differs and has no
// time to go by, the other's stands, as newer than the backup, unless the live
// audit log or ledger shows that it was changed here since: see own.go.
package recovery

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/store"
)

// workDir, inside the live data directory, holds the private copy while a recovery runs.
const workDir = "recovering"

// Live is the portal to recover into. It must not be serving.
type Live struct {
	DB      *store.DB
	Ledger  *ledger.Ledger
	Blobs   *blob.Store
	DataDir string
	// Town is PORTAL_TOWN, which may be empty.
	Town string
}

// Run merges dir into the live portal, and writes to out what it did. If part of
// dir cannot be read it commits the rest, and fails with [ErrIncomplete].
func Run(ctx context.Context, live Live, dir string, out io.Writer) error {
	if err := errors.Join(checkSchema(ctx, live.DB), checkIdle(dir, live)); err != nil {
		return fmt.Errorf("nothing was recovered from %s: %w", dir, err)
	}
	work := filepath.Join(live.DataDir, workDir)
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	defer os.RemoveAll(work)
	other, err := openSource(ctx, dir, work, live)
	if err != nil {
		return fmt.Errorf("nothing was recovered from %s: %w", dir, err)
	}
	defer other.db.Close()

	earlier, err := live.Ledger.Recoveries(ctx)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(earlier, func(e ledger.Event) bool { return e.Data.DatabaseSHA256 == other.sha256 && e.Data.Unread == "" }); i >= 0 {
		fmt.Fprintf(out, "Nothing to do: event %d says that %s has been recovered.\n", earlier[i].Evidence.Seq, dir)
		if err := live.DB.Write(ctx, func(tx *store.Tx) error { return backup.NoteSetAsideRecovered(ctx, tx, dir) }); err != nil {
			return err
		}
		return backup.SayWhatIsLeft(ctx, live.DB, out)
	}

	var m *merger
	err = live.DB.Exclusively(ctx, func() error { // which lifts the time limits
		return live.DB.Write(ctx, func(tx *store.Tx) error {
			if m != nil { // the private copy has been changed, so this cannot simply run again
				return errors.New("a portal is using the database: stop every replica")
			}
			m = &merger{live: live, tx: tx, other: other, earlier: earlier, report: report{unread: other.unread, counts: map[string]int{}}}
			return m.run(ctx)
		})
	})
	if err != nil {
		return fmt.Errorf("nothing was recovered from %s: %w", dir, err)
	}
	if err := live.DB.Checkpoint(ctx); err != nil { // what was erased again must not linger in the -wal
		return err
	}
	if err := m.report.write(out, dir, m.graft, other.head); err != nil {
		return err
	}
	return backup.SayWhatIsLeft(ctx, live.DB, out)
}

// merger is one recovery's transaction.
type merger struct {
	live  Live
	tx    *store.Tx
	other *source
	graft *ledger.Graft
	// earlier are the events of the recoveries before this one.
	earlier []ledger.Event
	// blank says that the live database held nothing that anyone would miss.
	blank   bool
	repeats []repeat
	// forked are the filings for which each database has a document of its own.
	forked []filing.Comparison
	report report
}

func (m *merger) run(ctx context.Context) (err error) {
	if m.live.DB.Postgres() {
		var names []string
		for _, t := range table.Portable() {
			names = append(names, t.Name)
		}
		if _, err := m.tx.Exec(ctx, `LOCK TABLE `+strings.Join(names, ", ")+` IN EXCLUSIVE MODE`); err != nil {
			return err
		}
	}
	if m.graft, err = m.live.Ledger.Graft(ctx, m.tx, m.other.db, mergedFollowers); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{
		m.checkTown, m.checkNewer,
		m.alignCitizens, m.alignCountryIDs, m.dropOrphans, m.alignNotices, m.alignStaff, m.alignFilings,
		m.noteOwnEvents, m.noteOwnActs, m.noteOwnRows, m.eraseAgain, m.noteNeededContent,
		m.takeEvents, m.removeRows, m.mergeTables, m.takeSeals, m.rebuildEvents, m.takeEarlierArrivals, m.noteRecovered, m.finish,
	} {
		if err := errors.Join(step(ctx), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) takeSeals(ctx context.Context) error {
	taken, err := seal.Adopt(ctx, m.tx, m.other.db, m.graft.Common.Seq)
	m.report.count("seals", taken)
	return err
}

// noteRecovered ends the restore's concern, unless something could not be read.
func (m *merger) noteRecovered(ctx context.Context) error {
	theirs, err := backup.Restores(ctx, m.other.db)
	if err != nil || m.report.unread.count > 0 {
		return err
	}
	return backup.NoteRecovered(ctx, m.tx, m.other.dir, theirs)
}

// finish puts right what merging row by row leaves wrong, and records the
// recovery, unless it found nothing new.
func (m *merger) finish(ctx context.Context) error {
	if len(m.report.counts) == 0 {
		return nil
	}
	if err := m.keepBothDocuments(ctx); err != nil {
		return err
	}
	if err := m.settleRepeats(ctx); err != nil {
		return err
	}
	if err := m.mend(ctx); err != nil {
		return err
	}
	data := ledger.Data{
		AfterSeq: strconv.FormatInt(m.graft.Start.Seq, 10), CommonHead: m.graft.Common.String(), OtherHead: m.other.head.String(),
		Counts: m.report.joinedCounts(), DatabaseSHA256: m.other.sha256,
	}
	if n := m.report.unread.count; n > 0 {
		data.Unread = strconv.Itoa(n)
	}
	return m.graft.Append(ctx, ledger.Event{Type: ledger.Recovered, Data: data.By(actor.System())})
}
