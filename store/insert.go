package store

import (
	"context"
	"strconv"
	"strings"
)

// rowsPerStatement is the longest list of VALUES that PostgreSQL is sent.
const rowsPerStatement = 100

// Row is the values of one row to insert, in the order of its columns.
type Row []any

// Insert commits rows as [Tx.Insert] adds them. What fits one statement needs
// no transaction around it on PostgreSQL, which saves two round trips of three.
func (db *DB) Insert(ctx context.Context, into string, rows []Row) error {
	if !db.postgres || len(rows) == 0 || len(rows) > rowsPerStatement {
		return db.Write(ctx, func(tx *Tx) error { return tx.Insert(ctx, into, rows) })
	}
	query, args := db.bind(insertSQL(into, rows))
	_, err := db.writer.ExecContext(ctx, "WITH inserted AS ("+query+") "+selectDurably, args...)
	return err
}

// Insert adds rows to a table, given as "table (column, ...)", in the way that
// is fastest on each database.
func (tx *Tx) Insert(ctx context.Context, into string, rows []Row) error {
	switch {
	case !tx.db.postgres || len(rows) == 0:
		_, err := tx.insertEach(ctx, into, rows, "")
		return err
	case len(rows) > rowsPerStatement:
		return tx.copyRows(ctx, into, rows)
	}
	query, args := insertSQL(into, rows)
	_, err := tx.Exec(ctx, query, args...)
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
