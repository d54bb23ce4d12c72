package recovery

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
)

func TestEveryTableHasAFate(t *testing.T) {
	t.Parallel()
	db := dbtest.Open(t, dbtest.SQLite(t))
	if err := migrations.Up(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	stale := maps.Clone(fates)
	for _, entry := range table.Portable() {
		f, decided := fates[entry.Name]
		if delete(stale, entry.Name); !decided {
			t.Errorf("fates.go does not say whether %s is merged or left", entry.Name)
		}
		if !decided || !f.merged() {
			continue
		}
		var key, columns []string
		if err := db.Select(t.Context(), &key, `SELECT name FROM pragma_table_info($1) WHERE pk > 0 ORDER BY pk`, entry.Name); err != nil {
			t.Fatal(err)
		}
		if len(key) > 0 && !slices.Equal(key, f.key) {
			t.Errorf("%s is merged by %q, and its primary key is %q", entry.Name, f.key, key)
		}
		columns, err := db.Columns(t.Context(), entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range columns {
			if name := entry.Name + "." + c; strings.HasSuffix(c, "citizen_id") && !slices.Contains(citizenColumns, name) {
				t.Errorf("citizenColumns lacks %s", name)
			}
		}
	}
	for name := range stale {
		t.Errorf("fates.go has %s, which is no table to recover", name)
	}
}
