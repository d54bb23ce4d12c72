package clone

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// lostJob takes the place of a job's ID. It says that the row needs a job, and
// no job ever has it, so the watchdog of package jobs makes one.
const lostJob int64 = 0

// shape is a table's columns, by name.
type shape struct {
	table   string
	columns []column
}

type column struct {
	name string
	kind kind
}

// kind is what a column holds, whatever each database calls it.
type kind string

const (
	text    kind = "text"
	bytes   kind = "bytes"
	integer kind = "integer"
	boolean kind = "boolean"
	instant kind = "time"
)

var kinds = map[string]kind{
	"TEXT": text, "BLOB": bytes, "BYTEA": bytes, "INTEGER": integer, "INT2": integer, "INT4": integer, "INT8": integer,
	"BOOLEAN": boolean, "BOOL": boolean, "TIMESTAMP": instant, "TIMESTAMPTZ": instant,
}

// commonShape fails if a column would be left behind, or would change its meaning.
func commonShape(ctx context.Context, from, to *sql.Tx, table string) (shape, error) {
	source, err := readColumns(ctx, from, table)
	if err != nil {
		return shape{}, err
	}
	target, err := readColumns(ctx, to, table)
	if err == nil && !slices.Equal(source, target) {
		err = fmt.Errorf("its columns are %v in the source and %v in the target", source, target)
	}
	return shape{table, source}, err
}

func readColumns(ctx context.Context, tx *sql.Tx, table string) (columns []column, err error) {
	rows, err := tx.QueryContext(ctx, "SELECT * FROM "+table+" LIMIT 0")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	for _, t := range types {
		k, known := kinds[t.DatabaseTypeName()]
		if !known {
			return nil, fmt.Errorf("column %s has type %s, which cannot be copied", t.Name(), t.DatabaseTypeName())
		}
		columns = append(columns, column{t.Name(), k})
	}
	slices.SortFunc(columns, func(a, b column) int { return strings.Compare(a.name, b.name) })
	return columns, rows.Err()
}

func (s shape) columnList() string {
	names := make([]string, len(s.columns))
	for i, c := range s.columns {
		names[i] = `"` + c.name + `"`
	}
	return strings.Join(names, ", ")
}

// portable returns a value as both databases can hold it. SQLite lets any column
// hold anything, so the column decides what the value is.
func (c column) portable(value any) (_ any, mended bool, err error) {
	switch v := value.(type) {
	case nil:
		return nil, false, nil
	case string:
		switch c.kind {
		case text:
			clean := store.Text(v)
			return clean, clean != v, nil
		case bytes:
			return []byte(v), false, nil
		}
	case []byte:
		if c.kind != bytes || v == nil { // SQLite's driver gives nil for no bytes, which would be stored as NULL
			return c.portable(string(v))
		}
		return v, false, nil
	case int64:
		switch {
		case c.name == "job_id":
			return lostJob, false, nil
		case c.kind == integer:
			return v, false, nil
		case c.kind == boolean:
			return v != 0, false, nil
		}
	case bool:
		return v, false, nil
	case time.Time:
		return v.UTC().Truncate(time.Microsecond), false, nil
	}
	return nil, false, fmt.Errorf("column %s is for %s, and holds a %T", c.name, c.kind, value)
}
