package filing

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fragment"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gdiid"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

// What [Filter.Status] takes besides a [Status].
const (
	Held        = "held"         // waiting on a problem
	SignedTwice = "signed_twice" // with a second official number that nobody has dismissed
)

// A search reads filings in batches between these sizes.
// They are matched here because the two databases share no way to ignore accents.
const (
	firstBatch  = 128
	searchBatch = 1024
)

// Filter narrows a list of everyone's filings. The zero Filter lists them all.
type Filter struct {
	Status     string
	Query      string // a citizen, an ID, or words of the reference, the numbers and the name
	ExternalID string
}

// String is the filter as the audit log has it.
func (f Filter) String() string {
	var parts []string
	if f.Status != "" {
		parts = append(parts, "status="+f.Status)
	}
	if f.Query != "" {
		parts = append(parts, "q="+f.Query)
	}
	if f.ExternalID != "" {
		parts = append(parts, "external_id="+f.ExternalID)
	}
	return strings.Join(parts, " ")
}

// statusConditions is the SQL for each Filter.Status. A database uses a partial index
// only if it sees the index's condition.
var statusConditions = map[string]string{
	"":                `true`,
	"pending":         `status <> 'signed' AND status = 'pending'`,
	"signing":         `status <> 'signed' AND status = 'signing'`,
	"signed":          `status = 'signed'`,
	"refused":         `status <> 'signed' AND status = 'refused'`,
	"abandoned":       `status <> 'signed' AND status = 'abandoned'`,
	"needs_attention": `standing = 'attention'`,
	Held:              `standing = 'held'`,
	SignedTwice:       `signed_twice_at IS NOT NULL`,
}

// List returns a page of everyone's filings.
func (s *Service) List(ctx context.Context, by actor.Actor, filter Filter, p page.Request) (page.List[Overview], error) {
	if err := audit.Search(ctx, s.db, by, actor.SearchFilings, filter.String()); err != nil {
		return page.List[Overview]{}, err
	}
	condition, ok := statusConditions[strings.ToLower(strings.TrimSpace(filter.Status))]
	if !ok {
		return page.List[Overview]{}, fault.InvalidField("status", "must be pending, signing, signed, refused, needs_attention, abandoned, held or signed_twice")
	}
	condition, args := withExternalID(condition, filter.ExternalID)
	return page.Read(p, func(o Overview) string { return o.ID }, func(before string, limit int) ([]Overview, error) {
		filings, err := s.search(ctx, condition, args, strings.TrimSpace(filter.Query), before, limit)
		if err != nil {
			return nil, err
		}
		return s.overviews(ctx, filings...)
	})
}

// search returns up to limit filings, newest first, that meet an SQL condition
// and match query.
func (s *Service) search(ctx context.Context, condition string, args []any, query, before string, limit int) ([]*filing, error) {
	if query == "" {
		return s.selectPage(ctx, before, limit, condition, args...)
	}
	c, err := s.cfg.Citizens.Find(ctx, query)
	if err != nil {
		return nil, err
	}
	if c.ID != "" {
		condition, args = ofCitizen(condition, args, c)
		return s.selectPage(ctx, before, limit, condition, args...)
	}
	wanted := parseQuery(query)
	if ids, narrowed, err := s.candidates(ctx, wanted); err != nil {
		return nil, err
	} else if narrowed {
		condition, args = narrow(condition, args, `id IN ($%d)`, ids)
	}
	var found []string
	people := map[string]string{}
	for last, size, read := before, firstBatch, 0; len(found) < limit; size = nextBatch(read, len(found), limit) {
		batch, err := s.selectSearchable(ctx, last, size, condition, args...)
		if err != nil {
			return nil, err
		}
		if err := s.addPeople(ctx, people, batch); err != nil {
			return nil, err
		}
		for _, f := range batch {
			if last = f.ID; wanted.matches(f, people[f.CitizenID]) {
				found = append(found, f.ID)
			}
		}
		if read += len(batch); len(batch) < size {
			break
		}
	}
	return s.selectPage(ctx, before, limit, `id IN ($3)`, found)
}

// nextBatch is how many more filings should fill a page, going by those read so far.
func nextBatch(read, found, limit int) int {
	return min(max(read*(limit-found)/max(found, 1), firstBatch), searchBatch)
}

// searchable is the fields of a filing that a search looks at.
type searchable struct {
	ID         string `db:"id"`
	CitizenID  string `db:"citizen_id"`
	DocumentID string `db:"document_id"`
	// Text is the reference and the numbers.
	Text string `db:"text"`
}

// addPeople adds to people, by CitizenID, the folded name and country ID of each
// of the batch's citizens that it lacks. So a search reads each citizen once.
func (s *Service) addPeople(ctx context.Context, people map[string]string, batch []searchable) error {
	var ids []string
	for _, f := range batch {
		if _, ok := people[f.CitizenID]; !ok {
			ids = append(ids, f.CitizenID)
		}
	}
	names, err := s.cfg.Citizens.Names(ctx, ids)
	for id, who := range names {
		people[id] = fragment.Fold(who.FullName + " " + *cmp.Or(who.CountryID, new("")))
	}
	return err
}

// searchQuery is what was typed, read both as an ID and as words.
type searchQuery struct {
	id    string
	words []string
}

func parseQuery(text string) searchQuery {
	return searchQuery{gdiid.Clean(text), slices.Compact(slices.Sorted(strings.FieldsSeq(fragment.Fold(text))))}
}

func (q searchQuery) matches(f searchable, person string) bool {
	if q.id != "" && (q.id == f.ID || q.id == f.DocumentID) {
		return true
	}
	text := fragment.Fold(f.Text) + " " + person
	return len(q.words) > 0 && !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(text, word) })
}
