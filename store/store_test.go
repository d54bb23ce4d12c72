package store_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func open(t *testing.T, cfg store.Config) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), cfg)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	_, err = db.Exec(t.Context(), `CREATE TABLE things (id text PRIMARY KEY, name text UNIQUE, n integer)`)
	must(t, err)
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCommitsAreDurable(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		query, want := `PRAGMA synchronous`, "2" // FULL
		if cfg.URL != "" {
			query, want = `SHOW synchronous_commit`, "on"
			cfg.URL += "&synchronous_commit=off"
		}
		var got string
		must(t, open(t, cfg).Write(t.Context(), func(tx *store.Tx) error { return tx.Get(t.Context(), &got, query) }))
		if got != want {
			t.Errorf("%s = %s, want %s", query, got, want)
		}
	})
}

func TestInsertNewCleansTextAndReportsDuplicates(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db, ctx := open(t, cfg), t.Context()
		var added []bool
		must(t, db.Write(ctx, func(tx *store.Tx) (err error) {
			added, err = tx.InsertNew(ctx, "things (id, name)", []store.Row{
				{"a", "Acta\x00 12"}, {"b", "Acta 12"}, {"c", "roto \xff"}, {"c", "otro"},
			})
			return err
		}))
		if want := []bool{true, false, true, false}; !slices.Equal(added, want) {
			t.Errorf("added = %v, want %v", added, want)
		}
		var names []string
		must(t, db.Select(ctx, &names, `SELECT name FROM things WHERE id IN ($1) AND id <> $2 ORDER BY id`, []string{"c", "z", "a"}, "\x00"))
		if want := []string{"Acta 12", "roto \uFFFD"}; !slices.Equal(names, want) {
			t.Errorf("names = %q, want %q", names, want)
		}
		if err := db.Get(ctx, new(string), `SELECT name FROM things WHERE id IN ($1)`, []string{}); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("an empty list matched: %v", err)
		}
		if _, err := db.Exec(ctx, `INSERT INTO things (id) VALUES ('a')`); !store.Rejected(err) {
			t.Errorf("a broken key is not Rejected: %v", err)
		}
	})
}

func TestHooksFollowTheCommit(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db, ctx := open(t, cfg), t.Context()
		boom := errors.New("boom")
		err := db.Write(ctx, func(tx *store.Tx) error {
			tx.BeforeCommit(func() error { return boom })
			tx.AfterCommit(func() { t.Error("AfterCommit ran after a rollback") })
			return tx.Insert(ctx, "things (id)", []store.Row{{"a"}})
		})
		if !errors.Is(err, boom) || !errors.Is(db.Get(ctx, new(string), `SELECT id FROM things`), store.ErrNotFound) {
			t.Errorf("the transaction was not rolled back: %v", err)
		}
	})
}

func TestLocksSerializeWriters(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db, ctx := open(t, cfg), t.Context()
		_, err := db.Exec(ctx, `INSERT INTO things (id, n) VALUES ('row', 0), ('name', 0)`)
		must(t, err)
		var writers sync.WaitGroup
		for i := range 40 {
			writers.Go(func() {
				err := db.Write(ctx, func(tx *store.Tx) (err error) {
					id, n := []string{"row", "name"}[i%2], 0
					if id == "row" {
						err = tx.GetLocked(ctx, &n, `SELECT n FROM things WHERE id = $1`, id)
					} else {
						err = errors.Join(tx.Lock(ctx, "things"), tx.Get(ctx, &n, `SELECT n FROM things WHERE id = $1`, id))
					}
					_, updateErr := tx.Exec(ctx, `UPDATE things SET n = $1 WHERE id = $2`, n+1, id)
					return errors.Join(err, updateErr)
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		var counts []int
		must(t, db.Select(ctx, &counts, `SELECT n FROM things`))
		if !slices.Equal(counts, []int{20, 20}) {
			t.Errorf("counts = %v: an update was lost", counts)
		}
	})
}

func TestABadURLIsNotQuoted(t *testing.T) {
	_, err := store.Open(t.Context(), store.Config{URL: "postgres://portal:CANARY%zz@127.0.0.1/portal"})
	if err == nil || strings.Contains(err.Error(), "CANARY") {
		t.Errorf("error = %v", err)
	}
}

func TestADirectoryMayHaveAnyName(t *testing.T) {
	db := open(t, store.Config{Dir: t.TempDir() + "/trámites 100% #1?"})
	var file string
	must(t, db.Get(t.Context(), &file, `SELECT file FROM pragma_database_list`))
	if !strings.HasSuffix(file, "/trámites 100% #1?/"+store.SQLiteFile) {
		t.Errorf("the database is at %s", file)
	}
}

func TestIDsSortByTimeThenCreation(t *testing.T) {
	at := time.Date(2026, 11, 3, 14, 0, 0, 999_000, time.UTC)
	later := store.NewID(at.Add(time.Microsecond))
	ids := []string{store.NewID(at), store.NewID(at), store.NewID(at), later}
	if !slices.IsSorted(ids) || len(slices.Compact(ids)) != 4 {
		t.Errorf("ids = %v", ids)
	}
}
