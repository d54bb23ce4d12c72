package table_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

// ask returns the one column of a query, which differs by database.
func ask(t *testing.T, db *store.DB, sqlite, postgres string, args ...any) (names []string) {
	t.Helper()
	query := sqlite
	if db.Postgres() {
		query = postgres
	}
	if err := db.Select(t.Context(), &names, query, args...); err != nil {
		t.Fatal(err)
	}
	return names
}

func TestTheListHasEveryTableAfterThoseItRefersTo(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		stored := ask(t, db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`,
			`SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`)
		var listed []string
		for _, entry := range table.All() {
			if slices.Contains(listed, entry.Name) {
				t.Errorf("%s is listed twice", entry.Name)
			}
			listed = append(listed, entry.Name)
			if !slices.Contains(stored, entry.Name) {
				t.Errorf("%s is listed, but no migration makes it", entry.Name)
				continue
			}
			for _, parent := range ask(t, db, `SELECT "table" FROM pragma_foreign_key_list($1)`,
				`SELECT confrelid::regclass::text FROM pg_constraint WHERE contype = 'f' AND conrelid = $1::text::regclass`, entry.Name) {
				if !slices.Contains(listed, parent) {
					t.Errorf("%s is listed before %s, to which it refers", entry.Name, parent)
				}
			}
			checkColumns(t, db, entry)
		}
		for _, name := range stored {
			if !slices.Contains(listed, name) {
				t.Errorf("table %s needs an entry in list.go", name)
			}
		}
	})
}

func checkColumns(t *testing.T, db *store.DB, entry table.Table) {
	t.Helper()
	columns, err := db.Columns(t.Context(), entry.Name)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range entry.Secret {
		if !slices.Contains(columns, secret) {
			t.Errorf("%s has no column %s", entry.Name, secret)
		}
	}
	if slices.Contains(columns, "citizen_id") && entry.Holds != table.Citizens {
		t.Errorf("%s has a citizen_id, so it holds citizens' data", entry.Name)
	}
}

func TestEveryEntryIsComplete(t *testing.T) {
	taken := map[string]bool{}
	for _, entry := range table.All() {
		rows := entry.Citizen
		switch {
		case entry.Holds == "" || entry.Retention == "":
			t.Errorf("%s does not say whose data it holds, and for how long", entry.Name)
		case (entry.Holds == table.Citizens) != (rows != nil || entry.LeftOut != ""):
			t.Errorf("%s must have Citizen or LeftOut if, and only if, it holds citizens' data", entry.Name)
		case rows == nil:
		case slices.Contains([]string{rows.Kind, rows.Title, rows.File, rows.Order, string(rows.Erasure)}, "") || !strings.Contains(rows.Where, "IN ($1)"):
			t.Errorf("%s lacks a part of Citizen", entry.Name)
		case taken["kind "+rows.Kind] || taken["file "+rows.File]:
			t.Errorf("%s has another table's Kind or File", entry.Name)
		default:
			taken["kind "+rows.Kind], taken["file "+rows.File] = true, true
		}
	}
}

func TestNothingEditsTheAuditLogOrTheLedger(t *testing.T) {
	for _, entry := range table.OfCitizens() {
		if (entry.Name == "audit_log" || entry.Name == "ledger_events") && entry.Citizen.Erasure != table.Keep {
			t.Errorf("an erasure does not keep %s", entry.Name)
		}
	}
	edits := regexp.MustCompile(`(?i)\b(UPDATE|DELETE\s+FROM|TRUNCATE(\s+TABLE)?|REPLACE\s+INTO)\s+(audit_log|ledger_events)\b`)
	source, read := os.DirFS("../../.."), 0
	err := fs.WalkDir(source, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		code, err := fs.ReadFile(source, name)
		// Recovery drops damaged events from its private copy of another database.
		allowed := map[string]int{"internal/base/ledger/other.go": 1}[name]
		if read++; len(edits.FindAll(code, -1)) > allowed {
			t.Errorf("%s has %q", name, edits.FindAll(code, -1))
		}
		return err
	})
	if err != nil || read < 100 {
		t.Errorf("read %d files of package portal and below: %v", read, err)
	}
}
