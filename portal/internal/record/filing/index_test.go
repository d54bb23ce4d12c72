package filing

import (
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
	"github.com/gdi-portal/gdi-portal/store"
)

// SQLite plans without statistics, so its plan for an empty table is that for a full one.
func TestTheFilingsFiltersUseAnIndex(t *testing.T) {
	db := dbtest.Open(t, dbtest.SQLite(t))
	uses := func(index, query string, args ...any) {
		t.Helper()
		if plan := dbtest.Plan(t, db, query, args...); !strings.Contains(plan, index) {
			t.Errorf("%s is not read by %s:\n%s", query, index, plan)
		}
	}
	page := []any{store.NewID(db.Now()), 51}
	for status, index := range map[string]string{
		"pending": "filings_not_signed", "refused": "filings_not_signed", Held: "filings_by_standing", SignedTwice: "filings_signed_twice",
	} {
		uses(index, `SELECT * FROM filings `+pageOf(statusConditions[status]), page...)
		condition, args := ofCitizen(statusConditions[status], nil, citizen.Citizen{IDs: []string{"a"}})
		uses("filings_by_citizen", `SELECT * FROM filings `+pageOf(condition), append(page[:2:2], args...)...)
		condition, args = withExternalID(statusConditions[status], "T1")
		uses("filings_by_external_id", `SELECT * FROM filings `+pageOf(condition), append(page[:2:2], args...)...)
	}
	uses("filings_to_index", `SELECT id `+unindexed)
}
