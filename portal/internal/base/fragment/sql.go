package fragment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// Many is how many candidates are too many to be of use.
	Many = 500
	// maxTries is how many of a text's runs are looked up before giving up.
	maxTries = 3
)

// Index adds rows, given as the text of each ID.
func (k Kind) Index(ctx context.Context, tx *store.Tx, texts map[string]string) error {
	var entries []entry
	for id, text := range texts {
		entries = append(entries, k.entries(id, text)...)
	}
	// In one order, so that two transactions that add the same words cannot deadlock.
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.fragment, b.fragment), cmp.Compare(a.id, b.id))
	})
	var rows []store.Row
	for _, e := range slices.Compact(entries) {
		rows = append(rows, store.Row{e.id, string(e.kind), e.fragment})
	}
	_, err := tx.InsertNew(ctx, "fragments (id, kind, fragment)", rows)
	return err
}

// Find returns IDs among which is every row that has all the parts of text, and
// whether it could narrow the search so. waiting are the rows yet to be indexed,
// or Many of them: read those first, and a row indexed meanwhile is not missed.
func (k Kind) Find(ctx context.Context, q store.Querier, text string, waiting []string) (ids []string, narrowed bool, err error) {
	if len(waiting) >= Many {
		return nil, false, nil
	}
	runs := k.runs(text)
	slices.SortStableFunc(runs, func(a, b string) int { return rarity(b) - rarity(a) })
	for _, run := range runs[:min(len(runs), maxTries)] {
		if ids, narrowed, err = k.having(ctx, q, run); err != nil || narrowed {
			return append(ids, waiting...), narrowed, err
		}
	}
	return nil, false, nil
}

// rarity guesses which run the fewest rows have: a number before a word, and then the longer.
func rarity(run string) int {
	if isNumber(run) {
		return maxRun + len(run)
	}
	return len(run)
}

func (k Kind) having(ctx context.Context, q store.Querier, run string) (ids []string, narrowed bool, err error) {
	whole := []string{anything}
	if isNumber(run) {
		ids, err = k.beginningWith(ctx, q, beginnings(run))
	} else {
		var found []string
		found, err = words.beginningWith(ctx, q, []string{run})
		whole = append(whole, found...)
	}
	if err != nil || len(ids) >= Many || len(whole) >= Many {
		return nil, false, err
	}
	more, err := k.equalTo(ctx, q, whole)
	if err != nil || len(more) >= Many {
		return nil, false, err
	}
	return append(ids, more...), true, nil
}

// wanted returns a table of that name, with the kind and one of the fragments in each row.
func (k Kind) wanted(fragments []string) (table string, args []any) {
	values, args := make([]string, len(fragments)), []any{string(k)}
	for i, fragment := range fragments {
		values[i], args = fmt.Sprintf("($1, $%d)", i+2), append(args, fragment)
	}
	return "(VALUES " + strings.Join(values, ", ") + ") AS wanted", args
}

// equalTo returns the IDs of up to Many entries that are one of the fragments. It
// is a join because, with an IN list, PostgreSQL reads all the entries of a kind
// that its statistics have yet to hear of.
func (k Kind) equalTo(ctx context.Context, q store.Querier, fragments []string) (ids []string, err error) {
	wanted, args := k.wanted(fragments)
	err = q.Select(ctx, &ids, fmt.Sprintf(`
		SELECT id FROM %s CROSS JOIN fragments WHERE kind = wanted.column1 AND fragment = wanted.column2 LIMIT %d`, wanted, Many), args...)
	return ids, err
}

// beginningWith returns the IDs of up to Many entries for each beginning. The
// order leaves PostgreSQL only the primary key, whatever its statistics say.
func (k Kind) beginningWith(ctx context.Context, q store.Querier, beginnings []string) (ids []string, err error) {
	wanted, args := k.wanted(beginnings)
	var lists []string
	err = q.Select(ctx, &lists, fmt.Sprintf(`
		SELECT (SELECT coalesce(string_agg(id, ' '), '') FROM (
			SELECT id FROM fragments WHERE kind = wanted.column1 AND fragment >= wanted.column2 AND fragment < wanted.column2 || '~'
			ORDER BY fragment LIMIT %d) AS found)
		FROM %s`, Many, wanted), args...)
	return strings.Fields(strings.Join(lists, " ")), err
}
