package store_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

// againstTheDefaults runs test directly and through each mode of PgBouncer, on a
// database whose own defaults would lose commits and cut migrations short.
func againstTheDefaults(t *testing.T, test func(t *testing.T, cfg store.Config)) {
	t.Parallel()
	for _, mode := range []string{"direct", "session", "transaction"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			cfg := dbtest.Postgres(t)
			db, err := store.Open(t.Context(), cfg)
			must(t, err)
			for _, setting := range []string{
				"synchronous_commit = off", "default_transaction_isolation = serializable", "timezone = ''Asia/Tokyo''", "statement_timeout = 60000",
			} {
				_, err = db.Exec(t.Context(), `DO $$ BEGIN EXECUTE 'ALTER DATABASE ' || current_database() || ' SET `+setting+`'; END $$`)
				must(t, err)
			}
			must(t, db.Close())
			if mode != "direct" {
				cfg = dbtest.PgBouncer(t, cfg, "pool_mode = "+mode)
			}
			test(t, cfg)
		})
	}
}

func TestEveryCommitIsDurableWhateverTheSession(t *testing.T) {
	againstTheDefaults(t, func(t *testing.T, cfg store.Config) {
		db, ctx := open(t, cfg), t.Context()
		// A deferred trigger sees the settings as the commit does.
		_, err := db.Exec(ctx, `
			CREATE TABLE commits (terms text);
			CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
				INSERT INTO commits VALUES (current_setting('synchronous_commit') || ' ' || current_setting('timezone'));
				RETURN NULL;
			END $$;
			CREATE FUNCTION add_thing(text) RETURNS void LANGUAGE sql AS 'INSERT INTO things (id) VALUES ($1)';
			CREATE CONSTRAINT TRIGGER note AFTER INSERT ON things INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()`)
		must(t, err)
		must(t, db.Reserved().Insert(ctx, "things (id)", []store.Row{{"alone"}}))
		must(t, db.Reserved().Call(ctx, "add_thing", "called"))
		var isolation string
		must(t, db.Write(ctx, func(tx *store.Tx) error {
			return tx.Get(ctx, &isolation, `INSERT INTO things (id) VALUES ('in a transaction') RETURNING current_setting('transaction_isolation')`)
		}))
		var terms []string
		must(t, db.Select(ctx, &terms, `SELECT terms FROM commits UNION ALL SELECT current_setting('synchronous_commit')`))
		// The last is the session's own, which a pooler's other clients must find as it was.
		if want := []string{"on UTC", "on UTC", "on UTC", "off"}; !slices.Equal(terms, want) || isolation != "read committed" {
			t.Errorf("terms = %q, %s; want %q, read committed", terms, isolation, want)
		}
	})
}

func TestChangesOfSchemaTakeTurnsAndHaveNoTimeLimit(t *testing.T) {
	againstTheDefaults(t, func(t *testing.T, cfg store.Config) {
		var (
			processes sync.WaitGroup
			inside    atomic.Int32
		)
		for range 4 {
			db, err := store.Open(t.Context(), cfg)
			must(t, err)
			defer db.Close()
			processes.Go(func() {
				var limits string
				err := db.Exclusively(t.Context(), func() error {
					defer inside.Add(-1)
					if inside.Add(1) > 1 {
						t.Error("two processes hold the lock")
					}
					return db.Write(t.Context(), func(tx *store.Tx) error {
						return tx.Get(t.Context(), &limits, `SELECT current_setting('statement_timeout') || current_setting('idle_in_transaction_session_timeout')`)
					})
				})
				if err != nil || limits != "00" {
					t.Errorf("limits = %q, %v", limits, err)
				}
			})
		}
		processes.Wait()
	})
}

func TestAPoolerInStatementModeIsRefusedByName(t *testing.T) {
	t.Parallel()
	_, err := store.Open(t.Context(), dbtest.PgBouncer(t, dbtest.Postgres(t), "pool_mode = statement"))
	if err == nil || !strings.Contains(err.Error(), "set its pool_mode") {
		t.Errorf("error = %v", err)
	}
}

func TestReservedDoesNotQueueBehindOthers(t *testing.T) {
	t.Parallel()
	db := open(t, dbtest.Postgres(t))
	for range db.SQL().Stats().MaxOpenConnections {
		conn, err := db.SQL().Conn(t.Context())
		must(t, err)
		defer conn.Close()
	}
	must(t, db.Reserved().Insert(t.Context(), "things (id)", []store.Row{{"a"}}))
}
