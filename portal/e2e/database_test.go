package e2e

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestThePortalWorksBehindPgBouncer(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string][]string{"defaults": nil, "transaction": {"pool_mode = transaction", "default_pool_size = 3"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, dbtest.PgBouncer(t, dbtest.Postgres(t), settings...))
			n := w.notify(gditest.Notice{})
			equal(t, "notices", len(items[noticeReply](w, "/notifications")), 1)
			w.file(n.Citizen.CountryID, plainFiling).reaches("signed")
			lacks(t, "the log", w.logs.String(), "level=ERROR")
			contains(t, "the report", w.runCheck(nil), "ok    database")
		})
	}
}

func TestANewDatabaseMustBeUTF8(t *testing.T) {
	t.Parallel()
	w, url := newWorld(t, dbtest.SQLite(t)), dbtest.PostgresIn(t, "LATIN1").URL
	contains(t, "the report", w.runCheck(vars{"DATABASE_URL": url}, "encoding"), "LATIN1")
	w.settle()
	w.shutDown()
	cfg := w.settings
	cfg.DatabaseURL = url
	for range 2 { // the first refusal must not make it look used
		if _, err := portal.Open(t.Context(), cfg); err == nil || !strings.Contains(err.Error(), "UTF-8") {
			t.Fatalf("error = %v", err)
		}
	}
}

func TestALatin1DatabaseInUseServesAndSaysWhatItRefuses(t *testing.T) {
	t.Parallel()
	cfg := dbtest.PostgresIn(t, "LATIN1")
	first, err := os.ReadFile("../../migrations/001_ledger.sql")
	must(t, err)
	db, err := store.Open(t.Context(), cfg)
	must(t, err)
	_, err = db.Exec(t.Context(), string(first)+`
		CREATE TABLE goose_db_version (id serial PRIMARY KEY, version_id bigint NOT NULL, is_applied boolean NOT NULL, tstamp timestamp DEFAULT now());
		INSERT INTO goose_db_version (version_id, is_applied) VALUES (0, true), (1, true)`)
	must(t, err)
	must(t, db.Close())

	w := newWorld(t, cfg)
	for _, name := range []string{"Acta — “urgente”", "Resolución"} {
		w.notify(gditest.Notice{Documents: []gditest.NoticeDocument{{Name: name}}})
	}
	equal(t, "notices", len(items[noticeReply](w, "/notifications")), 1)
	invalid := items[api.IntakeCallback](w, "/admin/callbacks?status=invalid")
	if len(invalid) != 1 {
		t.Fatalf("invalid callbacks = %+v", invalid)
	}
	contains(t, "the cause", *invalid[0].Error, "UTF-8")
	contains(t, "the report", w.runCheck(nil, "encoding"), "UTF-8", "pg_dump", "replay")
}

func TestAFailedVerificationPrintsNoHead(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.notify(gditest.Notice{})
	var export, out strings.Builder
	must(t, w.ledger.Export(t.Context(), &export))
	must(t, portal.VerifyLedger(t.Context(), w.vars().env(), strings.NewReader(export.String()), "", io.Discard))
	edited := strings.NewReader(strings.Replace(export.String(), "available", "opened", 1))
	if err := portal.VerifyLedger(t.Context(), w.vars().env(), edited, "", &out); err == nil || out.Len() > 0 {
		t.Errorf("printed %q, with error %v", out.String(), err)
	}
}
