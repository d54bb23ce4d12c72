package audit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestReadAgreesWithFilteringEveryRow(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		ctx, random := t.Context(), rand.New(rand.NewPCG(1, 2))
		start := time.Date(2026, 11, 3, 0, 0, 0, 0, time.UTC)
		now := start
		cfg.Now = func() time.Time { return now }
		db := dbtest.Open(t, cfg)
		must(t, migrations.Up(ctx, db))

		actors := []actor.Actor{{Kind: actor.KindStaff, ID: "a"}, {Kind: actor.KindStaff, ID: "b"}, {Kind: actor.KindCitizen, ID: "c"}, {Kind: actor.KindRepresentative, ID: "c"}}
		actions, citizens := []actor.Action{"", actor.ViewNotice, actor.ViewPDF}, []string{"", "x", "y", "z"}
		for i := range 120 {
			now = now.Add(time.Duration(random.IntN(2)) * time.Microsecond)
			by := actors[random.IntN(len(actors))]
			by.Name = fmt.Sprint(i)
			act := Act{Action: actions[1+random.IntN(2)], CitizenID: citizens[random.IntN(len(citizens))]}
			must(t, db.Write(ctx, func(tx *store.Tx) error { return insert(ctx, tx, by, act) }))
		}
		all, err := Read(ctx, db, Filter{}, "g", 1000)
		must(t, err)
		if len(all) != 120 {
			t.Fatalf("read %d rows of 120", len(all))
		}

		ends := []time.Time{{}, {}, start.Add(20 * time.Microsecond), start.Add(45 * time.Microsecond), start.AddDate(-100, 0, 0)}
		for range 200 {
			f := Filter{Action: actions[random.IntN(len(actions))], CitizenIDs: [][]string{nil, {"x"}, {"y", "z"}}[random.IntN(3)]}
			f.Since, f.Until = ends[random.IntN(len(ends))], ends[random.IntN(len(ends))]
			for _, i := range random.Perm(len(actors))[:random.IntN(3)] {
				f.Actors = append(f.Actors, actors[i].Ref())
			}
			before := all[random.IntN(30)].ID
			want := slices.DeleteFunc(slices.Clone(all), func(e Entry) bool {
				return e.ID >= before || e.At.Before(f.Since) || !f.Until.IsZero() && !e.At.Before(f.Until) || f.Action != "" && e.Action != f.Action ||
					f.CitizenIDs != nil && !slices.Contains(f.CitizenIDs, e.CitizenID) ||
					f.Actors != nil && !slices.Contains(f.Actors, actor.Ref{Kind: e.Actor.Kind, ID: e.Actor.ID})
			})
			got, err := Read(ctx, db, f, before, 10)
			must(t, err)
			if diff := cmp.Diff(want[:min(10, len(want))], append([]Entry{}, got...)); diff != "" {
				t.Fatalf("%+v (-want +got):\n%s", f, diff)
			}
		}

		latest := func(id string) Author {
			return all[slices.IndexFunc(all, func(e Entry) bool { return e.Actor.ID == id })].Actor
		}
		staff, err := Authors(ctx, db, actor.KindStaff)
		must(t, err)
		if diff := cmp.Diff([]Author{latest("a"), latest("b")}, staff); diff != "" {
			t.Errorf("the staff (-want +got):\n%s", diff)
		}
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
