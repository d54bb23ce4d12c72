package filing

import (
	"context"
	"fmt"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fragment"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	indexBatch = 200
	// unindexed is spelt, and ordered, as the index filings_to_index is. A filing
	// enters it when it is made, and whenever one of its numbers changes.
	unindexed = `FROM filings WHERE indexed_numbers <> official_number || ' ' || case_number ORDER BY indexed_numbers`
)

// Index indexes a batch of filings for searches, and reports whether there may be more.
func (s *Service) Index(ctx context.Context) (more bool, err error) {
	var rows []struct{ ID, Reference, Numbers string }
	err = s.db.Select(ctx, &rows, fmt.Sprintf(`SELECT id, reference, official_number || ' ' || case_number AS numbers %s LIMIT %d`, unindexed, indexBatch))
	if err != nil || len(rows) == 0 {
		return false, err
	}
	texts := make(map[string]string, len(rows))
	for _, row := range rows {
		texts[row.ID] = fragment.Fold(row.Reference + " " + row.Numbers)
	}
	return len(rows) == indexBatch, s.db.Write(ctx, func(tx *store.Tx) error {
		if err := fragment.Filings.Index(ctx, tx, texts); err != nil {
			return err
		}
		for _, row := range rows {
			if _, err := tx.Exec(ctx, `UPDATE filings SET indexed_numbers = $2 WHERE id = $1`, row.ID, row.Numbers); err != nil {
				return err
			}
		}
		return nil
	})
}

// mayHave is [fragment.Kind.Find] for filings' references and numbers.
func (s *Service) mayHave(ctx context.Context, text string) (ids []string, narrowed bool, err error) {
	var waiting []string
	if err := s.db.Select(ctx, &waiting, fmt.Sprintf(`SELECT id %s LIMIT %d`, unindexed, fragment.Many)); err != nil {
		return nil, false, err
	}
	return fragment.Filings.Find(ctx, s.db, text, waiting)
}

// candidates returns IDs among which is every filing that matches q, and whether
// one of its words could narrow the search so.
func (s *Service) candidates(ctx context.Context, q searchQuery) (ids []string, narrowed bool, err error) {
	const maxTries = 4
	for _, word := range q.words[:min(len(q.words), maxTries)] {
		if ids, narrowed, err = s.mayHave(ctx, word); err != nil {
			return nil, false, err
		} else if !narrowed {
			continue
		}
		people, narrowed, err := s.cfg.Citizens.MayHave(ctx, word)
		if err != nil {
			return nil, false, err
		} else if !narrowed {
			continue
		}
		var more []string
		err = s.db.Select(ctx, &more, `
			SELECT id FROM filings WHERE citizen_id IN ($1)
			UNION ALL SELECT id FROM filings WHERE document_id <> '' AND document_id = $2
			UNION ALL SELECT $2`, people, q.id)
		return append(ids, more...), true, err
	}
	return nil, false, nil
}
