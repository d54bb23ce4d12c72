package notice

import (
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/period"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestTheMunicipalitysFiltersUseAnIndex(t *testing.T) {
	db, err := store.Open(t.Context(), dbtest.SQLite(t))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := migrations.Up(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	for want, filter := range map[string]Filter{
		"notices_opened (id<?)":          {Opened: new(true)},
		"notices_opened (id>? AND id<?)": {Opened: new(true), Period: period.Period{Since: time.Now()}},
		"notices_1 (id>? AND id<?)":      {Opened: new(false), Period: period.Period{Since: time.Now()}},
		"notices_by_case_number":         {Opened: new(true), CaseNumber: "ee-1"},
		"notices_by_official_number":     {Opened: new(true), OfficialNumber: "if-1"},
		"MULTI-INDEX OR":                 {Number: "if-1"},
	} {
		var plan []struct {
			ID, Parent, NotUsed int
			Detail              string
		}
		w := matching(filter).and("id < ?", "g")
		if err := db.Select(t.Context(), &plan, `EXPLAIN QUERY PLAN `+w.newest(51), w.args...); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(plan[0].Detail, want) {
			t.Errorf("%s is read by %+v, not by %s", w.sql, plan, want)
		}
	}
}
