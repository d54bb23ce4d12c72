package migrations_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/migrations"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestManyProcessesMigrateAtOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		var processes sync.WaitGroup
		for range 4 {
			processes.Go(func() {
				db, err := store.Open(t.Context(), cfg)
				if err != nil {
					t.Error(err)
					return
				}
				defer db.Close()
				if err := migrations.Up(t.Context(), db); err != nil {
					t.Error(err)
				}
			})
		}
		processes.Wait()
		var heads int
		if err := dbtest.Open(t, cfg).Get(t.Context(), &heads, `SELECT count(*) FROM ledger_head`); err != nil || heads != 1 {
			t.Errorf("heads = %d, %v; want 1", heads, err)
		}
	})
}

func TestALaterSchemaIsRefused(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, cfg store.Config) {
		db := dbtest.Open(t, cfg)
		if _, err := db.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`); err != nil {
			t.Fatal(err)
		}
		if err := migrations.Up(t.Context(), db); err == nil || !strings.Contains(err.Error(), "later build") {
			t.Errorf("error = %v", err)
		}
	})
}
