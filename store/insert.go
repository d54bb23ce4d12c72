package store

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// rowsPerStatement is where larger statements stop paying on PostgreSQL.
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
	_, err := db.writer.ExecContext(ctx, query+returningDurably, args...)
	return err
}

// Insert adds rows to a table, given as "table (column, ...)", in the way that
// is fastest on each database.
func (tx *Tx) Insert(ctx context.Context, into string, rows []Row) error {
	if !tx.db.postgres {
		_, err := tx.insertEach(ctx, into, rows, "")
		return err
	}
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		query, args := insertSQL(into, chunk)
		if _, err := tx.Exec(ctx, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// InsertNew is Insert that skips each row which would break a unique key, and
// reports for every row whether it was added. The first column must be a text
// column named id.
func (tx *Tx) InsertNew(ctx context.Context, into string, rows []Row) (added []bool, err error) {
	const skip = " ON CONFLICT DO NOTHING"
	if !tx.db.postgres {
		return tx.insertEach(ctx, into, rows, skip)
	}
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		query, args := insertSQL(into, chunk)
		var ids []string
		if err := tx.Select(ctx, &ids, query+skip+" RETURNING id", args...); err != nil {
			return nil, err
		}
		for _, row := range chunk {
			i := slices.IndexFunc(ids, func(id string) bool { return id == argument(row[0]) })
			if i >= 0 {
				ids = slices.Delete(ids, i, i+1) // of two rows with one id, only the first was added
			}
			added = append(added, i >= 0)
		}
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
