package store_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

// PostgreSQL is sent many rows in other ways than a few.
func TestManyRowsAreStoredAsAFewAre(t *testing.T) {
	type thing struct {
		ID    string
		Words *string
		Bytes []byte
		At    *time.Time
		N     int64
		Yes   bool
	}
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		ctx := t.Context()
		db, err := store.Open(ctx, cfg)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		at, timeType := time.Date(2026, 1, 2, 3, 4, 5, 6000, time.FixedZone("", -3*3600)), "timestamp"
		if db.Postgres() {
			timeType = "timestamptz"
		}
		texts := []string{"", "NULL", `\N`, `\.`, `a "b", {c}\`, "tab\tline\r\n", " Núñez 😀 "}
		for _, size := range []int{20, 300} {
			table := fmt.Sprint("things", size)
			into := table + " (id, words,\n bytes, at, n, yes)"
			var (
				rows []store.Row
				want []thing
			)
			for i := range 2 * size {
				x := thing{ID: fmt.Sprintf("%03d", i), N: int64(-i), Yes: i%3 == 0}
				if i%5 != 0 {
					x.Words, x.Bytes, x.At = &texts[i%len(texts)], []byte{0, '\\', '"', byte(i)}, &at
				}
				rows, want = append(rows, store.Row{x.ID, x.Words, x.Bytes, x.At, x.N, x.Yes}), append(want, x)
			}
			var added []bool
			err := db.Write(ctx, func(tx *store.Tx) (err error) {
				_, err = tx.Exec(ctx, `CREATE TABLE `+table+` (id text PRIMARY KEY, words text, bytes bytea, at `+timeType+`, n bigint, yes boolean)`)
				if err == nil {
					err = tx.Insert(ctx, into, rows[:size])
				}
				if err == nil { // the first is there already, and the last comes twice
					added, err = tx.InsertNew(ctx, into, append(rows[size-1:], rows[2*size-1]))
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			for i, was := range added {
				if was != (i > 0 && i <= size) {
					t.Errorf("row %d of %d: added is %v", i, len(added), was)
				}
			}
			var got []thing
			if err := db.Select(ctx, &got, `SELECT * FROM `+table+` ORDER BY id`); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%d rows (-want +got):\n%s", size, diff)
			}
			if err := db.Insert(ctx, into, rows[:size]); !store.Rejected(err) {
				t.Errorf("%d rows that are there already: %v, want them rejected", size, err)
			}
		}
	})
}

func TestMostlyNewRowsAreAddedWhereverTheConflictIs(t *testing.T) {
	const size = 5000 // more than the driver sends at once
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db, ctx, total := open(t, cfg), t.Context(), 0
		must(t, db.Write(ctx, func(tx *store.Tx) error {
			for round, conflict := range []int{-1, 0, size / 2, size - 1, -1} {
				rows, want := make([]store.Row, size), slices.Repeat([]bool{true}, size)
				for i := range rows {
					rows[i] = store.Row{fmt.Sprint(round, "-", i), fmt.Sprint("name ", round, "-", i)}
				}
				if total += size; conflict >= 0 {
					rows[conflict][1], want[conflict], total = "name 0-0", false, total-1
				}
				added, err := tx.InsertMostlyNew(ctx, "things (id, name)", rows)
				if err != nil {
					return err
				} else if !slices.Equal(added, want) {
					t.Errorf("with a conflict at %d, the first row left out is %d", conflict, slices.Index(added, false))
				}
			}
			return nil
		}))
		var stored int
		if must(t, db.Get(ctx, &stored, `SELECT count(*) FROM things`)); stored != total {
			t.Errorf("%d rows are stored, want %d", stored, total)
		}
	})
}

func TestARowThatCannotBeMadeUndoesThoseBeforeIt(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db, ctx, failure := open(t, cfg), t.Context(), errors.New("no such row")
		err := db.Write(ctx, func(tx *store.Tx) error {
			return tx.InsertFunc(ctx, "things (id)", 300, func(i int) (store.Row, error) {
				if i == 299 {
					return nil, failure
				}
				return store.Row{fmt.Sprint(i)}, nil
			})
		})
		var stored int
		if must(t, db.Get(ctx, &stored, `SELECT count(*) FROM things`)); stored != 0 || !errors.Is(err, failure) {
			t.Errorf("%d rows are stored after %v", stored, err)
		}
	})
}

func TestACallsArraysArriveWhole(t *testing.T) {
	t.Parallel()
	db, ctx := open(t, dbtest.Postgres(t)), t.Context()
	_, err := db.Exec(ctx, `
		CREATE TABLE pairs (n serial, words text, bytes bytea);
		CREATE FUNCTION add_pairs(text[], bytea[]) RETURNS void LANGUAGE sql AS 'INSERT INTO pairs (words, bytes) SELECT unnest($1), unnest($2)'`)
	must(t, err)
	must(t, db.Call(ctx, "add_pairs", []string{}, [][]byte{}))
	must(t, db.Call(ctx, "add_pairs", []string{"", "NULL", "a \"b\", {Núñez}\\\x00"}, [][]byte{nil, {0, 0xff}, []byte(`\x41`)}))
	var got []string
	must(t, db.Select(ctx, &got, `SELECT words || '|' || encode(bytes, 'hex') FROM pairs ORDER BY n`))
	if want := []string{"|", "NULL|00ff", `a "b", {Núñez}\|5c783431`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
