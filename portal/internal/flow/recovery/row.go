package recovery

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// A batch ends at whichever of these it reaches first.
const (
	batchRows  = 100
	batchBytes = 4 << 20
)

// row is a row of any table, by column, with values as [store.DB.Each] gives them.
type row map[string]any

func (r row) text(column string) string {
	text, _ := r[column].(string)
	return text
}

func (r row) number(column string) int64 {
	number, _ := r[column].(int64)
	return number
}

func (r row) bytes(column string) []byte {
	content, _ := r[column].([]byte)
	return content
}

// time is zero for NULL.
func (r row) time(column string) time.Time {
	at, _ := r[column].(time.Time)
	return at
}

// key joins the values of some columns.
func (r row) key(columns []string) string {
	values := make([]string, len(columns))
	for i, c := range columns {
		values[i] = fmt.Sprint(r[c])
	}
	return strings.Join(values, "/")
}

// with returns a copy of r that has some columns from another row.
func (r row) with(from row, columns ...string) row {
	r = maps.Clone(r)
	for _, c := range columns {
		r[c] = from[c]
	}
	return r
}

// differences names the columns in which two rows differ, apart from their jobs.
func (r row) differences(other row) (columns []string) {
	for c, value := range r {
		if c != jobColumn && !sameValue(value, other[c]) {
			columns = append(columns, c)
		}
	}
	slices.Sort(columns)
	return columns
}

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case []byte:
		b, ok := b.([]byte)
		return ok && bytes.Equal(a, b)
	case time.Time:
		b, ok := b.(time.Time)
		return ok && a.Equal(b)
	}
	return a == b
}

func newRow(columns []string, values store.Row) (r row, size int) {
	r = make(row, len(columns))
	for i, c := range columns {
		r[c] = values[i]
		switch v := values[i].(type) {
		case string:
			size += len(v)
		case []byte:
			if size += len(v); v == nil {
				r[c] = []byte{} // which is not NULL
			}
		}
	}
	return r, size
}

// reader is a database or a transaction.
type reader interface {
	store.Querier
	Each(ctx context.Context, visit func(store.Row) error, query string, args ...any) error
}

var errBatchFull = errors.New("the batch is full")

// readBatch returns the rows of a SQLite table that follow a row number, and the
// number of the last. With an error it returns those read before it.
func readBatch(ctx context.Context, db *store.DB, table string, columns []string, after int64) (rows []row, last int64, err error) {
	total := 0
	err = db.Each(ctx, func(values store.Row) error {
		r, size := newRow(columns, values[1:])
		last, _ = values[0].(int64)
		if rows, total = append(rows, r), total+size; total >= batchBytes {
			return errBatchFull
		}
		return nil
	}, `SELECT rowid, `+strings.Join(columns, ", ")+` FROM `+table+` WHERE rowid > $1 ORDER BY rowid LIMIT $2`, after, batchRows)
	if errors.Is(err, errBatchFull) {
		err = nil
	}
	return rows, last, err
}

// eachBatch visits some columns of a table of the private copy. visit may change it.
func (s *source) eachBatch(ctx context.Context, table string, columns []string, visit func([]row) error) error {
	for after := int64(0); ; {
		rows, last, err := readBatch(ctx, s.db, table, columns, after)
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := visit(rows); err != nil {
			return err
		}
		after = last
	}
}

// selectRows returns some columns of the rows that meet a condition.
func selectRows(ctx context.Context, db reader, table string, columns []string, condition string, args ...any) (rows []row, err error) {
	err = db.Each(ctx, func(values store.Row) error {
		r, _ := newRow(columns, values)
		rows = append(rows, r)
		return nil
	}, `SELECT `+strings.Join(columns, ", ")+` FROM `+table+` WHERE `+condition, args...)
	return rows, err
}

// eachWhere visits some columns, of which the first is a text key, of the rows that
// meet a condition. visit may use db.
func eachWhere(ctx context.Context, db reader, table string, columns []string, condition string, visit func([]row) error) error {
	key := table + "." + columns[0] // with its table, since it may be among the columns twice
	for after := ""; ; {
		rows, err := selectRows(ctx, db, table, columns, condition+` AND `+key+` > $1 ORDER BY `+key+` LIMIT $2`, after, batchRows)
		if err != nil || len(rows) == 0 {
			return err
		}
		after = rows[len(rows)-1].text(columns[0])
		if err := visit(rows); err != nil {
			return err
		}
	}
}

// matching returns, by key, the rows of a table that have the key of one of those
// given. columns must include key.
func matching(ctx context.Context, db reader, table string, columns, key []string, like []row) (map[string]row, error) {
	var args []any
	conditions := []string{}
	for _, r := range like {
		conditions = append(conditions, "("+equalities(r, key, " AND ", &args)+")")
	}
	rows, err := selectRows(ctx, db, table, columns, cmp.Or(strings.Join(conditions, " OR "), "false"), args...)
	found := make(map[string]row, len(rows))
	for _, r := range rows {
		found[r.key(key)] = r
	}
	return found, err
}

// equalities writes "column = $n" for each column, and adds r's values to args.
// With no column it is true of every row.
func equalities(r row, columns []string, separator string, args *[]any) string {
	if len(columns) == 0 {
		return "true"
	}
	terms := make([]string, len(columns))
	for i, c := range columns {
		*args = append(*args, r[c])
		terms[i] = c + " = $" + strconv.Itoa(len(*args))
	}
	return strings.Join(terms, separator)
}

// insertRow reports false if a unique key of r is taken.
func insertRow(ctx context.Context, tx *store.Tx, table string, r row) (added bool, err error) {
	columns := slices.Sorted(maps.Keys(r))
	args, marks := make([]any, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		args[i], marks[i] = r[c], "$"+strconv.Itoa(i+1)
	}
	n, err := tx.Exec(ctx, `INSERT INTO `+table+` (`+strings.Join(columns, ", ")+`) VALUES (`+strings.Join(marks, ", ")+`) ON CONFLICT DO NOTHING`, args...)
	return n > 0, err
}

func updateRow(ctx context.Context, tx *store.Tx, table string, key, columns []string, r row) error {
	var args []any
	query := `UPDATE ` + table + ` SET ` + equalities(r, columns, ", ", &args) + ` WHERE ` + equalities(r, key, " AND ", &args)
	_, err := tx.Exec(ctx, query, args...)
	return err
}

func execAll(ctx context.Context, tx *store.Tx, statements []string) error {
	for _, statement := range statements {
		if _, err := tx.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func texts(rows []row, column string) []string {
	values := make([]string, len(rows))
	for i, r := range rows {
		values[i] = r.text(column)
	}
	return values
}
