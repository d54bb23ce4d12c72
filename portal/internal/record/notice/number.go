package notice

import (
	"context"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fragment"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
)

// Numbers are indexed by following the ledger, so that callbacks do not pay for it.
const (
	indexBatch     = 2000 // events
	indexedThrough = `coalesce((SELECT seq FROM ledger_cursors WHERE name = 'numbers'), 0)`
)

// WithNumber returns a page of the notices whose case's or document's number
// matches a LIKE pattern in capitals. It takes no actor: its caller checks and
// records the search.
func (s *Service) WithNumber(ctx context.Context, pattern string, p page.Request) (list page.List[Notice], err error) {
	var waiting []string // one for each event, whether of a notice or not
	err = s.db.Select(ctx, &waiting, fmt.Sprintf(`
		SELECT coalesce(notification_id, '') FROM ledger_events WHERE seq > %s ORDER BY seq LIMIT %d`, indexedThrough, fragment.Many))
	if err != nil {
		return list, err
	}
	ids, narrowed, err := fragment.Notices.Find(ctx, s.db, pattern, waiting)
	if err != nil {
		return list, err
	}
	w := where{}.and("(case_number LIKE ? OR official_number LIKE ?)", pattern)
	if narrowed {
		if ids, err = s.withPresentIDs(ctx, ids); err != nil {
			return list, err
		}
		return s.page(ctx, p, w.and("id IN (?)", ids).few())
	}
	select {
	case s.listing <- struct{}{}:
		defer func() { <-s.listing }()
	case <-ctx.Done():
		return list, ctx.Err()
	}
	return s.page(ctx, p, w)
}

// withPresentIDs adds to ids those that a recovery has given to the same notices.
func (s *Service) withPresentIDs(ctx context.Context, ids []string) ([]string, error) {
	var present []string
	err := s.db.Select(ctx, &present, `SELECT id FROM former_ids WHERE former IN ($1)`, ids)
	return append(ids, present...), err
}

// IndexNumbers indexes a batch of notices for [Service.WithNumber], and reports
// whether there may be more. Two replicas may do the same batch, to no harm.
func (s *Service) IndexNumbers(ctx context.Context) (more bool, err error) {
	var at struct{ Done, Head int64 }
	if err := s.db.Get(ctx, &at, `SELECT `+indexedThrough+` AS done, seq AS head FROM ledger_head`); err != nil || at.Done >= at.Head {
		return false, err
	}
	to := min(at.Head, at.Done+indexBatch)
	var ids []string
	err = s.db.Select(ctx, &ids, `SELECT coalesce(notification_id, '') FROM ledger_events WHERE seq > $1 AND seq <= $2 AND type = $3`,
		at.Done, to, ledger.NoticeAvailable)
	if err == nil {
		ids, err = s.withPresentIDs(ctx, ids)
	}
	if err != nil {
		return false, err
	}
	var rows []struct{ ID, Numbers string }
	err = s.db.Select(ctx, &rows, `SELECT id, case_number || ' ' || coalesce(official_number, '') AS numbers FROM notices WHERE id IN ($1)`, ids)
	if err != nil {
		return false, err
	}
	texts := make(map[string]string, len(rows))
	for _, row := range rows {
		texts[row.ID] = row.Numbers
	}
	return to < at.Head, s.db.Write(ctx, func(tx *store.Tx) error {
		if err := fragment.Notices.Index(ctx, tx, texts); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `
			INSERT INTO ledger_cursors (name, seq) VALUES ('numbers', $1)
			ON CONFLICT (name) DO UPDATE SET seq = $1 WHERE ledger_cursors.seq < $1`, to)
		return err
	})
}
