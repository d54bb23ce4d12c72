package gateway

import (
	"context"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestNoSlotIsTakenForARowThatNoWorkerIsFreeFor(t *testing.T) {
	const workers, rows = 2, 10
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		ctx, now, log := t.Context(), time.Now(), slog.New(slog.DiscardHandler)
		cfg.Now = func() time.Time { return now }
		db := dbtest.Open(t, cfg)
		g, err := New(db, log, "http://gdi.invalid", "key", 60)
		must(err)
		_, err = db.Exec(ctx, `CREATE TABLE chores (id text PRIMARY KEY, job_id bigint)`)
		must(err)
		runner := jobs.New(db, log) // it never runs, so no job starts by itself
		line := g.Line(runner, "chores", runner.Queue("chores", workers, func(context.Context, string) (time.Time, error) { return time.Time{}, nil }))
		for i := range rows {
			must(db.Insert(ctx, "chores (id)", []store.Row{{fmt.Sprint(i)}}))
			must(line.join(ctx, Place{ID: fmt.Sprint(i), Since: now}, slotRequest{Caller: Caller{Lane: Filing}}))
		}
		for round := 1; round <= 2; round++ {
			for range rows {
				_, err := g.callNext(ctx)
				must(err)
				now = now.Add(2 * time.Second)
			}
			var slots int
			if must(db.Get(ctx, &slots, `SELECT count(*) FROM gdi_slots`)); slots != round*workers {
				t.Fatalf("round %d: %d slots are taken, want %d", round, slots, round*workers)
			}
			_, err = db.Exec(ctx, `UPDATE jobs SET runner = 'started'`)
			must(err)
		}
	})
}
