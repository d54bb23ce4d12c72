package store

import (
	"context"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
)

// Columns returns the names of a table's columns, in their order.
func (db *DB) Columns(ctx context.Context, table string) ([]string, error) {
	rows, err := db.reader.QueryContext(ctx, `SELECT * FROM `+table+` LIMIT 0`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	return names, rows.Err()
}

// Each is Select for a caller that has no type for the rows. A value is nil, or
// a string, []byte, int64, bool or time.Time in UTC, the same on both databases.
// visit runs while a connection is held, so it must not wait for anything, nor
// use the database.
func (db *DB) Each(ctx context.Context, visit func(Row) error, query string, args ...any) error {
	query, args = db.bind(query, args)
	rows, err := db.reader.QueryxContext(ctx, query, args...)
	if err != nil {
		return err
	}
	return each(rows, visit)
}

// Each is [DB.Each] inside the transaction.
func (tx *Tx) Each(ctx context.Context, visit func(Row) error, query string, args ...any) error {
	query, args = tx.db.bind(query, args)
	rows, err := tx.tx.QueryxContext(tx.db.statementContext(ctx), query, args...)
	if err != nil {
		return err
	}
	return each(rows, visit)
}

func each(rows *sqlx.Rows, visit func(Row) error) error {
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	for rows.Next() {
		row, err := rows.SliceScan()
		if err != nil {
			return err
		}
		for i, value := range row {
			switch v := value.(type) {
			case time.Time:
				row[i] = v.UTC()
			case int64:
				if strings.EqualFold(columns[i].DatabaseTypeName(), "boolean") { // SQLite keeps it as a number
					row[i] = v != 0
				}
			}
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
