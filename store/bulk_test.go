package store_test

import (
	"fmt"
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
