package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
)

// group is the cells behind one set of figures.
type group struct{ notices, filings cells }

func (g group) figures() Figures {
	n, f := g.notices, g.filings
	return Figures{
		Notices{
			Available: n.total(), Opened: n.marked(opened), Acknowledged: n.marked(acknowledged), HandedOver: n.marked(handedOver),
			Withheld: n.marked(withheld), Reached: n.marked(opened | acknowledged | handedOver), MedianToOpen: n.median(),
		},
		Filings{
			Received: f.total() - f.marked(part), Signed: f.marked(signed), Refused: f.marked(refused), Abandoned: f.marked(abandoned),
			InProgress: f.total() - f.marked(part|signed|refused|abandoned), Parts: f.marked(part), MedianToSign: f.median(),
		},
	}
}

// split divides g by something that its cells have.
func split[K comparable](g group, key func(*cell) K) map[K]group {
	groups := map[K]group{}
	for _, c := range g.notices {
		old := groups[key(c)]
		groups[key(c)] = group{append(old.notices, c), old.filings}
	}
	for _, c := range g.filings {
		old := groups[key(c)]
		groups[key(c)] = group{old.notices, append(old.filings, c)}
	}
	return groups
}

// summarise adds cells up in every way that a Summary has. titles are the procedures', by slug.
func summarise(p period.Period, notices, filings cells, titles map[string]string) Summary {
	all := group{notices, filings}
	s := Summary{Period: p, Figures: all.figures()}

	byMonth := split(all, func(c *cell) time.Time { return c.month })
	if months := slices.SortedFunc(maps.Keys(byMonth), time.Time.Compare); len(months) > 0 {
		for month := months[0]; !month.After(months[len(months)-1]); month = month.AddDate(0, 1, 0) {
			s.Months = append(s.Months, Month{month, byMonth[month].figures()})
		}
	}

	for acronym, g := range split(all, func(c *cell) string { return c.acronym }) {
		s.Types = append(s.Types, Type{acronym, g.figures()})
	}
	slices.SortFunc(s.Types, func(a, b Type) int {
		return cmp.Or(cmp.Compare(b.Notices.Available+b.Filings.Received, a.Notices.Available+a.Filings.Received), cmp.Compare(a.Acronym, b.Acronym))
	})

	for slug, g := range split(group{filings: filings}, func(c *cell) string { return c.procedure }) {
		s.Procedures = append(s.Procedures, Procedure{slug, cmp.Or(titles[slug], slug), g.figures().Filings})
	}
	slices.SortFunc(s.Procedures, func(a, b Procedure) int {
		return cmp.Or(cmp.Compare(b.Filings.Received, a.Filings.Received), cmp.Compare(a.Slug, b.Slug))
	})
	return s
}
