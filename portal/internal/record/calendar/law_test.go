package calendar

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func utc(text string) *time.Time {
	if text == "" {
		return nil
	}
	return new(must(time.Parse("2006-01-02 15:04", text)))
}

func describe(d Dates) (text string) {
	if d.Legal != nil {
		text = fmt.Sprint(d.Legal.Date, " ", d.Legal.Basis, map[bool]string{true: " provisional"}[d.Legal.Provisional])
	}
	if d.Due != nil {
		text += fmt.Sprint(", due ", d.Due.Date, map[bool]string{true: " provisional"}[d.Due.Provisional])
	}
	return text
}

func TestKnownDates(t *testing.T) {
	for _, test := range []struct {
		available, rule, opened, handedOver string
		term                                int
		want                                string
	}{
		{available: "2026-03-20 18:00", rule: "business-days:1", want: "2026-03-25 business-days:1"},
		{available: "2026-04-01 02:30", rule: "business-days:1", want: "2026-04-01 business-days:1"},
		{available: "2026-03-31 15:00", rule: "weekdays:tue+fri", want: "2026-04-06 weekdays:tue+fri"},
		{available: "2026-06-10 15:00", rule: "opened,weekdays:mon", want: "2026-06-16 weekdays:mon"},
		{available: "2026-06-10 15:00", rule: "opened,weekdays:mon", opened: "2026-06-11 15:00", want: "2026-06-11 opened"},
		{available: "2026-06-10 15:00", rule: "acknowledged", opened: "2026-06-11 15:00"},
		{available: "2026-12-01 15:00", rule: "business-days:1", term: 10, want: "2026-12-02 business-days:1, due 2026-12-18"},
		{available: "2026-12-31 15:00", rule: "business-days:1", want: "2027-01-04 business-days:1 provisional"},
		{available: "2025-12-31 15:00", rule: "business-days:1", want: "2026-01-02 business-days:1"},
		{available: "2026-12-28 15:00", rule: "calendar-days:0", term: 5, want: "2026-12-28 calendar-days:0, due 2027-01-05 provisional"},
		{available: "2026-06-10 15:00", rule: "opened", opened: "2026-06-13 15:00", handedOver: "2026-06-16 15:00", want: "2026-06-16 handed-over"},
	} {
		law := Law{
			Calendar: Calendar{Confirmed: map[int]bool{2026: true}}, Zone: must(time.LoadLocation("America/Argentina/Buenos_Aires")),
			Rules: []Rule{{Clauses: must(ParseClauses(test.rule))}},
		}
		got := describe(law.Dates(Facts{AvailableAt: *utc(test.available), OpenedAt: utc(test.opened), HandedOverAt: utc(test.handedOver), TermDays: test.term}))
		if got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestTheRuleOfTheDayOfAvailabilityGoverns(t *testing.T) {
	law := Law{Calendar: Calendar{Confirmed: map[int]bool{2026: true}}, Zone: time.UTC, Rules: []Rule{
		{From: NewDate(2026, 9, 1), Clauses: must(ParseClauses("business-days:1")), Terms: map[string]int{"RESO": 2}},
		{From: NewDate(2026, 9, 15), Clauses: must(ParseClauses("business-days:2"))},
	}}
	for available, want := range map[string]string{
		"2026-08-31 23:59": "",
		"2026-09-14 23:59": "2026-09-15 business-days:1, due 2026-09-17",
		"2026-09-15 00:00": "2026-09-17 business-days:2",
	} {
		if got := describe(law.Dates(Facts{AvailableAt: *utc(available), OfficialNumber: "reso-2026-00000001-MSOL"})); got != want {
			t.Errorf("available on %s: got %q, want %q", available, got, want)
		}
	}
}

func TestHolidays(t *testing.T) {
	var got []string
	for _, day := range (Calendar{}).Exceptions(2026) {
		got = append(got, day.Date.String()[5:])
	}
	const want = "01-01 02-16 02-17 03-23 03-24 04-02 04-03 05-01 05-25 06-15 07-09 07-10 08-17 10-12 11-23 12-07 12-08 12-25"
	if strings.Join(got, " ") != want {
		t.Errorf("2026 has %v", got)
	}
	// The earliest and latest dates, and the two years in which the full moon is moved back.
	for _, sunday := range []string{"1954-04-18", "1981-04-19", "2000-04-23", "2008-03-23", "2027-03-28", "2038-04-25", "2049-04-18", "2285-03-22"} {
		if d := must(ParseDate(sunday)); easter(d.Year()) != d {
			t.Errorf("Easter is %s, not %s", sunday, easter(d.Year()))
		}
	}
}

func TestParsing(t *testing.T) {
	if got := must(ParseClauses(" Opened , business_days: 3,WEEKDAYS:tue fri,")).String(); got != "opened,business-days:3,weekdays:tue+fri" {
		t.Errorf("got %q", got)
	}
	for _, clause := range []string{"read", "opened:1", "business-days", "business-days:0", "calendar-days:366", "weekdays:", "weekdays:martes"} {
		if _, err := ParseClauses("opened," + clause); err == nil || !strings.Contains(err.Error(), `"`+clause+`"`) {
			t.Errorf("%s: the error does not name it: %v", clause, err)
		}
	}
	for _, text := range []string{"3/4/2026", "03-04-2026", " 2026-04-03 ", "3.4.2026"} {
		if got := must(ParseDate(text)); got != NewDate(2026, time.April, 3) {
			t.Errorf("%q is %s", text, got)
		}
	}
	for _, text := range []string{"", "3/4/26", "30/2/2026", "2026-13-01"} {
		if got, err := ParseDate(text); err == nil {
			t.Errorf("%q was taken for %s", text, got)
		}
	}
}

// walk finds the dates as a clerk would: it turns the calendar one day at a
// time, and asks of each clause whether its moment has come.
func walk(law Law, f Facts) (legal, basis, due string) {
	day := func(t time.Time) string { return t.In(law.Zone).Format(time.DateOnly) }
	happened := func(act *time.Time, today string) bool { return act != nil && day(*act) <= today }
	clauses := append(Clauses{{Kind: HandedOver}}, law.Rules[0].Clauses...)
	var (
		businessDays, termDays int
		weekdaysSeen           []time.Weekday
	)
	for elapsed := range 400 {
		date := must(time.Parse(time.DateOnly, day(f.AvailableAt))).AddDate(0, 0, elapsed)
		today, business := date.Format(time.DateOnly), law.Day(NewDate(date.Date())).Business
		if elapsed > 0 {
			weekdaysSeen = append(weekdaysSeen, date.Weekday())
		}
		if !business {
			continue
		}
		if elapsed > 0 {
			businessDays++
		}
		if legal != "" {
			if termDays++; termDays == f.TermDays {
				return legal, basis, today
			}
			continue
		}
		for _, c := range clauses {
			if c.Kind == HandedOver && happened(f.HandedOverAt, today) || c.Kind == Opened && happened(f.OpenedAt, today) ||
				c.Kind == Acknowledged && happened(f.AcknowledgedAt, today) ||
				c.Kind == BusinessDays && businessDays >= c.Days || c.Kind == CalendarDays && elapsed >= c.Days ||
				slices.ContainsFunc(c.Weekdays, func(w time.Weekday) bool { return slices.Contains(weekdaysSeen, w) }) {
				legal, basis = today, c.String()
				break
			}
		}
	}
	return legal, basis, ""
}

func TestDatesAgreeWithADayByDayCount(t *testing.T) {
	r := rand.New(rand.NewPCG(27399, 1))
	var zones []*time.Location
	for _, name := range []string{"America/Argentina/Buenos_Aires", "America/Santiago", "America/Asuncion", "Pacific/Kiritimati", "Asia/Kathmandu", "UTC"} {
		zones = append(zones, must(time.LoadLocation(name)))
	}
	for range 2000 {
		f := Facts{AvailableAt: utc("2020-01-01 00:00").Add(time.Duration(r.Int64N(int64(20 * 365 * 24 * time.Hour)))), TermDays: 1 + r.IntN(30)}
		for _, act := range []**time.Time{&f.OpenedAt, &f.AcknowledgedAt, &f.HandedOverAt} {
			if r.IntN(3) == 0 {
				*act = new(f.AvailableAt.Add(time.Duration(r.Int64N(int64(15 * 24 * time.Hour)))))
			}
		}
		texts := []string{
			"opened", "acknowledged", fmt.Sprint("business-days:", 1+r.IntN(10)), fmt.Sprint("calendar-days:", r.IntN(15)),
			"weekdays:" + weekdayNames[r.IntN(7)] + "+" + weekdayNames[r.IntN(7)],
		}
		r.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		rule := strings.Join(texts[:1+r.IntN(3)], ",")
		law := Law{Calendar: Calendar{Own: map[Date]Day{}}, Zone: zones[r.IntN(len(zones))], Rules: []Rule{{Clauses: must(ParseClauses(rule))}}}
		for range r.IntN(40) {
			d := DateOf(f.AvailableAt, law.Zone) + Date(r.IntN(50))
			law.Own[d] = Day{Date: d, Business: r.IntN(4) == 0}
		}

		var got [3]string
		if dates := law.Dates(f); dates.Legal != nil {
			got = [3]string{dates.Legal.Date.String(), dates.Legal.Basis.String(), dates.Due.Date.String()}
		}
		if legal, basis, due := walk(law, f); got != [3]string{legal, basis, due} {
			t.Fatalf("%s in %s, %+v: got %v, counted %s by %s, due %s", rule, law.Zone, f, got, legal, basis, due)
		}
	}
}
