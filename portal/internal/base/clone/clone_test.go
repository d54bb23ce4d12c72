package clone_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/clone"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/table"
	"github.com/gdi-portal/gdi-portal/store"
)

func exec(t *testing.T, db *store.DB, query string, args ...any) {
	t.Helper()
	if _, err := db.Exec(t.Context(), query, args...); err != nil {
		t.Fatal(err)
	}
}

func wantRows(t *testing.T, db *store.DB, query string, want ...store.Row) {
	t.Helper()
	var got []store.Row
	if err := db.Each(t.Context(), func(row store.Row) error { got = append(got, row); return nil }, query); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", query, diff)
	}
}

func TestValuesSurviveTheWayThereAndBack(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		first, second, third := dbtest.Open(t, dbtest.SQLite(t)), dbtest.Open(t, cfg), dbtest.Open(t, dbtest.SQLite(t))
		at, awkward, raw := time.Date(2026, 3, 1, 2, 3, 4, 567891000, time.UTC), "tab\t\\N \\.\r\n'ñ\" 😀", []byte{0, 0xff, '\\', '\n'}
		const insert = `INSERT INTO callbacks (id, source, received_at, kept, error, signature, body) VALUES `
		exec(t, first, insert+`('a', $1, $2, true, '', x'', $3)`, awkward, at, raw)
		// What only SQLite takes: NUL and broken UTF-8, bytes for text, and text for bytes.
		exec(t, first, insert+`('b', CAST(x'6100ff62' AS text), $1, false, NULL, 'text', x'01'), ('c', x'6869', $1, false, NULL, '', x'02')`, at)
		exec(t, first, `INSERT INTO citizens (id, job_id) VALUES ('busy', 7), ('done', NULL)`)
		exec(t, first, `INSERT INTO seal_key VALUES (1, 'the source''s')`)
		exec(t, second, `INSERT INTO seal_key VALUES (1, 'made by a start on the empty target')`)
		exec(t, first, `UPDATE ledger_head SET seq = 9, hash = 'abc'`)

		var last clone.Progress
		result, err := clone.Copy(t.Context(), first, second, clone.Options{Progress: func(p clone.Progress) { last = p }})
		if err != nil {
			t.Fatal(err)
		}
		var mended int64
		for _, copied := range result.Tables {
			mended += copied.Mended
		}
		if result.Head.String() != "9:abc" || mended != 1 || !last.Comparing || last.Done != result.Rows || last.Total != result.Rows {
			t.Errorf("result %+v, after %+v", result, last)
		}
		// What is written during a copy is not in it.
		other := dbtest.Open(t, cfg)
		late := sync.OnceFunc(func() { exec(t, other, `UPDATE seal_key SET pem = 'late'`) })
		if _, err := clone.Copy(t.Context(), second, third, clone.Options{Progress: func(clone.Progress) { late() }}); err != nil {
			t.Fatal(err)
		}
		wantRows(t, third, `SELECT pem FROM seal_key`, store.Row{"the source's"})
		for _, db := range []*store.DB{second, third} {
			wantRows(t, db, `SELECT source, received_at, kept, error, length(signature), body FROM callbacks ORDER BY id`,
				store.Row{awkward, at, true, "", int64(0), raw},
				store.Row{"a\uFFFDb", at, false, nil, int64(4), []byte{1}},
				store.Row{"hi", at, false, nil, int64(0), []byte{2}})
			wantRows(t, db, `SELECT job_id FROM citizens ORDER BY id`, store.Row{int64(0)}, store.Row{nil})
		}
		if _, err := clone.Copy(t.Context(), first, second, clone.Options{}); !errors.Is(err, clone.ErrNotEmpty) {
			t.Errorf("a second copy: %v", err)
		}
	})
}

func TestACopyThatIsNotTheSameLeavesNothing(t *testing.T) {
	t.Parallel()
	from, to := dbtest.Open(t, dbtest.SQLite(t)), dbtest.Open(t, dbtest.SQLite(t))
	exec(t, from, `INSERT INTO citizens (id, email) VALUES ('a', 'a@example.org')`)
	for _, c := range []struct{ spoil, mend, want string }{
		{`CREATE TRIGGER x AFTER INSERT ON law_version BEGIN UPDATE citizens SET email = 'b@example.org'; END`, `DROP TRIGGER x`, "compare citizens: the target's rows are as many"},
		{`CREATE TRIGGER x AFTER INSERT ON law_version BEGIN DELETE FROM citizens; END`, `DROP TRIGGER x`, "the source has 1 rows and the target 0"},
		{`ALTER TABLE law_version ADD COLUMN x text`, `ALTER TABLE law_version DROP COLUMN x`, "table law_version: its columns are"},
		{`INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`, `DELETE FROM goose_db_version WHERE version_id = 999`, "999 in the target"},
	} {
		exec(t, to, c.spoil)
		if _, err := clone.Copy(t.Context(), from, to, clone.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("after %s: %v", c.spoil, err)
		}
		wantRows(t, to, `SELECT id FROM citizens`)
		exec(t, to, c.mend)
	}
}

// A copy neither advances a sequence nor holds back a trigger.
func TestNoCopiedTableHasASequenceOrATrigger(t *testing.T) {
	t.Parallel()
	db := dbtest.Open(t, dbtest.Postgres(t))
	for _, entry := range table.Portable() {
		wantRows(t, db, `
			SELECT tgname::text FROM pg_trigger WHERE tgrelid = '`+entry.Name+`'::regclass AND NOT tgisinternal
			UNION ALL SELECT relname::text FROM pg_depend JOIN pg_class ON oid = objid WHERE refobjid = '`+entry.Name+`'::regclass AND relkind = 'S'`)
	}
}
