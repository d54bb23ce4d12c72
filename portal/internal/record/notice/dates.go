package notice

import (
	"cmp"
	"context"
	"slices"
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

// IfOpened returns the dates that n would have if it were opened on a day, or
// nil if that would neither give it a legal date nor bring its own forward.
func (n Notice) IfOpened(on calendar.Date) *calendar.Dates {
	n.OpenedAt = cmp.Or(n.OpenedAt, n.noon(on))
	return n.datesIfSooner()
}

// IfAcknowledged is IfOpened for an acknowledgement.
func (n Notice) IfAcknowledged(on calendar.Date) *calendar.Dates {
	n.AcknowledgedAt = cmp.Or(n.AcknowledgedAt, n.noon(on))
	return n.datesIfSooner()
}

func (n Notice) noon(d calendar.Date) *time.Time {
	year, month, day := d.Parts()
	return new(time.Date(year, month, day, 12, 0, 0, 0, n.Law.Zone))
}

func (n Notice) datesIfSooner() *calendar.Dates {
	dates := n.Law.Dates(n.Facts())
	if dates.Legal == nil || n.Dates.Legal != nil && n.Dates.Legal.Date <= dates.Legal.Date {
		return nil
	}
	return &dates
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
	EffectReminded bool       `db:"effect_reminded"`
	TermReminded   bool       `db:"term_reminded"`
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

// timelines reads a batch of the notices that pass w, newest first, and returns
// the cursor of the next. The first cursor is empty, as is the one after the last.
func (s *Service) timelines(ctx context.Context, w where, cursor string) (batch []timeline, next string, err error) {
	if cursor != "" {
		w = w.and("id < ?", cursor)
	}
	err = s.db.Select(ctx, &batch, `
		SELECT id, available_at, opened_at, acknowledged_at, handed_over_at, coalesce(official_number, '') AS official_number, term_days,
		       effect_reminded_at IS NOT NULL AS effect_reminded, term_reminded_at IS NOT NULL AS term_reminded
		FROM notices WHERE true`+w.first(descending, scanBatch), w.args...)
	if len(batch) == scanBatch {
		next = batch[scanBatch-1].ID
	}
	return batch, next, err
}

// eachBatch visits all the notices that pass w.
func (s *Service) eachBatch(ctx context.Context, w where, visit func([]timeline)) error {
	for cursor := ""; ; {
		batch, next, err := s.timelines(ctx, w, cursor)
		if err != nil {
			return err
		}
		if visit(batch); next == "" {
			return nil
		}
		cursor = next
	}
}

// LookupAll returns those of some notices that exist, soonest due first and then
// oldest first. It is for other packages, which check and record their own act.
func (s *Service) LookupAll(ctx context.Context, ids []string) ([]Notice, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	notices, err := s.find(ctx, where{}.and("id IN (?)", ids).few(), len(ids))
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
