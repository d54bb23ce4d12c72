package e2e

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/town"
)

func asTown(acronym string) func(*portal.Config) { return func(c *portal.Config) { c.Town = acronym } }

func TestADatabaseRefusesAnotherTownsSettings(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		contains(t, "the report", w.runCheck(nil), "ok    town      It is MSLO. GDI has sent no notice yet")
		// A mistyped acronym loses no notice, and check finds it.
		n := w.notify(gditest.Notice{})
		w.notify(gditest.Notice{Citizen: n.Citizen, Nulls: true})
		equal(t, "notices", len(w.inbox(n.Citizen.ID)), 2)
		contains(t, "the report", w.runCheck(nil, "town"), `gdi-portal town rename MSLO "MSOL"`)
		contains(t, "the report", w.runCheck(vars{"PORTAL_TOWN": ""}, "town"), "PORTAL_TOWN is not set")

		right := w.vars().with(vars{"PORTAL_TOWN": " msol "}).env()
		for command, err := range map[string]error{
			"migrate":       portal.Migrate(ctx, right, io.Discard),
			"backup":        portal.Backup(ctx, right, filepath.Join(t.TempDir(), "backup"), io.Discard),
			"ledger export": portal.ExportLedger(ctx, right, io.Discard),
			"ledger verify": portal.VerifyLedger(ctx, right, nil, "", io.Discard),
			"token create":  portal.CreateToken(ctx, right, "x", []string{"read"}, nil, io.Discard),
			"staff invite":  portal.InviteStaff(ctx, right, "x@example.org", "X", []string{"admin"}, io.Discard),
		} {
			failsWith(t, command, err, "another town, MSLO", "gdi-portal town rename MSLO MSOL")
		}
		w.runCheck(vars{"PORTAL_TOWN": "MSOL"}, "database")
		w.shutDown()
		failsWith(t, "serve", w.tryToServe(asTown("MSOL")), "another town, MSLO")
		must(t, w.tryToServe(asTown("")))
		failsWith(t, "serve, after one with no town", w.tryToServe(asTown("MSOL")), "another town, MSLO")

		failsWith(t, "renaming the wrong database", portal.RenameTown(ctx, right, "MLUNA", "MSOL", io.Discard), "MSLO, and not to MLUNA")
		failsWith(t, "renaming to nothing", portal.RenameTown(ctx, right, "MSLO", " ", io.Discard), "empty")
		for range 2 {
			must(t, portal.RenameTown(ctx, right, "mslo ", "msol", io.Discard))
		}
		failsWith(t, "serve with the old name", w.tryToServe(asTown("MSLO")), "another town, MSOL")
		w.settings.Town = " Msol"
		w.startUp()
		contains(t, "the report", w.runCheck(nil), "It is MSOL, as in GDI's last notice")
	}, withTown("mslo"))
}

func TestAnEmptyDatabaseThatHasServedGoesOnBesideAFullSQLiteOne(t *testing.T) {
	t.Parallel()
	w, trial := newWorld(t, dbtest.Postgres(t)), newWorld(t, dbtest.SQLite(t))
	trial.notify(gditest.Notice{})
	trial.shutDown()
	w.settle()
	w.shutDown()
	w.settings.DataDir = trial.settings.DataDir
	w.startUp()
	contains(t, "the log", w.logs.String(), "gdi-portal move")
}

func TestDatabasesThatShareBlobsDeleteNoneOfEachOthers(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withTown("MSOL"))
	w.inject(gditest.Fault{Route: postDocuments, Count: gditest.Unlimited, Status: 503})
	w.file(w.citizen().ID, bulkyFiling())
	w.shutDown()
	blobs, second := filepath.Join(w.settings.DataDir, blobDir), dbtest.SQLite(t)
	must(t, os.Symlink(blobs, filepath.Join(second.Dir, blobDir)))

	failsWith(t, "serve", w.tryToServe(func(c *portal.Config) { c.DataDir, c.Town = second.Dir, "MLUNA" }), "blobs belongs to another town, MSOL")
	unnamed := newWorld(t, second)
	owner, err := town.Of(t.Context(), unnamed.db)
	must(t, err)
	equal(t, "the town that a refused start recorded", owner.Acronym, "")
	contains(t, "the report", unnamed.runCheck(nil), "warn  blobs     The place of the blobs is shared")

	filings := func() int {
		unnamed.advance(unnamed.settings.Retention + time.Hour)
		return strings.Count(readTree(t, blobs), "plano plano") / 25_000
	}
	equal(t, "filings' blobs while shared", filings(), 1)
	first, err := town.Of(t.Context(), w.db)
	must(t, err)
	must(t, os.Remove(filepath.Join(blobs, town.OwnersDir, first.ID)))
	equal(t, "filings' blobs once the first database is said to be gone", filings(), 0)
}
