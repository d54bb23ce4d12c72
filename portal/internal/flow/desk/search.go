package desk

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/audit"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fault"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/fold"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/notice"
)

const (
	maxQuery = 200
	// MaxNumbered is how many notices, and how many filings, part of a number finds.
	MaxNumbered = 50
)

// Found is a page of the people that a search found.
type Found struct {
	page.List[Match]
	// Cut is true if more than MaxNumbered notices or filings have the number, and
	// only the newest were taken.
	Cut bool
	// Indexing is as in [citizen.Found].
	Indexing bool
}

// Match is a person, with those of their notices and filings that have the number searched for.
type Match struct {
	citizen.Citizen
	Notices []notice.Notice
	Filings []filing.Filing
}

// Search finds people as [citizen.Service.Search] does, and by part of the number
// of a case or a document. Those found by such a number come first.
func (s *Service) Search(ctx context.Context, by actor.Actor, text string, p page.Request) (found Found, err error) {
	if err := by.May(actor.SearchCitizens); err != nil {
		return found, err
	}
	if text = strings.TrimSpace(text); text == "" || utf8.RuneCountInString(text) > maxQuery {
		return found, fault.InvalidField("q", "must be a name, a DNI, a CUIL or part of a number, of at most 200 characters")
	}
	if err := audit.Search(ctx, s.DB, by, actor.SearchCitizens, text); err != nil {
		return found, err
	}
	// Cursors of page.Cut have a "~"; those of the citizens' search do not.
	amongNumbered := strings.TrimSpace(p.Cursor) == "" || strings.Contains(p.Cursor, "~")
	rest := page.Request{Limit: cmp.Or(p.Limit, page.DefaultLimit), Cursor: p.Cursor}
	numbered, err := s.byNumber(ctx, text)
	if err != nil {
		return found, err
	}
	found.Cut = numbered.Cut
	if amongNumbered {
		if found.List, err = page.Cut(p, numbered.Items, func(m Match) string { return m.ID }); err != nil || found.NextCursor != nil {
			return found, err
		}
		rest = page.Request{Limit: rest.Limit - len(found.Items)}
	}
	people, err := s.Citizens.Search(ctx, text, page.Request{Limit: max(rest.Limit, 1), Cursor: rest.Cursor})
	found.Indexing = people.Indexing
	if err != nil || len(people.Items) == 0 {
		return found, err
	}
	if rest.Limit == 0 {
		found.NextCursor = new(uuid.Nil.String()) // names nobody, so the people start from their first
		return found, nil
	}
	for _, c := range people.Items {
		if indexOf(numbered.Items, c.ID) < 0 {
			found.Items = append(found.Items, Match{Citizen: c})
		}
	}
	found.NextCursor = people.NextCursor
	return found, nil
}

var numberPart = regexp.MustCompile(`[A-Z0-9]+`)

// numberPattern returns the LIKE pattern for text as part of a number such as
// EE-2026-000123-MSOL, whatever separates its parts, or "" if it could not be one.
func numberPattern(text string) string {
	parts := numberPart.FindAllString(strings.ToUpper(fold.Text(text)), -1)
	if whole := strings.Join(parts, ""); len(whole) < citizen.MinPart || !strings.ContainsAny(whole, "0123456789") {
		return ""
	}
	return "%" + strings.Join(parts, "_") + "%"
}

// byNumber returns everyone who has a notice or a filing with text in a number.
func (s *Service) byNumber(ctx context.Context, text string) (found Found, err error) {
	pattern := numberPattern(text)
	if pattern == "" {
		return found, nil
	}
	// Somebody's whole DNI or CUIL is not worth a scan of every number.
	if owned, err := s.Citizens.IsOwned(ctx, text); err != nil || owned {
		return found, err
	}
	newest := page.Request{Limit: MaxNumbered}
	notices, err := s.Notices.WithNumber(ctx, pattern, newest)
	if err != nil {
		return found, err
	}
	filings, err := s.Filings.WithNumber(ctx, pattern, newest)
	if err != nil {
		return found, err
	}
	found.Cut = notices.NextCursor != nil || filings.NextCursor != nil
	for _, n := range notices.Items {
		m, err := s.matchOf(ctx, &found, n.CitizenID)
		if err != nil {
			return found, err
		}
		m.Notices = append(m.Notices, n)
	}
	for _, f := range filings.Items {
		m, err := s.matchOf(ctx, &found, f.CitizenID)
		if err != nil {
			return found, err
		}
		m.Filings = append(m.Filings, f)
	}
	return found, nil
}

// matchOf returns a citizen's place in found, adding them if they have none.
func (s *Service) matchOf(ctx context.Context, found *Found, citizenID string) (*Match, error) {
	if i := indexOf(found.Items, citizenID); i >= 0 {
		return &found.Items[i], nil
	}
	c, err := s.Citizens.Find(ctx, citizenID)
	found.Items = append(found.Items, Match{Citizen: c})
	return &found.Items[len(found.Items)-1], err
}

func indexOf(matches []Match, citizenID string) int {
	return slices.IndexFunc(matches, func(m Match) bool { return slices.Contains(m.IDs, citizenID) })
}
