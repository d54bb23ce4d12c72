package notice

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// scanBatch is how many notices are read at a time when only their dates matter.
const scanBatch = 2000

// Facts are what n's dates are computed from.
func (n Notice) Facts() calendar.Facts {
	f := calendar.Facts{
		AvailableAt: n.AvailableAt, OpenedAt: n.OpenedAt, AcknowledgedAt: n.AcknowledgedAt, HandedOverAt: n.HandedOverAt, TermDays: n.TermDays,
	}
	if n.Document.OfficialNumber != nil {
		f.OfficialNumber = *n.Document.OfficialNumber
	}
	return f
}

// Today is the town's date.
func (s *Service) Today() calendar.Date { return s.calendar.Today() }

// timeline is the little of a notice that a scan of many reads.
type timeline struct {
	ID             string     `db:"id"`
	AvailableAt    time.Time  `db:"available_at"`
	OpenedAt       *time.Time `db:"opened_at"`
	AcknowledgedAt *time.Time `db:"acknowledged_at"`
	HandedOverAt   *time.Time `db:"handed_over_at"`
	OfficialNumber string     `db:"official_number"`
	TermDays       int        `db:"term_days"`
}

func (t timeline) facts() calendar.Facts {
	return calendar.Facts{
		AvailableAt: t.AvailableAt, OpenedAt: t.OpenedAt, AcknowledgedAt: t.AcknowledgedAt, HandedOverAt: t.HandedOverAt,
		OfficialNumber: t.OfficialNumber, TermDays: t.TermDays,
	}
}

// reaching adds that a notice may have a date on d or later under one of the
// laws, of which at least one has a rule.
func (w where) reaching(d calendar.Date, laws ...calendar.Law) where {
	var firstRules, reaches []calendar.Date
	for _, law := range laws {
		if len(law.Rules) > 0 {
			firstRules, reaches = append(firstRules, law.Rules[0].From), append(reaches, law.Reach(d))
		}
	}
	return w.and("id >= ?", firstID(slices.Min(firstRules).Start())).
		and("(available_at >= ? OR opened_at >= ? OR acknowledged_at >= ? OR handed_over_at >= ? OR term_days > 0)", slices.Min(reaches).Start())
}

// timelines reads the notices that pass w in batches, newest first.
func (s *Service) timelines(ctx context.Context, w where) iter.Seq2[[]timeline, error] {
	return func(yield func([]timeline, error) bool) {
		for rest := w; ; {
			var batch []timeline
			err := s.db.Select(ctx, &batch, `
				SELECT id, available_at, opened_at, acknowledged_at, handed_over_at, coalesce(official_number, '') AS official_number, term_days
				FROM notices WHERE true`+rest.sql+` ORDER BY id DESC LIMIT `+strconv.Itoa(scanBatch), rest.args...)
			if !yield(batch, err) || err != nil || len(batch) < scanBatch {
				return
			}
			rest = w.and("id < ?", batch[len(batch)-1].ID)
		}
	}
}

// LookupAll returns those of some notices that exist, soonest due first and then
// oldest first. It is for other packages, which check and record their own act.
func (s *Service) LookupAll(ctx context.Context, ids []string) ([]Notice, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	notices, err := s.find(ctx, where{}.and("id IN (?)", ids), len(ids))
	slices.SortFunc(notices, soonestFirst)
	return notices, err
}

func soonestFirst(a, b Notice) int {
	return cmp.Or(cmp.Compare(a.lastDate(), b.lastDate()), cmp.Compare(a.ID, b.ID))
}

// lastDate is the end of n's term, else its legal date, else zero.
func (n Notice) lastDate() calendar.Date {
	switch {
	case n.Dates.Due != nil:
		return n.Dates.Due.Date
	case n.Dates.Legal != nil:
		return n.Dates.Legal.Date
	}
	return 0
}
