package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net"
	"slices"
	"syscall"

	"github.com/lib/pq"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrNotFound is what Get returns when its query yields no row.
var ErrNotFound = sql.ErrNoRows

// ErrUnavailable marks, when wrapped, a failure to reach storage that
// [Unavailable] could not recognise by itself.
var ErrUnavailable = errors.New("storage is unavailable")

// outages are the errors that no change to the request or the code would avoid.
var outages = []error{
	ErrUnavailable, driver.ErrBadConn, sql.ErrConnDone,
	// Out of time. A transaction whose context ends reports only that it is done.
	context.DeadlineExceeded, context.Canceled, sql.ErrTxDone,
	syscall.ENOSPC, syscall.EDQUOT, syscall.EIO, syscall.EROFS, syscall.ESTALE, syscall.EMFILE, syscall.ENFILE,
}

// Unavailable reports whether the database or the disk is out of reach, full,
// read-only or too busy, so that the same call may succeed later.
func Unavailable(err error) bool {
	switch postgresClass(err) {
	case "08", "40", "53", "57", "58": // connection, rolled back, out of resources, shut down or cancelled, I/O
		return true
	}
	switch postgresCode(err) {
	case "25006", "25P03", "25P04", "55P03": // read-only, as after a failover; the three others are timeouts
		return true
	}
	switch sqliteCode(err) {
	case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_INTERRUPT, sqlite3.SQLITE_NOMEM,
		sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return true
	}
	return errors.As(err, new(*net.OpError)) || slices.ContainsFunc(outages, func(outage error) bool { return errors.Is(err, outage) })
}

// Rejected reports whether the database refused the data itself, so that
// trying again with the same data cannot succeed.
func Rejected(err error) bool {
	class, code := postgresClass(err), sqliteCode(err)
	return class == "22" || class == "23" || class == "54" || // bad data, broken constraint, too large
		code == sqlite3.SQLITE_CONSTRAINT || code == sqlite3.SQLITE_TOOBIG
}

// Unencodable reports whether the data was [Rejected] for a character that the
// database's encoding lacks, which cannot happen in UTF-8.
func Unencodable(err error) bool { return postgresCode(err) == "22P05" }

func conflicted(err error) bool { return postgresCode(err) == "23505" }
func deadlocked(err error) bool { return postgresCode(err) == "40P01" }

// postgresCode returns the SQLSTATE of err, or "" if PostgreSQL did not give it.
func postgresCode(err error) string {
	if e, ok := errors.AsType[*pq.Error](err); ok {
		return string(e.Code)
	}
	return ""
}

func postgresClass(err error) string {
	code := postgresCode(err)
	return code[:min(2, len(code))]
}

// sqliteCode returns the primary result code of err, or 0 if SQLite did not give it.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}
