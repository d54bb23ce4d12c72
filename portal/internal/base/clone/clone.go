// Package clone copies a portal's data from one database into another, of
// either kind, and proves that the copy is the same.
package clone

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// ErrNotEmpty means that the target holds data, which a copy would replace.
var ErrNotEmpty = errors.New("the target holds data")

// Options are what a caller may add to a copy.
type Options struct {
	// Progress is called every few hundred rows, and at the end of each table.
	Progress func(Progress)
	// BeforeCommit is called once the copy has been found the same. Its error undoes the copy.
	BeforeCommit func() error
}

// Progress says how far a copy is. Every row is first copied, and later compared.
type Progress struct {
	Comparing bool
	Table     string
	// Done and Total count the rows of all tables.
	Done, Total int64
}

// Result describes a finished copy.
type Result struct {
	Tables []Table
	Rows   int64
	Head   ledger.Head
}

// Table is what was copied of one table.
type Table struct {
	Name string
	Rows int64
	// Mended counts the texts that had NUL or broken UTF-8, and went through [store.Text].
	Mended int64
}

// Copy puts into to every table that is not [table.Table.Local], as from had it
// at one instant. Both must be at this build's schema, and others may go on
// writing to from. It takes the memory of a few rows.
//
// The copy is one transaction, which commits only if every table reads back the
// same. It replaces what migrations seed and what a portal writes by merely
// running, such as its keys; a target with anything more is [ErrNotEmpty].
// Jobs are not copied: the portal that next runs gives each unfinished row a new one.
func Copy(ctx context.Context, from, to *store.DB, options Options) (result Result, err error) {
	snapshot, err := openSnapshot(ctx, from)
	if err != nil {
		return result, err
	}
	defer snapshot.Rollback() //nolint:errcheck // it only read

	// No portal starts on the target meanwhile, and no timeout cuts the copy short.
	err = to.Exclusively(ctx, func() error {
		return to.Write(ctx, func(tx *store.Tx) error {
			c := copier{from: snapshot, to: tx, postgres: to.Postgres(), report: options.Progress}
			if result, err = c.run(ctx); err != nil || options.BeforeCommit == nil {
				return err
			}
			return options.BeforeCommit()
		})
	})
	return result, err
}

func openSnapshot(ctx context.Context, db *store.DB) (*sql.Tx, error) {
	tx, err := db.SQL().BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil || !db.Postgres() {
		return tx, err
	}
	// The snapshot waits on the target, for as long as that takes.
	_, err = tx.ExecContext(ctx, `SELECT set_config(name, '0', true) FROM pg_settings
		WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout')`)
	if err != nil {
		return nil, errors.Join(err, tx.Rollback())
	}
	return tx, nil
}

// copier is one try at a copy.
type copier struct {
	from     *sql.Tx
	to       *store.Tx
	postgres bool // the target is
	report   func(Progress)
	progress Progress
}

func (c *copier) run(ctx context.Context) (result Result, err error) {
	if err := sameInBoth[int64](ctx, c, "schema", `SELECT max(version_id) FROM goose_db_version`); err != nil {
		return result, err
	}
	shapes, err := c.survey(ctx)
	if err != nil {
		return result, err
	}
	if err := c.clear(ctx, shapes); err != nil {
		return result, err
	}
	sent := make([]tally, len(shapes))
	for i, s := range shapes {
		if sent[i], err = c.fill(ctx, s); err != nil {
			return result, fmt.Errorf("copy %s: %w", s.table, err)
		}
		result.Tables = append(result.Tables, Table{Name: s.table, Rows: sent[i].rows, Mended: sent[i].mended})
		result.Rows += sent[i].rows
	}
	// Only now, so that what filling one table did to another is seen too.
	c.progress.Comparing, c.progress.Done = true, 0
	for i, s := range shapes {
		if err := c.compare(ctx, s, sent[i]); err != nil {
			return result, fmt.Errorf("compare %s: %w", s.table, err)
		}
	}
	if err := sameInBoth[string](ctx, c, "ledger's head", `SELECT seq || ':' || hash FROM ledger_head`); err != nil {
		return result, err
	}
	return result, c.to.Get(ctx, &result.Head, `SELECT seq, hash FROM ledger_head`)
}

// sameInBoth fails unless a query of one value has the same answer on both sides.
func sameInBoth[T comparable](ctx context.Context, c *copier, what, query string) error {
	var source, target T
	if err := errors.Join(c.from.QueryRowContext(ctx, query).Scan(&source), c.to.Get(ctx, &target, query)); err != nil {
		return fmt.Errorf("read the %s: %w", what, err)
	}
	if source != target {
		return fmt.Errorf("the %s is %v in the source and %v in the target", what, source, target)
	}
	return nil
}

// survey returns the tables to copy, each after those it refers to, and counts their rows.
func (c *copier) survey(ctx context.Context) (shapes []shape, err error) {
	for _, t := range table.Portable() {
		s, err := commonShape(ctx, c.from, c.to.SQL(), t.Name)
		if err != nil {
			return nil, fmt.Errorf("table %s: %w", t.Name, err)
		}
		var rows int64
		if err := c.from.QueryRowContext(ctx, `SELECT count(*) FROM `+t.Name).Scan(&rows); err != nil {
			return nil, err
		}
		shapes = append(shapes, s)
		c.progress.Total += rows
	}
	return shapes, nil
}

// clear empties the target, unless it holds data, and keeps others from writing to it.
func (c *copier) clear(ctx context.Context, shapes []shape) error {
	if c.postgres {
		for _, s := range shapes {
			if _, err := c.to.Exec(ctx, `LOCK TABLE `+s.table+` IN EXCLUSIVE MODE`); err != nil {
				return err
			}
		}
	}
	if name, err := table.FirstWithData(ctx, c.to, table.Portable()); err != nil {
		return err
	} else if name != "" {
		return fmt.Errorf("%w, in table %s", ErrNotEmpty, name)
	}
	for _, s := range slices.Backward(shapes) {
		if _, err := c.to.Exec(ctx, `DELETE FROM `+s.table); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) compare(ctx context.Context, s shape, sent tally) error {
	stored, err := c.read(ctx, c.to.SQL(), s, func(store.Row) error { return nil })
	switch {
	case err != nil:
		return err
	case stored.rows != sent.rows:
		return fmt.Errorf("the source has %d rows and the target %d", sent.rows, stored.rows)
	case stored.sum != sent.sum:
		return errors.New("the target's rows are as many as the source's, but not the same")
	}
	return nil
}
