package notice

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

var firstDay = time.Date(2026, 11, 1, 0, 0, 0, 0, time.UTC)

// storeEveryState stores a notice an hour, each state of the four milestones in turn.
func storeEveryState(t *testing.T, db *store.DB, count int) (notices []Notice) {
	t.Helper()
	var rows []store.Row
	for i := range count {
		at := firstDay.Add(time.Duration(i) * time.Hour)
		var times [4]*time.Time
		for bit := range times {
			if i>>bit&1 == 1 {
				times[bit] = &at
			}
		}
		n := Notice{
			ID: store.NewID(at), CitizenID: fmt.Sprint("c", i/20), AvailableAt: at, Case: Case{Number: fmt.Sprint("EE-", i/4)},
			Document: Document{ID: fmt.Sprint(i), OfficialNumber: new(fmt.Sprint("IF-", i))},
			OpenedAt: times[0], AcknowledgedAt: times[1], HandedOverAt: times[2], WithheldAt: times[3],
		}
		notices, rows = append(notices, n), append(rows, append(n.row(""), times[0], times[1], times[2], times[3]))
	}
	into := strings.Replace(insertInto, ")", ", opened_at, acknowledged_at, handed_over_at, withheld_at)", 1)
	if err := db.Insert(t.Context(), into, rows); err != nil {
		t.Fatal(err)
	}
	return notices
}

func passes(n Notice, f Filter) bool {
	is := func(want *bool, at *time.Time) bool { return want == nil || *want == (at != nil) }
	return is(f.Opened, n.OpenedAt) && is(f.Acknowledged, n.AcknowledgedAt) && is(f.HandedOver, n.HandedOverAt) && is(f.Withheld, n.WithheldAt) &&
		!n.AvailableAt.Before(f.Since) && (f.Until.IsZero() || n.AvailableAt.Before(f.Until)) && (f.Citizen.ID == "" || f.Citizen.ID == n.CitizenID)
}

func TestEveryFilterListsWhatPassesItInOrder(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		notices := storeEveryState(t, db, 48)
		choices := []*bool{nil, new(false), new(true)}
		for i := range 81 {
			f := Filter{Opened: choices[i%3], Acknowledged: choices[i/3%3], HandedOver: choices[i/9%3], Withheld: choices[i/27], OldestFirst: i%2 == 1}
			if i%4 < 2 { // ends that fall inside a notice's millisecond
				f.Period = period.Period{Since: notices[5].AvailableAt.Add(time.Microsecond), Until: notices[40].AvailableAt}
			}
			if i%5 == 4 {
				f.Citizen = citizen.Citizen{ID: "c1", IDs: []string{"c1"}}
			}
			var want, got []string
			for _, n := range notices {
				if passes(n, f) {
					want = append(want, n.ID)
				}
			}
			if !f.OldestFirst {
				slices.Reverse(want)
			}
			const limit = 5
			for cursor := ""; len(got) <= len(want); cursor = got[len(got)-1] {
				var found []Notice
				query, args := f.sql(cursor, limit)
				if err := db.Select(t.Context(), &found, query, args...); err != nil {
					t.Fatal(err)
				}
				for _, n := range found {
					got = append(got, n.ID)
				}
				if len(found) < limit {
					break
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s, oldest first %v, of %q lists\n%v, not\n%v", f.query(), f.OldestFirst, f.Citizen.ID, got, want)
			}
		}
	})
}

// The table has no statistics, as after a burst.
func TestTheMunicipalitysFiltersUseAnIndex(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		storeEveryState(t, db, 1000)
		someone := citizen.Citizen{ID: "c1", IDs: []string{"c1"}}
		for _, c := range []struct {
			filter Filter
			index  string // on each database, if they differ
		}{
			{Filter{Withheld: new(true)}, "notices_by_state"},
			{Filter{Opened: new(false), Acknowledged: new(false), HandedOver: new(false), OldestFirst: true}, "notices_by_state"},
			{Filter{Opened: new(true), Period: period.Period{Since: firstDay}}, "notices_by_state"},
			{Filter{Opened: new(true), CaseNumber: "ee-1"}, "notices_by_case_number"},
			{Filter{Opened: new(true), OfficialNumber: "if-1"}, "notices_by_official_number"},
			{Filter{Number: "if-1", Period: period.Period{Since: firstDay}}, "notices_by_official_number"},
			{Filter{Withheld: new(false), Citizen: someone}, "sqlite_autoindex_notices_2 notices_citizen_id"},
		} {
			query, args := c.filter.sql("", 11)
			plan := dbtest.Plan(t, db, query, args...)
			uses := func(index string) bool { return strings.Contains(plan, index) }
			if !slices.ContainsFunc(strings.Fields(c.index), uses) || uses("SCAN notices") || uses("Backward using notices_pkey") ||
				uses("Bitmap Index Scan on notices_by_state") {
				t.Errorf("%s is not read by %s alone:\n%s", c.filter.query(), c.index, plan)
			}
		}
	})
}
