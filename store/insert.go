package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// rowsPerStatement is the longest list of VALUES that PostgreSQL is sent.
const rowsPerStatement = 100

// Row is the values of one row to insert, in the order of its columns.
type Row []any

// Insert commits rows as [Tx.Insert] adds them.
func (db *DB) Insert(ctx context.Context, into string, rows []Row) error {
	return db.Write(ctx, func(tx *Tx) error { return tx.Insert(ctx, into, rows) })
}

// Insert adds rows to a table, given as "table (column, ...)", in the way that
// is fastest on each database.
func (tx *Tx) Insert(ctx context.Context, into string, rows []Row) error {
	return tx.InsertFunc(ctx, into, len(rows), func(i int) (Row, error) { return rows[i], nil })
}

// InsertFunc is Insert for rows that take time to make: PostgreSQL stores the first
// while row makes the next. It is called for each index in turn, and must not use tx.
func (tx *Tx) InsertFunc(ctx context.Context, into string, count int, row func(i int) (Row, error)) (err error) {
	if tx.db.postgres && count > rowsPerStatement {
		return tx.copyRows(ctx, into, count, row)
	}
	rows := make([]Row, count)
	for i := range rows {
		if rows[i], err = row(i); err != nil {
			return err
		}
	}
	if !tx.db.postgres || count == 0 {
		_, err = tx.insertEach(ctx, into, rows, "")
		return err
	}
	query, args := insertSQL(into, rows)
	_, err = tx.Exec(ctx, query, args...)
	return err
}

// InsertNew is Insert that skips each row which would break a unique key, and
// reports for every row whether it was added. The first column must be a text
// column named id.
func (tx *Tx) InsertNew(ctx context.Context, into string, rows []Row) (added []bool, err error) {
	const skip = " ON CONFLICT DO NOTHING"
	var (
		query string
		args  []any
	)
	switch {
	case !tx.db.postgres || len(rows) == 0:
		return tx.insertEach(ctx, into, rows, skip)
	case len(rows) <= rowsPerStatement:
		query, args = insertSQL(into, rows)
	default:
		if query, args, err = insertArraysSQL(into, rows); err != nil {
			return nil, err
		}
	}
	var ids []string
	if err := tx.Select(ctx, &ids, query+skip+" RETURNING id", args...); err != nil {
		return nil, err
	}
	inserted := make(map[string]bool, len(ids))
	for _, id := range ids {
		inserted[id] = true
	}
	for _, row := range rows {
		id, _ := argument(row[0]).(string)
		added = append(added, inserted[id])
		delete(inserted, id) // of two rows with one id, only the first was added
	}
	return added, nil
}

// insertEach runs a statement for each row: in SQLite that costs no round trip,
// and one short statement stays compiled.
func (tx *Tx) insertEach(ctx context.Context, into string, rows []Row, suffix string) (added []bool, err error) {
	if len(rows) == 0 {
		return nil, nil
	}
	query := "INSERT INTO " + into + " VALUES (?" + strings.Repeat(",?", len(rows[0])-1) + ")" + suffix
	for _, row := range rows {
		n, err := tx.Exec(ctx, query, row...)
		if err != nil {
			return nil, err
		}
		added = append(added, n > 0)
	}
	return added, nil
}

func insertSQL(into string, rows []Row) (query string, args []any) {
	var b strings.Builder
	b.WriteString("INSERT INTO " + into + " VALUES ")
	for i, row := range rows {
		if i > 0 {
			b.WriteByte(',')
		}
		separator := "($"
		for _, value := range row {
			args = append(args, value)
			b.WriteString(separator)
			b.WriteString(strconv.Itoa(len(args)))
			separator = ",$"
		}
		b.WriteByte(')')
	}
	return b.String(), args
}

// InsertMostlyNew is InsertNew for rows that seldom conflict. PostgreSQL is first
// sent many as if none did, which is far quicker. If one does, the server logs its key.
func (tx *Tx) InsertMostlyNew(ctx context.Context, into string, rows []Row) (added []bool, err error) {
	if !tx.db.postgres || len(rows) <= rowsPerStatement {
		return tx.InsertNew(ctx, into, rows)
	}
	if _, err := tx.Exec(ctx, `SAVEPOINT mostly_new`); err != nil {
		return nil, err
	}
	if err := tx.Insert(ctx, into, rows); !conflicted(err) {
		return slices.Repeat([]bool{err == nil}, len(rows)), err
	}
	if _, err := tx.Exec(ctx, `ROLLBACK TO mostly_new`); err != nil {
		return nil, err
	}
	return tx.InsertNew(ctx, into, rows)
}
