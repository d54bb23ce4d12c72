package notice

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/record/calendar"
)

// The scans skip what Reach and FirstDifference rule out, and Shift reuses one
// answer for notices of a kind. None of the three may lose a notice.
func TestTheShortcutsOfAScanAgreeWithEveryNoticesDates(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 3))
	start := calendar.NewDate(2026, time.January, 1)
	moment := func(d calendar.Date) *time.Time {
		return new(d.Start().Add(24*time.Hour + time.Duration(random.IntN(24))*time.Hour))
	}
	rules := []string{"opened", "acknowledged,calendar-days:9", "business-days:4", "weekdays:sun", "opened,weekdays:tue+fri"}
	for range 200 {
		clauses, err := calendar.ParseClauses(rules[random.IntN(len(rules))])
		if err != nil {
			t.Fatal(err)
		}
		law := calendar.Law{Zone: time.UTC, Rules: []calendar.Rule{{Clauses: clauses, From: start, Terms: map[string]int{"RESO": random.IntN(12)}}}}
		day := start + 60 + calendar.Date(random.IntN(60))
		proposed := law.WithDays(calendar.Day{Date: day, Business: !law.Day(day).Business})
		if first, differ := law.FirstDifference(proposed); !differ || first != day {
			t.Fatalf("the laws differ on %s, not on %s", day, first)
		}
		var shift Shift
		seen := map[sameDates]*int{}
		for range 100 {
			available := day - calendar.Date(random.IntN(45))
			last := available + calendar.Date(random.IntN(3))
			n := timeline{AvailableAt: *moment(available), OpenedAt: moment(last), OfficialNumber: []string{"RESO-1", "IF-1"}[random.IntN(2)]}
			was, is := law.Dates(n.facts()), proposed.Dates(n.facts())
			counter := shift.counter(was, is)
			if before, ok := seen[n.kind(time.UTC)]; ok && before != counter {
				t.Fatalf("%+v is counted apart from another of its kind", n)
			}
			seen[n.kind(time.UTC)] = counter
			if last < law.Reach(day) && (Notice{Dates: was}).lastDate() >= day {
				t.Fatalf("under %s, %+v has a date from %s on, beyond Reach", clauses, n, day)
			}
			if last < min(law.Reach(day), proposed.Reach(day)) && counter != nil {
				t.Fatalf("under %s, changing %s moves %+v, which a scan would skip", clauses, day, n)
			}
		}
	}
}
