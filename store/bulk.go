package store

import (
	"context"
	"database/sql/driver"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// PostgreSQL takes longer to plan a long list of VALUES than to store it. These
// two ways of inserting have the same plan however many the rows are.

// copyRows streams rows into a table.
func (tx *Tx) copyRows(ctx context.Context, into string, rows []Row) error {
	stream, err := tx.tx.PrepareContext(ctx, "COPY "+into+" FROM STDIN")
	if err != nil {
		return err
	}
	defer stream.Close()
	for _, row := range rows {
		_, args := tx.db.bind("", row)
		if _, err := stream.ExecContext(context.WithoutCancel(ctx), args...); err != nil { // a row is only buffered
			return err
		}
	}
	_, err = stream.ExecContext(ctx)
	return err
}

// insertArraysSQL is insertSQL with one array for each column. Unlike COPY, it can skip conflicts.
func insertArraysSQL(into string, rows []Row) (query string, args []any, err error) {
	table, columns, _ := strings.Cut(strings.TrimRight(into, ") \t\n"), "(")
	var arrays []string
	for i, column := range strings.Split(columns, ",") {
		literal, err := arrayOf(rows, i)
		if err != nil {
			return "", nil, fmt.Errorf("insert into %s: %w", into, err)
		}
		args = append(args, literal)
		// The second operand is never used, and gives the first its column's type.
		arrays = append(arrays, fmt.Sprintf("coalesce($%d, ARRAY[(NULL::%s).%s])", i+1, table, strings.TrimSpace(column)))
	}
	return "INSERT INTO " + into + " SELECT * FROM unnest(" + strings.Join(arrays, ", ") + ")", args, nil
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// arrayOf writes one column of rows as an array. The driver's own arrays take either bytes or NULL, not both.
func arrayOf(rows []Row, column int) (string, error) {
	elements := make([]string, len(rows))
	for i, row := range rows {
		value, err := driver.DefaultParameterConverter.ConvertValue(argument(row[column]))
		if err != nil {
			return "", err
		}
		switch v := value.(type) {
		case nil:
			elements[i] = "NULL"
		case string:
			elements[i] = `"` + arrayEscapes.Replace(v) + `"`
		case []byte:
			elements[i] = `"\\x` + hex.EncodeToString(v) + `"`
		case time.Time:
			elements[i] = v.Format(time.RFC3339Nano)
		default:
			elements[i] = fmt.Sprint(v)
		}
	}
	return "{" + strings.Join(elements, ",") + "}", nil
}
