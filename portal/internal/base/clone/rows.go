package clone

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

const rowsPerReport = 500

// fill copies one table.
func (c *copier) fill(ctx context.Context, s shape) (tally, error) {
	into := s.table + " (" + s.columnList() + ")"
	if !c.postgres {
		return c.read(ctx, c.from, s, func(row store.Row) error { return c.to.Insert(ctx, into, []store.Row{row}) })
	}
	stream, err := c.to.SQL().PrepareContext(ctx, "COPY "+into+" FROM STDIN")
	if err != nil {
		return tally{}, err
	}
	sent, err := c.read(ctx, c.from, s, func(row store.Row) error {
		_, err := stream.ExecContext(ctx, row...)
		return err
	})
	if err == nil {
		_, err = stream.ExecContext(ctx) // ends the stream
	}
	if closeErr := stream.Close(); err != nil || closeErr != nil {
		return sent, errors.Join(err, closeErr)
	}
	// Until it has statistics, PostgreSQL plans for an empty table.
	_, err = c.to.Exec(ctx, "ANALYZE "+s.table)
	return sent, err
}

// read gives visit every row of a table, in the form that is the same on both databases.
func (c *copier) read(ctx context.Context, tx *sql.Tx, s shape, visit func(store.Row) error) (t tally, err error) {
	rows, err := tx.QueryContext(ctx, "SELECT "+s.columnList()+" FROM "+s.table)
	if err != nil {
		return t, err
	}
	defer rows.Close()
	row, places := make(store.Row, len(s.columns)), make([]any, len(s.columns))
	for i := range row {
		places[i] = &row[i]
	}
	c.progress.Table = s.table
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return t, err
		}
		for i, col := range s.columns {
			var mended bool
			if row[i], mended, err = col.portable(row[i]); err != nil {
				return t, fmt.Errorf("row %d: %w", t.rows+1, err)
			} else if mended {
				t.mended++
			}
		}
		t.add(row)
		if err := visit(row); err != nil {
			return t, err
		}
		if c.progress.Done++; t.rows%rowsPerReport == 0 {
			c.tell()
		}
	}
	c.tell()
	return t, rows.Err()
}

func (c *copier) tell() {
	if c.report != nil {
		c.report(c.progress)
	}
}

// tally sums up rows whatever their order, which spares both databases a sort.
type tally struct {
	rows, mended int64
	// sum adds the rows' SHA-256, as four numbers. Unlike with XOR, two equal rows do not cancel out.
	sum     [4]uint64
	encoded []byte
}

func (t *tally) add(row store.Row) {
	b := t.encoded[:0]
	number := func(tag byte, n int64) { b = binary.AppendVarint(append(b, tag), n) }
	for _, value := range row {
		switch v := value.(type) {
		case string:
			number('s', int64(len(v)))
			b = append(b, v...)
		case []byte:
			number('b', int64(len(v)))
			b = append(b, v...)
		case int64:
			number('i', v)
		case time.Time:
			number('t', v.UnixMicro())
		default: // NULL or a boolean
			b = fmt.Appendf(b, "(%v)", v)
		}
	}
	hash := sha256.Sum256(b)
	for i := range t.sum {
		t.sum[i] += binary.BigEndian.Uint64(hash[8*i:])
	}
	t.encoded = b
	t.rows++
}
