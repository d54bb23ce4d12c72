package store

import (
	"context"
	"database/sql/driver"
	"errors"
)

// maxPrepared is above the number of distinct queries in the portal.
const maxPrepared = 256

// preparing opens SQLite connections that keep their statements compiled.
// Compiling a query costs this driver several times what running it does, and
// database/sql can keep a statement only by taking a connection, which inside a
// transaction on the one writer it cannot have.
type preparing struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

func (p preparing) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := p.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &preparedConn{conn.(sqliteConn), map[string]sqliteStmt{}}, nil
}

// preparedConn needs no lock: database/sql makes one call at a time on a
// connection, closing its rows included.
type preparedConn struct {
	sqliteConn
	idle map[string]sqliteStmt
}

// take gives out a statement for one use, so that no two share one.
func (c *preparedConn) take(ctx context.Context, query string) (sqliteStmt, error) {
	if stmt, ok := c.idle[query]; ok {
		delete(c.idle, query)
		return stmt, nil
	}
	stmt, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return stmt.(sqliteStmt), nil
}

// giveBack keeps a statement whose use ended with err, unless that is an error.
func (c *preparedConn) giveBack(query string, stmt sqliteStmt, err error) error {
	if _, twin := c.idle[query]; err != nil || twin {
		if closeErr := stmt.Close(); err == nil {
			return closeErr
		}
		return err
	}
	if len(c.idle) >= maxPrepared {
		err = c.closeIdle()
	}
	c.idle[query] = stmt
	return err
}

func (c *preparedConn) closeIdle() (err error) {
	for _, stmt := range c.idle {
		err = errors.Join(err, stmt.Close())
	}
	clear(c.idle)
	return err
}

func (c *preparedConn) Close() error { return errors.Join(c.closeIdle(), c.sqliteConn.Close()) }

func (c *preparedConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	stmt, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	result, err := stmt.ExecContext(ctx, args)
	return result, c.giveBack(query, stmt, err)
}

func (c *preparedConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	stmt, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.QueryContext(ctx, args)
	if err != nil {
		return nil, c.giveBack(query, stmt, err)
	}
	return preparedRows{rows, func(err error) error { return c.giveBack(query, stmt, err) }}, nil
}

type preparedRows struct {
	driver.Rows
	closed func(error) error
}

func (r preparedRows) Close() error { return r.closed(r.Rows.Close()) }

// ColumnTypeDatabaseTypeName passes on the driver's, which embedding hides.
func (r preparedRows) ColumnTypeDatabaseTypeName(index int) string {
	return r.Rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(index)
}
