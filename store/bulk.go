package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"fmt"
	"strings"
	"time"
)

// PostgreSQL takes longer to plan a long list of VALUES than to store it. These
// two ways of inserting have the same plan however many the rows are.

// copyRows streams rows into a table.
func (tx *Tx) copyRows(ctx context.Context, into string, count int, row func(int) (Row, error)) error {
	stream, err := tx.tx.PrepareContext(ctx, "COPY "+into+" FROM STDIN")
	if err != nil {
		return err
	}
	defer stream.Close()
	buffering := context.WithoutCancel(ctx) // the driver would start a goroutine for each row, to watch ctx
	for i := range count {
		values, err := row(i)
		if err != nil {
			return err
		}
		_, args := tx.db.bind("", values)
		if _, err := stream.ExecContext(buffering, args...); err != nil {
			return cmp.Or(ctx.Err(), err) // its end closes the stream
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
	return "INSERT INTO " + into + " SELECT unnest(" + strings.Join(arrays, "), unnest(") + ")", args, nil
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// arrayOf writes one column of rows as an array. The driver's own arrays take either bytes or NULL, not both.
func arrayOf(rows []Row, column int) (string, error) {
	array, separator := make([]byte, 0, 40*len(rows)), byte('{')
	for _, row := range rows {
		value, err := driver.DefaultParameterConverter.ConvertValue(argument(row[column]))
		if err != nil {
			return "", err
		}
		array, separator = append(array, separator), ','
		switch v := value.(type) {
		case nil:
			array = append(array, "NULL"...)
		case string:
			array = append(append(append(array, '"'), arrayEscapes.Replace(v)...), '"')
		case []byte:
			array = fmt.Appendf(array, `"\\x%x"`, v)
		case time.Time:
			array = v.AppendFormat(array, time.RFC3339Nano)
		default:
			array = fmt.Append(array, v)
		}
	}
	return string(append(array, '}')), nil
}
