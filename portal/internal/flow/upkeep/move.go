package upkeep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/clone"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
	"github.com/gdi-portal/gdi-portal/store"
)

// Move takes a stopped town from the SQLite database in DataDir to the empty one
// at DatabaseURL, and its blobs to BlobURL if that is set. It tells out how far
// it is. However it ends, it can be run again.
func (s Storage) Move(ctx context.Context, out io.Writer) (err error) {
	if s.DatabaseURL == "" {
		return errors.New("set DATABASE_URL to the empty PostgreSQL database to move to")
	}
	if !exists(filepath.Join(s.DataDir, store.SQLiteFile)) {
		missing := fmt.Errorf("%w %s; PORTAL_DATA_DIR must be the one that serve has", errNoDatabase, s.embedded().Place())
		return cmp.Or(CheckNotMoved(s.DataDir), missing)
	}
	// After a move there is only an answer to give, and the town may be serving again.
	if !exists(filepath.Join(s.DataDir, movedMark)) {
		unlock, err := s.Lock()
		if err != nil {
			return fmt.Errorf("%w; stop it first", err)
		}
		defer unlock() //nolint:errcheck // the lock also ends with the process
	}

	m := &move{Storage: s, out: out, lastReport: time.Now()}
	if m.from, m.owner, err = s.embedded().connect(ctx); err != nil {
		return err
	}
	defer m.from.Close()
	if m.owner.Acronym != "" {
		m.Town = m.owner.Acronym
	}
	if m.to, m.replaced, err = m.connect(ctx); err != nil {
		return fmt.Errorf("DATABASE_URL: %w", err)
	}
	defer m.to.Close()

	if m.arrived(ctx) {
		fmt.Fprintln(out, "This town was already moved to the database at DATABASE_URL. Nothing was copied.")
	} else if err := m.run(ctx); err != nil && !m.arrived(ctx) { // the answer to a commit can be lost
		return err
	}
	if err := markMoved(s.DataDir); err != nil {
		return fmt.Errorf("the data was moved, but %w; run gdi-portal move again", err)
	}
	return m.sayWhatIsNext()
}

type move struct {
	Storage
	from, to *store.DB
	// owner is that of from, and replaced the one that to had before.
	owner, replaced town.Owner

	out        io.Writer
	lastReport time.Time
}

// arrived reports whether a move of this directory has committed in the target.
func (m *move) arrived(ctx context.Context) bool {
	there, err := town.Of(ctx, m.to)
	return err == nil && there.ID != "" && there.ID == m.owner.ID && CheckNotMoved(m.DataDir) != nil
}

func (m *move) run(ctx context.Context) (err error) {
	if err := m.checkTarget(ctx); err != nil {
		return err
	}
	blobs, err := blob.Open(ctx, m.BlobURL, m.BlobDir())
	if err != nil {
		return err
	}
	defer blobs.Close()
	if err := m.checkBlobOwners(ctx, m.owner, blobs); err != nil && !errors.Is(err, town.ErrShared) {
		return err
	}

	// The target first: if it will not do, the source still opens in the build that last served it.
	fmt.Fprintln(m.out, "Bringing both databases to this build's schema.")
	if err := migrations.Up(ctx, m.to); err != nil {
		return fmt.Errorf("DATABASE_URL: %w", err)
	}
	if m.owner, err = m.bringUpToDate(ctx, m.from); err != nil {
		return err
	}
	// From here on, serve refuses the target until it is full, even if it once ran there.
	if _, err := m.to.Exec(ctx, `UPDATE intake_heartbeat SET at = NULL`); err != nil {
		return err
	}
	if err := m.moveBlobs(ctx, blobs); err != nil {
		return fmt.Errorf("copy the blobs: %w; run gdi-portal move again", err)
	}
	return m.moveRows(ctx)
}

// checkTarget changes nothing in either database.
func (m *move) checkTarget(ctx context.Context) error {
	if exists(filepath.Join(m.DataDir, movedMark)) {
		return fmt.Errorf("%s was already moved, and not to this database: what it holds is out of date. Set DATABASE_URL to the one that it was moved to", m.DataDir)
	}
	if full, err := tableWithData(ctx, m.to); err != nil {
		return err
	} else if full != "" {
		return fmt.Errorf("the database at DATABASE_URL already holds data, in table %s, and move takes only an empty one. Nothing was changed", full)
	}
	// A portal that is running there would go on signing with the key that it made itself.
	served, err := lastServed(ctx, m.to)
	if err != nil || served == nil || time.Since(*served) > 5*time.Minute {
		return err
	}
	var connected bool
	err = m.to.Get(ctx, &connected, `SELECT EXISTS (SELECT 1 FROM pg_stat_activity
		WHERE datname = current_database() AND application_name LIKE 'gdi-portal-%' AND application_name <> $1)`, m.to.Name())
	if err == nil && connected {
		err = errors.New("a gdi-portal is serving the database at DATABASE_URL; stop it first")
	}
	return err
}

func (m *move) moveRows(ctx context.Context) error {
	// Commands such as token create take no lock, and what they wrote now would be left behind.
	writer, _, err := m.embedded().connect(ctx)
	if err != nil {
		return err
	}
	defer writer.Close()
	fmt.Fprintln(m.out, "Copying the tables.")
	var result clone.Result
	err = writer.Write(ctx, func(*store.Tx) (err error) {
		result, err = clone.Copy(ctx, m.from, m.to, clone.Options{Progress: m.reportRows, BeforeCommit: func() error { return markMoving(m.DataDir) }})
		return err
	})
	if err != nil {
		return fmt.Errorf("the move did not finish, and can be run again: %w", err)
	}
	for _, t := range result.Tables {
		if t.Rows > 0 {
			fmt.Fprintf(m.out, "  %-22s %10d\n", t.Name, t.Rows)
		}
		if t.Mended > 0 {
			fmt.Fprintf(m.out, "    %d of its texts had NUL or broken UTF-8, which PostgreSQL refuses; those bytes were dropped or replaced.\n", t.Mended)
		}
	}
	fmt.Fprintf(m.out, "Moved %d rows. All %d tables have the same content in both databases, and the ledger's head is %s\n", result.Rows, len(result.Tables), result.Head)
	return nil
}

func (m *move) reportRows(p clone.Progress) {
	verb := "copied"
	if p.Comparing {
		verb = "compared"
	}
	m.report("  %s %d of %d rows (%d%%), now in %s\n", verb, p.Done, p.Total, 100*p.Done/max(p.Total, 1), p.Table)
}

// report writes a whole line every two seconds at most, which suits both a terminal and a log.
func (m *move) report(format string, args ...any) {
	if time.Since(m.lastReport) >= 2*time.Second {
		m.lastReport = time.Now()
		fmt.Fprintf(m.out, format, args...)
	}
}

func (m *move) sayWhatIsNext() error {
	next := "Serve with this DATABASE_URL and the same PORTAL_DATA_DIR, which keeps the blobs."
	if m.BlobURL != "" {
		next = "Serve with this DATABASE_URL and PORTAL_BLOB_URL."
	}
	_, err := fmt.Fprintln(m.out, next, "The SQLite database is marked as moved, and will not be served again.")
	return err
}
