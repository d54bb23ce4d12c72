package notice

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// Query narrows a citizen's inbox. Zero fields let everything through.
type Query struct {
	// Text is words that must all be in the document's name, the case's reference
	// or either's number. Their order, case and accents do not matter.
	Text   string
	Unread bool
	CaseID string
}

// Search returns a page of the citizen's notices that match q, and how many of
// all their notices are unread.
func (s *Service) Search(ctx context.Context, by actor.Actor, c citizen.Citizen, q Query, p page.Request) (list page.List[Notice], unread int, err error) {
	if err := audit.Look(ctx, s.db, by, audit.Act{Action: actor.ListNotices, CitizenID: c.ID}); err != nil {
		return list, 0, err
	}
	return s.Of(ctx, c, q, p)
}

// InCase returns the citizen's notices in a case. It is part of
// looking at that case, and leaves no audit row of its own.
func (s *Service) InCase(ctx context.Context, by actor.Actor, c citizen.Citizen, caseID string) ([]Notice, error) {
	if err := by.MayFor(actor.ListNotices, c.ID); err != nil {
		return nil, err
	}
	return s.find(ctx, ownedBy(c).and("case_id = ?", gdiid.Clean(caseID)), math.MaxInt32)
}

// Of is Search for other packages, which check and record their own act.
func (s *Service) Of(ctx context.Context, c citizen.Citizen, q Query, p page.Request) (list page.List[Notice], unread int, err error) {
	w := ownedBy(c)
	w.names = c.Names()
	if q.Unread {
		w = w.also(isUnread)
	}
	if id := gdiid.Clean(q.CaseID); id != "" {
		w = w.and("case_id = ?", id)
	}
	if words := searchWords(q.Text); len(words) > 0 {
		ids, err := s.idsWithWords(ctx, w, words)
		if err != nil {
			return list, 0, err
		}
		w = w.and("id IN (?)", ids)
	}
	if list, err = s.page(ctx, p, w); err != nil {
		return list, 0, err
	}
	if q == (Query{}) && p.Cursor == "" && list.NextCursor == nil { // the page has them all
		for _, n := range list.Items {
			if n.Unread() {
				unread++
			}
		}
		return list, unread, nil
	}
	unread, err = s.countUnread(ctx, c)
	return list, unread, err
}

// idsWithWords compares here, not in SQL: the two databases share no way to
// ignore accents, and one citizen's notices are few.
func (s *Service) idsWithWords(ctx context.Context, w where, words []string) (ids []string, err error) {
	var rows []struct {
		ID   string `db:"id"`
		Text string `db:"text"`
	}
	err = s.db.Select(ctx, &rows, `
		SELECT id, document_name || ' ' || case_reference || ' ' || case_number || ' ' || coalesce(official_number, '') AS text
		FROM notices WHERE true`+w.sql, w.args...)
	for _, row := range rows {
		text := fold.Text(row.Text)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			ids = append(ids, row.ID)
		}
	}
	return ids, err
}

// searchWords returns the distinct words of text, without the quotes and commas
// around them.
func searchWords(text string) []string {
	words := strings.Fields(fold.Text(text))
	for i, word := range words {
		words[i] = cmp.Or(strings.TrimFunc(word, unicode.IsPunct), word)
	}
	slices.Sort(words)
	return slices.Compact(words)
}
