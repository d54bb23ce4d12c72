package store_test

import (
	"context"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

// crowd has thirty callers write, and read on another connection meanwhile. It
// returns the most connections that PostgreSQL saw db have.
func crowd(t *testing.T, db *store.DB, caller func(context.Context) context.Context) (most int) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var (
		callers sync.WaitGroup
		mu      sync.Mutex
	)
	for i := range 30 {
		callers.Go(func() {
			ctx, open := caller(ctx), 0
			err := db.Write(ctx, func(tx *store.Tx) error {
				_, err := tx.Exec(ctx, `INSERT INTO things (id) VALUES ($1)`, strconv.Itoa(i))
				if err != nil || !db.Postgres() {
					return err
				}
				return db.Get(ctx, &open, `SELECT count(*) FROM pg_stat_activity WHERE application_name = $1`, db.Name())
			})
			if err == nil {
				err = db.Reserved().Get(ctx, new(int), `SELECT count(*) FROM things`)
			}
			if err != nil {
				t.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			most = max(most, open)
		})
	}
	callers.Wait()
	return most
}

func TestTheFewestConnectionsHoldAndDoNotDeadlock(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		cfg.MaxConnections = store.MinConnections - 1
		if _, err := store.Open(t.Context(), cfg); err == nil {
			t.Fatal("opened with too few connections")
		}
		cfg.MaxConnections = store.MinConnections
		if most := crowd(t, open(t, cfg), func(ctx context.Context) context.Context { return ctx }); most > store.MinConnections {
			t.Errorf("%d connections", most)
		}
	})
}

func TestUnhurriedCallersTakeTurns(t *testing.T) {
	t.Parallel()
	db := open(t, dbtest.Postgres(t))
	crowd(t, db, store.Unhurried)
	// One for the transactions and one for the reads inside them. On a busy machine a turn may overrun.
	if open := db.SQL().Stats().OpenConnections; open > 4 {
		t.Errorf("%d connections", open)
	}
}

// The caller whose turn it is may be slow, or be waiting for a lock that the next one holds.
func TestAnUnhurriedCallerDoesNotWaitOutAnother(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := open(t, cfg)
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		err := db.Write(store.Unhurried(ctx), func(*store.Tx) error {
			return db.Get(store.Unhurried(ctx), new(int), `SELECT count(*) FROM things`)
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestNextCommitTellsOfCommitsAlone(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := open(t, cfg)
		for _, want := range []bool{true, false} { // the second breaks the key
			next, told := db.NextCommit(), false
			_, err := db.Exec(t.Context(), `INSERT INTO things (id) VALUES ('a')`)
			select {
			case <-next:
				told = true
			default:
			}
			if told != want {
				t.Errorf("told = %t after the error %v", told, err)
			}
		}
	})
}
