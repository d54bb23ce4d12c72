package e2e

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/store"
)

// move runs the command with w's settings and more, and returns what it printed and its error.
func (w *world) move(more vars) (string, error) {
	var out strings.Builder
	err := portal.Move(w.t.Context(), w.vars().with(vars{"DATABASE_MAX_CONNECTIONS": "3"}).with(more).env(), &out)
	return out.String(), err
}

// moveTo moves the stopped town, and leaves w with the settings of its new place.
func (w *world) moveTo(target store.Config, blobURL string) string {
	w.t.Helper()
	w.settings.DatabaseURL, w.settings.BlobURL = target.URL, blobURL
	said, err := w.move(nil)
	must(w.t, err)
	w.db = dbtest.Open(w.t, target)
	return said
}

func failsWith(t *testing.T, what string, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("%s did not fail", what)
	}
	contains(t, "the error of "+what, err.Error(), parts...)
}

// tryToServe opens and closes a portal with w's settings, changed by change.
func (w *world) tryToServe(change func(*portal.Config)) error {
	cfg := w.settings
	change(&cfg)
	p, err := portal.Open(w.t.Context(), cfg)
	if err != nil {
		return err
	}
	return p.Close()
}

func onDatabase(url string) func(*portal.Config) {
	return func(c *portal.Config) { c.DatabaseURL = url }
}

func withTown(acronym string) option {
	return func(c *portal.Config, _ *gditest.Config) { c.Town = acronym }
}

// newBucket returns the URL of an S3 bucket, which takes uploads while their count is above zero.
func newBucket(t *testing.T) (url string, uploads *atomic.Int64) {
	backend, uploads := s3mem.New(), new(atomic.Int64)
	must(t, backend.CreateBucket("files"))
	uploads.Store(1 << 30)
	s3 := gofakes3.New(backend).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut && uploads.Add(-1) < 0 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		s3.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return "s3://id:secret@files?region=us-east-1&endpoint=" + server.URL, uploads
}

func TestAFullTownMovesAndGivesTheSameReplies(t *testing.T) {
	t.Parallel()
	target := dbtest.Postgres(t)
	bucket, uploads := newBucket(t)
	w := newFullWorld(t, dbtest.SQLite(t), withTown("MSOL"))
	before, head := w.replies(), w.report().LedgerHead
	w.shutDown()

	uploads.Store(2)
	_, err := w.move(vars{"DATABASE_URL": target.URL, "PORTAL_BLOB_URL": bucket})
	failsWith(t, "a move to a bucket that fills up", err, "copy the blobs", "move again")
	uploads.Store(1 << 30)
	contains(t, "what move said", w.moveTo(target, bucket), "blobs to PORTAL_BLOB_URL", "notices", "same content", head.Hash)
	must(t, os.RemoveAll(filepath.Join(w.settings.DataDir, blobDir)))

	w.standStill()
	w.sameReplies(before)
	w.finishesOnce()

	must(t, portal.VerifyLedger(t.Context(), w.vars().env(), nil, "", io.Discard))
	var certificates int
	must(t, w.db.Get(t.Context(), &certificates, `SELECT count(*) FROM seal_certificates`))
	equal(t, "keys that have sealed", certificates, 1)
}

func TestMoveRefusesWhatWouldLoseOrDoubleData(t *testing.T) {
	t.Parallel()
	target, other := dbtest.Postgres(t), dbtest.Postgres(t)
	w := newWorld(t, dbtest.SQLite(t), withArchive, withTown("MSOL"))
	n, notice := w.notice(gditest.Notice{})
	certificate := w.visitor().get("/verificar/certificado.pem").want(200).Body
	refused := func(changed vars, why ...string) {
		t.Helper()
		_, err := w.move(vars{"DATABASE_URL": target.URL}.with(changed))
		failsWith(t, "move", err, why...)
	}
	refused(nil, "already serving", "stop it first")
	contains(t, "the report", w.runCheck(vars{"DATABASE_URL": target.URL}, "database"), "gdi-portal move")
	w.shutDown()
	refused(vars{"DATABASE_URL": ""}, "set DATABASE_URL")
	refused(vars{"PORTAL_DATA_DIR": t.TempDir()}, "there is no portal database")
	refused(vars{"PORTAL_TOWN": "MLUNA"}, "another town, MSOL")
	failsWith(t, "serving the empty target", w.tryToServe(onDatabase(target.URL)), "gdi-portal move")

	// Another town is in the other database.
	neighbour := newWorld(t, other)
	neighbour.notify(gditest.Notice{})
	refused(vars{"DATABASE_URL": other.URL}, "already holds data")

	// The target is served by mistake, from another directory, and checked.
	mistake := newWorld(t, target)
	mistake.settle()
	mistake.runCheck(nil)
	mistake.operator()
	refused(nil, "is serving the database")
	mistake.runCheck(vars{"PORTAL_DATA_DIR": w.settings.DataDir}, "database")
	mistake.stopFor(time.Hour) // its ledger gets a gap
	mistake.shutDown()
	must(t, mistake.db.Close())
	must(t, w.tryToServe(onDatabase(""))) // no refusal has marked the directory

	w.moveTo(target, "")
	failsWith(t, "serving from SQLite", w.tryToServe(onDatabase("")), "moved to PostgreSQL", "Set DATABASE_URL")
	failsWith(t, "a token in SQLite", portal.CreateToken(t.Context(), w.vars().with(vars{"DATABASE_URL": ""}).env(), "x", []string{"read"}, nil, io.Discard), "moved")
	refused(vars{"DATABASE_URL": other.URL}, "already moved, and not to this database")

	w.startUp()
	said, err := w.move(nil)
	must(t, err)
	contains(t, "what move said again", said, "already moved")
	lacks(t, "the report", w.runCheck(nil), "warn  blobs")
	equal(t, "the certificate", w.visitor().get("/verificar/certificado.pem").Body, certificate)
	must(t, w.sim.SetOutage(gditest.Unavailable))
	w.wantPDF(w.api("GET", notice+"/pdf", ""), http.StatusOK, n.Documents[0].ID)
}

// interrupter cancels a command when it prints a text.
type interrupter struct {
	at     string
	cancel func()
}

func (i interrupter) Write(p []byte) (int, error) {
	if strings.Contains(string(p), i.at) {
		i.cancel()
	}
	return len(p), nil
}

func TestAnInterruptedMoveIsRunAgain(t *testing.T) {
	t.Parallel()
	target := dbtest.PgBouncer(t, dbtest.Postgres(t), "pool_mode = transaction")
	w := newWorld(t, dbtest.SQLite(t))
	first := w.notify(gditest.Notice{})
	w.shutDown()
	moving, moved := filepath.Join(w.settings.DataDir, "MOVING.txt"), filepath.Join(w.settings.DataDir, "MOVED.txt")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := portal.Move(ctx, w.vars().with(vars{"DATABASE_URL": target.URL}).env(), interrupter{"Copying the tables", cancel})
	failsWith(t, "an interrupted move", err, "can be run again")
	failsWith(t, "serving the target", w.tryToServe(onDatabase(target.URL)), "gdi-portal move")
	w.startUp() // the town can go on in SQLite meanwhile
	w.notify(gditest.Notice{Citizen: first.Citizen})
	w.shutDown()

	// The commit fails after the directory was marked.
	db := dbtest.Open(t, target)
	_, err = db.Exec(t.Context(), `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE EXCEPTION ''power cut''; END';
		CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON notices INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fail()`)
	must(t, err)
	_, err = w.move(vars{"DATABASE_URL": target.URL})
	failsWith(t, "a move that does not commit", err, "power cut")
	failsWith(t, "serving from SQLite", w.tryToServe(onDatabase("")), "move again")
	failsWith(t, "serving the target", w.tryToServe(onDatabase(target.URL)), "gdi-portal move")
	_, err = db.Exec(t.Context(), `DROP FUNCTION fail CASCADE`)
	must(t, err)
	contains(t, "what move said", w.moveTo(target, ""), "same content")

	// As a kill just after the commit leaves it.
	must(t, os.Rename(moved, moving))
	failsWith(t, "serving from SQLite", w.tryToServe(onDatabase("")), "move again")
	contains(t, "what move said", w.moveTo(target, ""), "already moved")
	equal(t, "the marks", []bool{exists(moving), exists(moved)}, []bool{false, true})
	w.startUp()
	equal(t, "notices", len(w.inbox(first.Citizen.ID)), 2)
}
