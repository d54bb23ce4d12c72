package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/store"
)

var recoverCommand = regexp.MustCompile(`gdi-portal recover (\S+)`)

// restore stops a portal that is on SQLite, restores a backup, and returns the directories that it is told to recover.
func (w *world) restore(dir string) (toRecover []string) {
	w.t.Helper()
	w.shutDown()
	must(w.t, w.db.Close())
	said, err := restoreInto(w.t, w.vars(), dir)
	must(w.t, err)
	w.db = dbtest.Open(w.t, store.Config{Dir: w.settings.DataDir, Now: w.now})
	w.ledger = ledger.New(w.db, w.settings.URL+"/api/v1")
	for _, command := range recoverCommand.FindAllStringSubmatch(said, -1) {
		toRecover = append(toRecover, strings.Trim(command[1], "'"))
	}
	return toRecover
}

func TestOnlyTheNewestDataEndsARestoresConcern(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	who := w.notify(gditest.Notice{}).Citizen
	older := w.backedUp()
	w.notify(gditest.Notice{Citizen: who})
	newer := w.backedUp()
	w.notify(gditest.Notice{Citizen: who})
	recovered := func(dir string, concerns int, says ...string) {
		t.Helper()
		said, err := w.tryRecover(dir)
		contains(t, "what recover says", fmt.Sprint(said, err), says...)
		standing, err := backup.ReadStanding(t.Context(), w.db, 0)
		must(t, err)
		equal(t, "concerns after "+said, standing.NotRecovered.Count, concerns)
	}

	// The operator restores the wrong backup, and then the right one.
	first := w.restore(older)
	both := w.restore(newer)
	equal(t, "the directories to recover", len(both), 2)
	equal(t, "the first of them", both[0], first[0])
	recovered(older, 1, "the backup itself or older")
	recovered(newer, 1, "the backup itself or older")
	recovered(both[1], 1, "STILL TO BE RECOVERED", both[0])
	recovered(both[0], 0, "1  notices")

	// The operator moves the data directory away, and its SQLite database had been moved.
	w.shutDown()
	byHand, moved := w.copyOfDir(w.settings.DataDir), w.copyOfDir(w.settings.DataDir)
	must(t, os.WriteFile(filepath.Join(moved, "MOVED.txt"), nil, 0o600))
	w.settings.DataDir = filepath.Join(t.TempDir(), "data")
	w.restore(older)
	recovered(w.edited(moved, `PRAGMA application_id = 2`), 1, "2  notices", "STILL TO BE RECOVERED", "on PostgreSQL")
	recovered(byHand, 0)
}

func TestRefusalsLeaveAnEarlierBuildsDatabaseAsItIs(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.notify(gditest.Notice{})
	dir, target := w.backedUp(), dbtest.Postgres(t)
	settings := vars{"PORTAL_DATA_DIR": t.TempDir(), "DATABASE_URL": target.URL}
	_, err := restoreInto(t, settings, dir)
	must(t, err)
	db := dbtest.Open(t, target)
	_, err = db.Exec(t.Context(), `DELETE FROM goose_db_version WHERE version_id > 11`)
	must(t, err)

	_, err = restoreInto(t, settings, dir)
	failsWith(t, "restore", err, "holds data")
	failsWith(t, "recover", portal.Recover(t.Context(), settings.env(), dir, io.Discard), "schema 11", "gdi-portal migrate")
	var schema int
	must(t, db.Get(t.Context(), &schema, `SELECT max(version_id) FROM goose_db_version`))
	equal(t, "the schema", schema, 11)
}

func TestRestoreAndRecoverWithBlobsInABucket(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	who := w.notify(gditest.Notice{}).Citizen
	onDisk := w.backedUp()
	w.notify(gditest.Notice{Citizen: who})
	archived := func(want int) {
		t.Helper()
		w.startUp()
		must(t, w.sim.SetOutage(gditest.Unavailable))
		inbox := w.inbox(who.ID)
		equal(t, "notices", len(inbox), want)
		for _, n := range inbox {
			pdf := w.api("GET", "/citizens/"+who.ID+"/notifications/"+n.ID+"/pdf", "").want(http.StatusOK)
			contains(t, "the archived copy", string(pdf.Body), "%PDF-")
		}
		must(t, w.sim.SetOutage(gditest.Up))
	}

	// Both commands upload what was on disk.
	w.settings.BlobURL, _ = newBucket(t)
	w.recoverFrom(w.restore(onDisk)[0])
	archived(2)

	inBucket := w.backedUp()
	w.advance(10 * time.Minute)
	w.notify(gditest.Notice{Citizen: who})
	w.advance(10 * time.Minute)
	empty, _ := newBucket(t)
	for url, advice := range map[string]string{"": "set PORTAL_BLOB_URL", empty: "Restore the bucket first"} {
		_, err := restoreInto(t, vars{"PORTAL_DATA_DIR": t.TempDir(), "PORTAL_BLOB_URL": url}, inBucket)
		failsWith(t, "a restore without its bucket", err, "2 blobs", advice)
	}
	w.recoverFrom(w.restore(inBucket)[0])
	archived(3)
}
