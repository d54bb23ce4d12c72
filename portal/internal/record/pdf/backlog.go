package pdf

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

// A document is still to archive while it has no copy and some citizen's row for
// it is due. pdf_backlog keeps their count, since there may be a million.

const (
	followerName = "archive"
	// maxUnread is how many unread events Backlog looks into.
	maxUnread = 2000

	countUncopied = `
		SELECT count(DISTINCT document_id) FROM pdf_access AS a
		WHERE due_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM pdf_copies AS c WHERE c.document_id = a.document_id)`
	// Conditions on d.document_id. As scalar subqueries they are one step into an
	// index, however many citizens share the document and whatever the planner believes.
	hasNoCopy = `(SELECT 1 FROM pdf_copies AS c WHERE c.document_id = d.document_id) IS NULL`
	isDue     = `d.document_id = coalesce((SELECT min(a.document_id) FROM pdf_access AS a WHERE a.due_at IS NOT NULL AND a.document_id >= d.document_id), '')`

	lastRead = `coalesce((SELECT seq FROM ledger_cursors WHERE name = '` + followerName + `'), 0)`
)

// counted runs change, which may add or remove a due row or a copy of the given
// documents, and moves the count by what it did. Every such change goes through it.
func counted(ctx context.Context, tx *store.Tx, documentIDs []string, change func() error) error {
	if err := tx.Lock(ctx, "archive"); err != nil {
		return err
	}
	before, err := countAmong(ctx, tx, documentIDs)
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	after, err := countAmong(ctx, tx, documentIDs)
	if err != nil || after == before {
		return err
	}
	err = tx.Get(ctx, new(int64), `UPDATE pdf_backlog SET documents = documents + $1 RETURNING documents`, after-before)
	if errors.Is(err, store.ErrNotFound) {
		_, err = tx.Exec(ctx, `INSERT INTO pdf_backlog (id, documents) VALUES (1, (`+countUncopied+`))`)
	}
	return err
}

// countAmong counts those of some documents that are still to archive.
func countAmong(ctx context.Context, tx *store.Tx, documentIDs []string) (n int64, err error) {
	for chunk := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(documentIDs))), 50) {
		rows, args := make([]string, len(chunk)), make([]any, len(chunk))
		for i, id := range chunk {
			rows[i], args[i] = "($"+strconv.Itoa(i+1)+")", id
		}
		var some int64
		err := tx.Get(ctx, &some, `
			SELECT count(*) FROM (SELECT column1 AS document_id FROM (VALUES `+strings.Join(rows, ", ")+`) AS given) AS d
			WHERE `+hasNoCopy+` AND `+isDue, args...)
		if err != nil {
			return 0, err
		}
		n += some
	}
	return n, nil
}

// Backlog is how many documents are still to archive. While the archiver is over
// 2,000 events behind the ledger, as in a burst, each of them counts as one.
func (s *Service) Backlog(ctx context.Context) (int64, error) {
	if !s.cfg.Archive {
		return 0, nil
	}
	total, err := s.plusUnread(ctx, `SELECT documents FROM pdf_backlog`)
	if err == nil && !total.Valid {
		total, err = s.plusUnread(ctx, countUncopied)
	}
	return total.Int64, err
}

// plusUnread adds to a count the documents of unread events that will join it.
// It is one statement, so that an event which is read meanwhile counts once.
func (s *Service) plusUnread(ctx context.Context, count string) (n sql.NullInt64, err error) {
	err = s.db.Get(ctx, &n, `
		SELECT (`+count+`) + CASE WHEN head.seq - `+lastRead+` > $1 THEN head.seq - `+lastRead+` ELSE (
			SELECT count(DISTINCT document_id) FROM (
				SELECT coalesce(n.citizen_id, f.citizen_id) AS citizen_id, coalesce(n.case_id, '') AS case_id,
				       coalesce(n.document_id, f.document_id) AS document_id
				FROM (SELECT type, notification_id, filing_id FROM ledger_events WHERE seq > `+lastRead+` ORDER BY seq LIMIT $1) AS e
				LEFT JOIN notices AS n ON e.type = $2 AND n.id = e.notification_id
				LEFT JOIN filings AS f ON e.type = $3 AND f.id = e.filing_id
			) AS d
			WHERE `+hasNoCopy+` AND NOT (`+isDue+`)
			  AND (SELECT 1 FROM pdf_access AS a WHERE a.citizen_id = d.citizen_id AND a.case_id = d.case_id AND a.document_id = d.document_id) IS NULL
		) END FROM ledger_head AS head`, maxUnread, ledger.NoticeAvailable, ledger.FilingSigned)
	return n, err
}
