package e2e

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/recovery"
	"github.com/gdi-portal/gdi-portal/store"
)

// edited returns a copy of a data directory, with its -wal applied, after some statements.
func (w *world) edited(dir string, statements ...string) string {
	w.t.Helper()
	dir = w.copyOfDir(dir)
	db := dbtest.Open(w.t, store.Config{Dir: dir})
	for _, statement := range statements {
		_, err := db.Exec(w.t.Context(), statement)
		must(w.t, err)
	}
	must(w.t, db.Close())
	return dir
}

// wipePage zeroes each page of a table's rows that has all of some texts.
func (w *world) wipePage(dir string, texts ...string) {
	w.t.Helper()
	const pageSize, pageOfRows = 4096, 0x0d
	file := filepath.Join(dir, store.SQLiteFile)
	content, err := os.ReadFile(file)
	must(w.t, err)
	for page := range slices.Chunk(content, pageSize) {
		if page[0] == pageOfRows && !slices.ContainsFunc(texts, func(text string) bool { return !bytes.Contains(page, []byte(text)) }) {
			clear(page)
		}
	}
	must(w.t, os.WriteFile(file, content, 0o600))
}

func TestRecoverFromDamageAndMistakes(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	who := w.notify(gditest.Notice{}).Citizen
	backup := w.backedUp()
	for range 30 {
		_, err := w.sim.Notify(gditest.Notice{Citizen: who})
		must(t, err)
		w.clock.Add(1)
	}
	w.settle()
	w.advance(6 * time.Minute) // for a seal
	inbox, head := w.inbox(who.ID), w.events(ledger.DocumentArchived)[30]
	w.sim.StallNextSignatures(1)
	signing := w.file(who.ID, plainFiling)
	document := *signing.reaches("signing").DocumentID
	available := w.events(ledger.NoticeAvailable)
	whole := w.goBack(backup, dbtest.SQLite(t))

	refused := func(dir, why string) {
		t.Helper()
		before := w.rowsOf(w.db)
		_, err := w.tryRecover(dir)
		contains(t, "the error", fmt.Sprint(err), why)
		equal(t, "the rows after a refusal", w.rowsOf(w.db), before)
	}
	w.standStill()
	contains(t, "the error", fmt.Sprint(portal.Recover(t.Context(), w.vars().env(), whole, io.Discard)), "stop it")
	contains(t, "the error", fmt.Sprint(portal.Recover(t.Context(), w.vars().with(vars{"PORTAL_DATA_DIR": w.copyOfDir(backup)}).env(), w.settings.DataDir, io.Discard)), "is serving it")
	refused(t.TempDir(), "not a data directory")
	contains(t, "the error", fmt.Sprint(portal.Recover(t.Context(), w.vars().env(), w.settings.DataDir, io.Discard)), "PORTAL_DATA_DIR itself")
	refused(w.edited(whole, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, true)`), "run the later build")

	neighbour := newWorld(t, dbtest.SQLite(t))
	neighbour.notify(gditest.Notice{})
	neighbour.shutDown()
	refused(w.copyOfDir(neighbour.settings.DataDir), "another town")

	err := portal.Recover(t.Context(), w.vars().with(vars{"PORTAL_TOWN": "MSOL"}).env(), w.edited(whole, `UPDATE town SET acronym = 'MLUN'`), io.Discard)
	contains(t, "the error", fmt.Sprint(err), "another town, MLUN")

	body, _, _ := strings.Cut(strings.Replace(string(head.Line), `"occurred_at":"20`, `"occurred_at":"19`, 1), `,"evidence":`)
	hash := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d\n%s\n%s}", head.Evidence.Seq, head.Evidence.PrevHash, body)))
	refused(w.edited(whole, fmt.Sprintf(`DELETE FROM ledger_events WHERE seq > %d`, head.Evidence.Seq),
		fmt.Sprintf(`UPDATE ledger_events SET line = '%s,"evidence":{"seq":%d,"hash":"%s","prev_hash":"%s"}}' WHERE seq = %[2]d`, body, head.Evidence.Seq, hash, head.Evidence.PrevHash),
		`UPDATE ledger_head SET hash = '`+hash+`'`), "the chain was rewritten")

	// A failure halfway, when the ledger and the notices have been written.
	pdfs := filepath.Join(w.settings.DataDir, blobDir, "pdf")
	must(t, os.RemoveAll(pdfs))
	must(t, os.WriteFile(pdfs, nil, 0o600))
	refused(whole, "nothing was recovered")

	// partly recovers from a damaged directory, and returns the inbox once the portal has run.
	partly := func(dir string, says ...string) []noticeReply {
		t.Helper()
		w.goBack(backup, dbtest.SQLite(t))
		for range 2 {
			output, err := w.tryRecover(dir)
			if !errors.Is(err, recovery.ErrIncomplete) {
				t.Fatalf("recover: %v\n%s", err, output)
			}
			contains(t, "the output", output, says...)
		}
		equal(t, "recoveries", len(w.events(ledger.Recovered)), 1)
		must(t, portal.VerifyLedger(t.Context(), w.vars().env(), nil, "", io.Discard))
		w.startUp()
		w.settle()
		return w.inbox(who.ID)
	}
	arrivals := func(notices []noticeReply) map[string]time.Time {
		at := map[string]time.Time{}
		for _, n := range notices {
			at[n.Document.ID] = n.AvailableAt
		}
		return at
	}

	lostEvent, lostRow := available[5].Data, available[25].Data
	damaged := w.edited(whole)
	w.wipePage(damaged, lostEvent.NoticeID, `"type":"notification.available"`)
	w.wipePage(damaged, lostRow.NoticeID+lostRow.CitizenID)
	w.wipePage(damaged, lostRow.CitizenID+who.ID)
	w.wipePage(damaged, "queued"+document)
	must(t, os.RemoveAll(filepath.Join(damaged, blobDir)))
	equal(t, "arrivals", arrivals(partly(damaged, "some rows of notices", "some rows of citizens", "some rows of filing_attempts", "of its ledger", "it is missing")), arrivals(inbox))
	contains(t, "the receipt", w.recoveredPackage("/citizens/"+who.ID+"/notifications/"+lostEvent.NoticeID), "Se reconstruyeron")
	must(t, w.sim.Sign(document))
	equal(t, "the document of a filing that lost its attempt", *signing.reaches("signed").DocumentID, document)

	backdated := w.edited(whole, `UPDATE ledger_events SET line = replace(line, '"occurred_at":"20', '"occurred_at":"19') WHERE notification_id = '`+lostEvent.NoticeID+`'`)
	equal(t, "the inbox", partly(backdated, fmt.Sprintf("events %d to %[1]d", available[5].Evidence.Seq)), inbox)
	lacks(t, "the receipt", w.recoveredPackage("/citizens/"+who.ID+"/notifications/"+lostEvent.NoticeID), "/19")

	short := w.edited(whole)
	info, err := os.Stat(filepath.Join(short, store.SQLiteFile))
	must(t, err)
	must(t, os.Truncate(filepath.Join(short, store.SQLiteFile), info.Size()-30_000))
	if got := partly(short, "Could not be read"); len(got) < 10 {
		t.Errorf("%d notices came back from a file that lacks its end", len(got))
	}
}

func TestRecoverFromTheFirstReleaseIntoANewDatabase(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		const recorded = "../../internal/release/testdata/a92de45/sqlite"
		script, err := os.ReadFile(recorded + "/dump.sql")
		must(t, err)
		w := &world{t: t, settings: portal.Config{DataDir: db.Dir, DatabaseURL: db.URL}}
		dir := w.copyOfDir(recorded)
		old, err := sql.Open("sqlite", filepath.Join(dir, store.SQLiteFile)+"?_pragma=synchronous(OFF)")
		must(t, err)
		_, err = old.ExecContext(t.Context(), string(script))
		must(t, err)
		const summary = `SELECT (SELECT count(*) FROM notices) || ' ' || (SELECT count(*) FROM filings) || ' ' || (SELECT count(*) FROM pdf_copies)`
		var want, got string
		must(t, errors.Join(old.QueryRowContext(t.Context(), summary).Scan(&want), old.Close()))

		must(t, portal.Migrate(t.Context(), w.vars().env(), io.Discard))
		w.db = dbtest.Open(t, db)
		contains(t, "the output", w.recoverFrom(dir), "passes through", "8  blobs")
		must(t, w.db.Get(t.Context(), &got, summary))
		equal(t, "notices, filings and copies", got, want)
	})
}
