package citizen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/store"
)

const (
	// MinPart is the fewest characters of a number that are worth searching for.
	MinPart = 4
	// minDNI is the digits of the shortest DNI. The longest has one more.
	minDNI = 7
)

// Found is a page of the people that a search found.
type Found struct {
	page.List[Citizen]
	// Indexing is true if the search was by name and many names have yet to be
	// indexed, as after an upgrade. People may then be missing.
	Indexing bool
}

// Search returns a page of the people whom text names, each once. Text is a UUID,
// a country ID, a DNI, some digits of a CUIL, or the beginnings of words of a
// name, in any order, case or accents. It takes no actor: its caller checks and
// records the search.
func (s *Service) Search(ctx context.Context, text string, p page.Request) (found Found, err error) {
	if digits := typedNumber(text); digits != "" {
		found.List, err = s.searchNumber(ctx, digits, p)
		return found, err
	}
	if c, err := s.Find(ctx, text); err != nil || c.ID != "" {
		found.Items = []Citizen{c}
		return found, err
	}
	words := wordsOf(apostrophes.Replace(text))
	if len(words) == 0 {
		return found, nil
	}
	if found.Indexing, err = s.indexIfFew(ctx); err != nil {
		return found, err
	}
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	found.List, err = s.search(ctx, byName(slices.Compact(words)), p)
	return found, err
}

// IsOwned reports whether text is the whole of some citizen's DNI or CUIL.
func (s *Service) IsOwned(ctx context.Context, text string) (bool, error) {
	digits := typedNumber(text)
	if len(digits) < minDNI {
		return false, nil
	}
	owners, err := wholeNumber(digits).after(ctx, s.db, entry{}, 1)
	return len(owners) > 0, err
}

func wholeNumber(digits string) byNumber { return byNumber{`country_key IN ($4)`, keysOf(digits)} }

func (s *Service) searchNumber(ctx context.Context, digits string, p page.Request) (page.List[Citizen], error) {
	switch owned, err := s.IsOwned(ctx, digits); {
	case err != nil:
		return page.List[Citizen]{}, err
	case owned || len(digits) < MinPart:
		return s.search(ctx, wholeNumber(digits), p)
	}
	rows, narrowed, err := s.rowsThatMayHave(ctx, digits)
	if err != nil {
		return page.List[Citizen]{}, err
	}
	// ":" sorts right after the digits, and so leaves out every ownKey.
	if !narrowed {
		return s.search(ctx, byNumber{`country_key < ':' AND country_key LIKE $4`, "%" + digits + "%"}, p)
	}
	var keys []string
	for _, r := range rows {
		if r.Key < ":" && strings.Contains(r.Key, digits) {
			keys = append(keys, r.Key)
		}
	}
	return s.search(ctx, byNumber{`country_key IN ($4)`, keys}, p)
}

var numberLabel = regexp.MustCompile(`^(dni|cuil|cuit)?(nro|no|n)?`)

// typedNumber returns the digits of text if it is only a number, such as
// "DNI 28.456.123", and otherwise "".
func typedNumber(text string) string {
	digits := numberLabel.ReplaceAllString(strings.Join(wordsOf(text), ""), "")
	if strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return digits
}

// keysOf returns the keys that a whole number stands for. For a DNI, they are
// those of every CUIL that could hold it, since GDI does not check the last digit.
func keysOf(digits string) []string {
	keys := []string{digits}
	if dni := strings.TrimLeft(digits, "0"); len(dni) == minDNI || len(dni) == minDNI+1 {
		n := len(dni)
		keys = append(keys, dni, dni[:n-6]+"."+dni[n-6:n-3]+"."+dni[n-3:])
		for _, prefix := range personPrefixes {
			for check := range 10 {
				keys = append(keys, fmt.Sprintf("%s%08s%d", prefix, dni, check))
			}
		}
	}
	return keys
}

// entry is a row's place in the order of a search.
type entry struct {
	Key   string `db:"key"`
	Words string `db:"words"`
	ID    string `db:"id"`
}

func (e entry) compare(other entry) int {
	return cmp.Or(cmp.Compare(e.Key, other.Key), cmp.Compare(e.Words, other.Words), cmp.Compare(e.ID, other.ID))
}

// matcher is one way to search. A person may have several entries: one for each
// of their rows, and for each word that matches.
type matcher interface {
	// after returns the entries that follow one, in order.
	after(ctx context.Context, q store.Querier, from entry, limit int) ([]entry, error)
	// entries returns those that a row has.
	entries(r row) []entry
}

// search lists each person at their first entry. A cursor is the ID of that entry's row.
func (s *Service) search(ctx context.Context, m matcher, p page.Request) (page.List[Citizen], error) {
	type found struct {
		Citizen
		rowID string
	}
	first := func(rows ...row) (least entry) {
		for _, r := range rows {
			for _, e := range m.entries(r) {
				if least.ID == "" || e.compare(least) < 0 {
					least = e
				}
			}
		}
		return least
	}
	list, err := page.Read(p, func(f found) string { return f.rowID }, func(cursor string, limit int) (people []found, err error) {
		last, err := selectOne(ctx, s.db, cursor)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		// If the cursor's row no longer matches, the list starts over, and so skips nobody.
		for from := first(last); len(people) < limit; {
			entries, err := m.after(ctx, s.db, from, limit)
			if err != nil {
				return nil, err
			}
			ids := make([]string, len(entries))
			for i, e := range entries {
				ids[i], from = e.ID, e
			}
			rows, err := findAll(ctx, s.db, ids)
			if err != nil {
				return nil, err
			}
			for _, e := range entries {
				if first(rows[e.ID]...) == e {
					people = append(people, found{merge(rows[e.ID]), e.ID})
				}
			}
			if len(entries) < limit {
				break
			}
		}
		return people, nil
	})
	result := page.List[Citizen]{NextCursor: list.NextCursor}
	for _, f := range list.Items {
		result.Items = append(result.Items, f.Citizen)
	}
	return result, err
}

// byName is beginnings of words, the longest first. That one is looked up, so
// whoever has it whole comes before those who have a longer word.
type byName []string

func (words byName) after(ctx context.Context, q store.Querier, from entry, limit int) (entries []entry, err error) {
	conditions := []string{`word >= $1 AND word < $4 AND (word, words, citizen_id) > ($1, $2, $3)`}
	args := []any{cmp.Or(from.Key, words[0]), from.Words, from.ID, words[0] + string(unicode.MaxRune)}
	for _, word := range words[1:] {
		args = append(args, "% "+word+"%") // letters and digits: nothing that LIKE reads
		conditions = append(conditions, fmt.Sprintf(`words LIKE $%d`, len(args)))
	}
	err = q.Select(ctx, &entries, fmt.Sprintf(`
		SELECT word AS key, words, citizen_id AS id FROM citizen_words
		WHERE %s ORDER BY word, words, citizen_id LIMIT %d`, strings.Join(conditions, " AND "), limit), args...)
	return entries, err
}

func (words byName) entries(r row) (entries []entry) {
	if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(r.SearchWords, " "+word) }) {
		return nil
	}
	for word := range strings.FieldsSeq(r.SearchWords) {
		if strings.HasPrefix(word, words[0]) {
			entries = append(entries, entry{word, r.SearchWords, r.ID})
		}
	}
	return entries
}

// byNumber is a condition on country_key, with its argument as $4.
type byNumber struct {
	condition string
	argument  any
}

func (n byNumber) after(ctx context.Context, q store.Querier, from entry, limit int) (entries []entry, err error) {
	err = q.Select(ctx, &entries, `
		SELECT country_key AS key, id FROM citizens WHERE (country_key, id) > ($1, $2) AND `+n.condition+`
		ORDER BY country_key, id LIMIT $3`, from.Key, from.ID, limit, n.argument)
	return entries, err
}

// entries need not compare: the rows of one person share their key.
func (byNumber) entries(r row) []entry { return []entry{{Key: r.Key, ID: r.ID}} }
