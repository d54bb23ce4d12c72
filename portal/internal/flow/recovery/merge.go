package recovery

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
)

// A job's ID means nothing in another database. A row that had work ahead gets
// noJob, which no job has, and the watchdog then gives it one.
const (
	jobColumn = "job_id"
	noJob     = int64(0)
)

func (m *merger) mergeTables(ctx context.Context) error {
	for _, t := range table.Portable() {
		f := fates[t.Name]
		if !f.merged() {
			continue
		}
		columns, err := m.other.db.Columns(ctx, t.Name)
		if err == nil {
			err = m.other.eachBatch(ctx, t.Name, columns, func(rows []row) error { return m.mergeBatch(ctx, t.Name, f, columns, rows) })
		}
		if err != nil {
			return fmt.Errorf("merge %s: %w", t.Name, err)
		}
	}
	return nil
}

func (m *merger) mergeBatch(ctx context.Context, name string, f fate, columns []string, rows []row) error {
	if f.parent != "" { // a row goes the way of its parent, if that was not brought back
		var parents []string
		if err := m.tx.Select(ctx, &parents, `SELECT id FROM `+f.parent+` WHERE id IN ($1)`, texts(rows, f.subject)); err != nil {
			return err
		}
		rows = slices.DeleteFunc(rows, func(r row) bool { return !slices.Contains(parents, r.text(f.subject)) })
	}
	if f.rule == nil {
		columns = f.key
	}
	ours, err := matching(ctx, m.tx, name, columns, f.key, rows)
	if err != nil {
		return err
	}
	own, err := m.ownActs(ctx, f, rows)
	if err != nil {
		return err
	}
	for _, theirs := range rows {
		if f.only != nil && !f.only(theirs, m.graft.Common.Seq) {
			continue
		}
		p := pair{live: ours[theirs.key(f.key)], other: theirs, own: own[theirs.text(f.subject)], common: m.graft.Common.Seq, blank: m.blank}
		if f.adapt != nil {
			f.adapt(p)
		}
		switch {
		case p.live == nil && !p.own.any(f.deliberate...):
			err = m.add(ctx, name, f, theirs)
			ours[theirs.key(f.key)] = theirs // a table with no primary key may have it twice
		case p.live != nil && f.rule != nil && len(p.live.differences(theirs)) > 0:
			err = m.change(ctx, name, f, p)
		case p.live != nil:
			err = m.bringBlob(ctx, f, theirs) // which an earlier run may have been unable to read
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) add(ctx context.Context, name string, f fate, r row) error {
	if r[jobColumn] != nil {
		r[jobColumn] = noJob
	}
	added, err := insertRow(ctx, m.tx, name, r)
	if err != nil {
		return err
	} else if !added {
		m.report.clashes.add("%s %s was left out: %s", name, r.key(f.key), cmp.Or(f.ifTaken, "another row here takes its place"))
		return nil
	}
	m.report.count(name, 1)
	return m.bringBlob(ctx, f, r)
}

func (m *merger) change(ctx context.Context, name string, f fate, p pair) error {
	merged := f.rule(p)
	columns := merged.differences(p.live)
	if len(columns) == 0 {
		if f.ifKept != "" {
			m.report.clashes.add("the other %s was left out: %s", name, f.ifKept)
		}
		return nil
	}
	if p.live[jobColumn] != nil || p.other[jobColumn] != nil {
		merged, columns = merged.with(row{jobColumn: noJob}, jobColumn), append(columns, jobColumn)
	}
	if err := updateRow(ctx, m.tx, name, f.key, columns, merged); err != nil {
		return err
	}
	m.report.count(name, 1)
	if f.changed != nil {
		if err := f.changed(ctx, m.tx, merged, columns); err != nil {
			return err
		}
	}
	return m.bringBlob(ctx, f, merged)
}

// removeRows deletes what the other database has deleted since the backup. Of a
// damaged table that cannot be told.
func (m *merger) removeRows(ctx context.Context) error {
	for _, t := range slices.Backward(table.Portable()) {
		if f := fates[t.Name]; f.deliberate != nil && !m.other.damaged[t.Name] && !m.other.damaged[f.parent] {
			if err := m.removeFrom(ctx, t.Name, f); err != nil {
				return fmt.Errorf("remove from %s: %w", t.Name, err)
			}
		}
	}
	return nil
}

func (m *merger) removeFrom(ctx context.Context, name string, f fate) error {
	key := f.key[0]
	return eachWhere(ctx, m.tx, name, []string{key, f.subject}, "true", func(rows []row) error {
		theirs, err := matching(ctx, m.other.db, name, f.key, f.key, rows)
		if err != nil {
			return err
		}
		own, err := m.ownActs(ctx, f, rows)
		if err != nil {
			return err
		}
		for _, r := range rows {
			if theirs[r.key(f.key)] != nil || own[r.text(f.subject)].any(f.deliberate...) {
				continue
			}
			for _, statement := range append(slices.Clip(f.beforeRemoval), `DELETE FROM `+name+` WHERE `+key+` = $1`) {
				if _, err := m.tx.Exec(ctx, statement, r[key]); err != nil {
					return err
				}
			}
			m.report.count(name, 1)
		}
		return nil
	})
}
