package report

import (
	"context"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/store"
)

// A mark is something that is true of a notice or a filing. Chunks hold marks by
// number, so a migration that changes these must empty report_chunks.
type mark uint8

// timed marks a row whose wait is known: an opened notice, or a filing with a time of signature.
const timed mark = 1

// The marks of a notice.
const (
	opened            = timed
	acknowledged mark = 2
	handedOver   mark = 4
	withheld     mark = 8
)

// The marks of a filing. A part has no other.
const (
	signed    mark = 2
	refused   mark = 4
	abandoned mark = 8
	part      mark = 16
)

// markSets is how many combinations of marks there are.
const markSets = 32

// source is a table that reports count. Whatever changes a column that its query
// reads must append an event about that row.
type source struct {
	table string
	// eventColumn is the column of ledger_events that names a row of the table.
	eventColumn string
	// columns fill a row.
	columns string
	// acronym gives the document type of a row's type column.
	acronym func(string) string
}

var notices = source{
	table: "notices", eventColumn: "notification_id", acronym: acronymOf,
	columns: `id, available_at AS began, opened_at AS ended, coalesce(official_number, '') AS type,
		CASE WHEN acknowledged_at IS NULL THEN 0 ELSE 2 END +
		CASE WHEN handed_over_at IS NULL THEN 0 ELSE 4 END +
		CASE WHEN withheld_at IS NULL THEN 0 ELSE 8 END AS marks`,
}

var filings = source{
	table: "filings", eventColumn: "filing_id", acronym: strings.ToUpper,
	columns: `id, created_at AS began, signed_at AS ended, document_type AS type, procedure_slug,
		CASE WHEN parent_id <> '' THEN 16 WHEN status = 'signed' THEN 2 WHEN status = 'refused' THEN 4
		     WHEN status = 'abandoned' THEN 8 ELSE 0 END AS marks`,
}

var leadingAcronym = regexp.MustCompile(`^\pL[\pL\d_]{0,19}$`)

// acronymOf returns the acronym that starts an official number, as in RESO-2026-00000012, if one does.
func acronymOf(number string) string {
	first, _, cut := strings.Cut(number, "-")
	if first = strings.TrimSpace(first); !cut || !leadingAcronym.MatchString(first) {
		return ""
	}
	return strings.ToUpper(first)
}

// row is a notice or a filing, with the two ends of its wait.
type row struct {
	ID        string     `db:"id"`
	Began     time.Time  `db:"began"`
	Ended     *time.Time `db:"ended"`
	Type      string     `db:"type"`
	Procedure string     `db:"procedure_slug"`
	Marks     mark       `db:"marks"`
}

// readBatch is how many rows one query reads, so that none holds a connection for long.
const readBatch = 16 * chunkSize

// rows returns the first readBatch rows after one ID and up to another.
func (s source) rows(ctx context.Context, db *store.DB, after, last string) (rows []row, err error) {
	where, args := `id > $2`, []any{readBatch, after}
	// PostgreSQL takes a range with two ends to be small until it has statistics, and may then sort all of it.
	if last != afterEveryID {
		where, args = where+` AND id <= $3`, append(args, last)
	}
	err = db.Select(ctx, &rows, `SELECT `+s.columns+` FROM `+s.table+` WHERE `+where+` ORDER BY id LIMIT $1`, args...)
	return rows, err
}

// batches visits all the rows after one ID and up to another.
func (s source) batches(ctx context.Context, db *store.DB, after, last string, visit func([]row)) error {
	for {
		rows, err := s.rows(ctx, db, after, last)
		if err != nil {
			return err
		}
		if visit(rows); len(rows) < readBatch {
			return nil
		}
		after = rows[len(rows)-1].ID
	}
}

// factsOf keeps what a report needs of rows.
func (s source) factsOf(rows []row) (f facts) {
	places := map[kind]int{}
	for _, r := range rows {
		k := kind{s.acronym(r.Type), r.Procedure}
		place, known := places[k]
		if !known {
			place, places[k], f.kinds = len(f.kinds), len(f.kinds), append(f.kinds, k)
		}
		one := fact{at: r.Began.UnixMicro(), kind: place, marks: r.Marks}
		if r.Ended != nil && r.Marks != part {
			// Two replicas' clocks can put the end a moment before the beginning.
			one.marks, one.wait = one.marks|timed, uint32(min(max(r.Ended.Sub(r.Began)/time.Second, 0), math.MaxUint32))
		}
		f.list = append(f.list, one)
	}
	return f
}
