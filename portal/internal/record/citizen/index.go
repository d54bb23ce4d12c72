package citizen

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fragment"
	"github.com/gdi-portal/gdi-portal/store"
)

// Names are indexed apart from the change that brings them, so that callbacks
// do not pay for it. A search first indexes what is left if that is little, and
// otherwise says that it may miss somebody.

const (
	indexEvery = 5 * time.Second
	indexBatch = 1000
	// searchBatch is the most rows that a search waits to have indexed.
	searchBatch = 100
	// burst is how many callbacks, between two batches, put the next one off.
	burst = 100
	// maxIndexed is how many characters of a name can be searched. It keeps a
	// key within PostgreSQL's limit, whatever a callback sends.
	maxIndexed = 250
)

var apostrophes = strings.NewReplacer("'", "", "’", "", "´", "", "`", "")

// wordsOf splits folded text at whatever is neither a letter nor a digit.
func wordsOf(text string) []string {
	return strings.FieldsFunc(fold.Text(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// indexedWords returns the distinct words of a name, each after a space. One with
// punctuation is there whole and in parts: D'Angelo is found by "dangelo" and by "angelo".
func indexedWords(name string) string {
	var text strings.Builder
	seen := map[string]bool{"": true}
	for field := range strings.FieldsSeq(name) {
		parts := wordsOf(field)
		for _, word := range slices.Insert(parts, 0, strings.Join(parts, "")) {
			if !seen[word] {
				seen[word] = true
				text.WriteString(" " + word)
			}
		}
	}
	return fmt.Sprintf("%.*s", maxIndexed, text.String())
}

// indexWhenQuiet is index, unless callbacks are arriving in a burst.
func (s *Service) indexWhenQuiet(ctx context.Context) (more bool, err error) {
	if s.learnt.Swap(0) >= burst {
		return false, nil
	}
	if waiting, err := selectUnindexed(ctx, s.db, 1); err != nil || len(waiting) == 0 {
		return false, err
	}
	return s.index(ctx, indexBatch)
}

// indexIfFew indexes the rows that are waiting, unless there are many: those it
// leaves to the background, and reports that it did.
func (s *Service) indexIfFew(ctx context.Context) (left bool, err error) {
	waiting, err := selectUnindexed(ctx, s.db, searchBatch)
	if err != nil || len(waiting) == 0 {
		return false, err
	} else if len(waiting) == searchBatch {
		return true, nil
	}
	return s.index(ctx, searchBatch)
}

// unindexed lacks only its limit.
const unindexed = `FROM citizens WHERE NOT indexed ORDER BY search_words LIMIT `

func selectUnindexed(ctx context.Context, q store.Querier, limit int) (rows []row, err error) {
	err = q.Select(ctx, &rows, `
		SELECT id, full_name, want_name, search_words, country_id, coalesce(country_key, '') AS country_key `+unindexed+strconv.Itoa(limit))
	return rows, err
}

// index brings citizen_words and the fragments up to date with a batch of rows.
func (s *Service) index(ctx context.Context, batch int) (more bool, err error) {
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		if err := lock(ctx, tx); err != nil {
			return err
		}
		rows, err := selectUnindexed(ctx, tx, batch)
		if err != nil {
			return err
		}
		more = len(rows) == batch
		return indexRows(ctx, tx, rows)
	})
	return more, err
}

func indexRows(ctx context.Context, tx *store.Tx, rows []row) error {
	var entries []store.Row
	texts := make(map[string]string, len(rows))
	for _, r := range rows {
		texts[r.ID] = fragment.Fold(r.WantName + " " + r.FullName + " " + tidy(r.CountryID))
		if r.Key != r.ownKey() {
			texts[r.ID] += " " + r.Key
		}
		if r.SearchWords != "" {
			_, err := tx.Exec(ctx, `DELETE FROM citizen_words WHERE word IN ($1) AND words = $2 AND citizen_id = $3`, strings.Fields(r.SearchWords), r.SearchWords, r.ID)
			if err != nil {
				return err
			}
		}
		words := indexedWords(r.WantName + " " + r.FullName)
		if _, err := tx.Exec(ctx, `UPDATE citizens SET search_words = $1, indexed = true WHERE id = $2`, words, r.ID); err != nil {
			return err
		}
		// A word that was cut short may equal another.
		for _, word := range slices.Compact(slices.Sorted(strings.FieldsSeq(words))) {
			entries = append(entries, store.Row{word, words, r.ID})
		}
	}
	if err := fragment.Citizens.Index(ctx, tx, texts); err != nil {
		return err
	}
	return tx.Insert(ctx, "citizen_words (word, words, citizen_id)", entries)
}

// MayHave is [fragment.Kind.Find] for a word in the name or the country ID that
// [Service.Names] gives, once folded. It takes no actor: its caller checks and records the search.
func (s *Service) MayHave(ctx context.Context, word string) (ids []string, narrowed bool, err error) {
	rows, narrowed, err := s.rowsThatMayHave(ctx, word)
	if err != nil {
		return nil, false, err
	}
	var keys []string
	for _, r := range rows {
		if ids = append(ids, r.ID); r.Key != "" {
			keys = append(keys, r.Key)
		}
	}
	sharing, err := selectBy(ctx, s.db, "country_key", keys) // they may go by that row's name
	for _, r := range sharing {
		ids = append(ids, r.ID)
	}
	return ids, narrowed, err
}

func (s *Service) rowsThatMayHave(ctx context.Context, text string) (rows []row, narrowed bool, err error) {
	var waiting []string
	if err := s.db.Select(ctx, &waiting, `SELECT id `+unindexed+strconv.Itoa(fragment.Many)); err != nil {
		return nil, false, err
	}
	ids, narrowed, err := fragment.Citizens.Find(ctx, s.db, text, waiting)
	if err != nil {
		return nil, false, err
	}
	rows, err = selectBy(ctx, s.db, "id", ids)
	return rows, narrowed, err
}
