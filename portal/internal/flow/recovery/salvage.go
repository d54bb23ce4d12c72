package recovery

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// padToHeader gives a database that was cut short the length that its header
// states. SQLite refuses the whole of a shorter file, and only the empty pages of this one.
func padToHeader(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	var header [100]byte
	if _, err := io.ReadFull(file, header[:]); err != nil || string(header[:15]) != "SQLite format 3" {
		return errors.New("its " + store.SQLiteFile + " does not begin as a database does")
	}
	pageSize := int64(binary.BigEndian.Uint16(header[16:]))
	stated := pageSize * int64(binary.BigEndian.Uint32(header[28:]))
	info, err := file.Stat()
	if err != nil || info.Size() >= stated {
		return err
	}
	// The page that was cut goes whole, or its rows would be read with zeros in them.
	return errors.Join(file.Truncate(info.Size()-info.Size()%pageSize), file.Truncate(stated))
}

// salvage replaces a damaged s.db with a new database in dir, which has every row that could be read.
func (s *source) salvage(ctx context.Context, dir string) error {
	sound, err := store.Open(ctx, store.Config{Dir: dir, Now: s.db.Now})
	if err != nil {
		return err
	}
	damaged := s.db
	defer damaged.Close()
	s.db = sound
	if err := migrations.Up(ctx, sound); err != nil {
		return err
	}
	ours, err := migrations.Latest()
	if err != nil {
		return err
	}
	var (
		theirs  int
		present []string
	)
	if err := damaged.Select(ctx, &present, `SELECT name FROM sqlite_schema`); err != nil {
		return fmt.Errorf("its list of tables cannot be read: %w", err)
	}
	if err := damaged.Get(ctx, &theirs, `SELECT max(version_id) FROM goose_db_version`); err == nil && theirs > ours {
		return fmt.Errorf("it has schema %d and this build knows only %d: run the later build", theirs, ours)
	}
	for _, t := range table.Portable() {
		if fates[t.Name].left == "" && slices.Contains(present, t.Name) {
			if err := s.salvageTable(ctx, damaged, t.Name); err != nil {
				return fmt.Errorf("salvage %s: %w", t.Name, err)
			}
		}
	}
	return nil
}

// salvageTable reads a table in the order of its row numbers. At a damaged page it
// tries the following numbers one by one, and then in growing steps, until one is
// on a page that it can read.
func (s *source) salvageTable(ctx context.Context, damaged *store.DB, name string) error {
	const triesPerStep, lastRow = 200, 1 << 36
	columns, err := damaged.Columns(ctx, name)
	if err != nil {
		return err
	}
	known, err := s.db.Columns(ctx, name)
	if err != nil {
		return err
	}
	columns = slices.DeleteFunc(columns, func(c string) bool { return !slices.Contains(known, c) })
	read := 0
	for after, misses := int64(0), 0; after < lastRow; {
		rows, last, readErr := readBatch(ctx, damaged, name, columns, after)
		if store.Unavailable(readErr) {
			return readErr
		} else if readErr == nil && len(rows) == 0 {
			break
		}
		if len(rows) == 0 || last <= after {
			s.damaged[name] = true
			after += 1 << (misses / triesPerStep)
			misses++
			continue
		}
		if err := s.keep(ctx, name, rows, read == 0); err != nil {
			return err
		}
		after, misses, read = last, 0, read+len(rows)
	}
	if s.damaged[name] && name != "ledger_events" { // takeEvents says which of those matter
		s.unread.add("some rows of %s, of which %d could be read", name, read)
	}
	return nil
}

// keep adds rows to the sound database, but for those that are garbled or whose parent was lost.
func (s *source) keep(ctx context.Context, name string, rows []row, first bool) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if first { // a migration gives some tables their one row
			if _, err := tx.Exec(ctx, `DELETE FROM `+name); err != nil {
				return err
			}
		}
		for _, r := range rows {
			if _, err := insertRow(ctx, tx, name, r); store.Unavailable(err) {
				return err
			} else if err != nil {
				s.damaged[name] = true
			}
		}
		return nil
	})
}

// dropOrphans makes the rows that were salvaged fit to merge. A notice that is
// lost, or whose citizen is, comes back when its callback is applied again.
func (m *merger) dropOrphans(ctx context.Context) error {
	lost := m.other.damaged
	var statements []string
	if lost["citizens"] {
		if err := m.dropNobodysNotices(ctx); err != nil {
			return err
		}
	}
	if lost["citizens"] || lost["notices"] {
		statements = append(statements, `UPDATE callbacks SET status = 'pending', kept = false, documents_done = 0 WHERE kept OR brought_notices`)
	}
	if lost["filing_attempts"] {
		// The first attempt's key can be worked out, and sending under it again is safe until the deadline.
		statements = append(statements, `
			UPDATE filings SET status = 'pending' WHERE status = 'signing' AND id NOT IN (SELECT filing_id FROM filing_attempts WHERE status = 'queued')`, `
			INSERT INTO filing_attempts (filing_id, number, status, unanswered, document_id, session_id, official_number, failure_reason, polls)
			SELECT id, 1, CASE WHEN status IN ('pending', 'signed') THEN status ELSE 'unknown' END, 1, document_id, '', official_number, '', 0
			FROM filings WHERE true ON CONFLICT DO NOTHING`, `
			DELETE FROM filing_attempts AS a
			WHERE number > (SELECT count(*) FROM filing_attempts WHERE filing_id = a.filing_id AND number <= a.number)`)
	}
	return m.other.exec(ctx, statements...)
}

// dropNobodysNotices drops the notices of citizens whom neither database has.
func (m *merger) dropNobodysNotices(ctx context.Context) error {
	return eachWhere(ctx, m.other.db, "notices", []string{"id", "citizen_id"}, `citizen_id NOT IN (SELECT id FROM citizens)`, func(rows []row) error {
		var known []string
		if err := m.tx.Select(ctx, &known, `SELECT id FROM citizens WHERE id IN ($1)`, texts(rows, "citizen_id")); err != nil {
			return err
		}
		_, err := m.other.db.Exec(ctx, `DELETE FROM notices WHERE id IN ($1) AND citizen_id NOT IN ($2)`, texts(rows, "id"), known)
		return err
	})
}

func (s *source) exec(ctx context.Context, statements ...string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error { return execAll(ctx, tx, statements) })
}
