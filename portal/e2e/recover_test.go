package e2e

import (
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

func TestEverythingComesBackThroughRestoreAndRecover(t *testing.T) {
	t.Parallel()
	db := dbtest.SQLite(t)
	young := newWorld(t, db)
	young.shutDown()
	nearlyEmpty := young.backedUp()
	must(t, young.db.Close())

	w := newFullWorld(t, db)
	full, before := w.backedUp(), w.replies()
	w.restoreAndRecover(nearlyEmpty)
	w.standStill()
	for request, reply := range w.replies() {
		reply, was := ofOneDatabase.ReplaceAllString(reply, ""), ofOneDatabase.ReplaceAllString(before[request], "")
		switch {
		case strings.Contains(reply, "Datos recuperados") && !strings.Contains(reply, "LEAME.txt"):
			contains(t, request, reply, strings.Fields(was)...)
		case !tellsOfRecovery.MatchString(reply):
			equal(t, request, reply, was)
		}
		lacks(t, request, reply, "restore_not_recovered")
	}
	for _, subject := range []string{"/notifications/" + w.things["notice"], "/filings/" + w.things["filing"]} {
		p := packageOf(w.api("GET", "/citizens/"+w.subject.ID+subject+"/evidence", ""))
		p.verify(nil, nil)
		contains(t, "the receipt", p.receipt(), "Datos recuperados")
	}
	w.finishesOnce()

	// This time the backup has all that work as still under way.
	documents, mailed := len(w.sim.State().Documents), len(w.smtp.Taken())
	w.restoreAndRecover(full)
	w.startUp()
	w.settle()
	w.advance(11 * time.Minute)
	equal(t, "documents at GDI", len(w.sim.State().Documents), documents)
	for _, m := range w.smtp.Taken()[mailed:] {
		t.Errorf("%s was mailed after the recovery: %s", m.To, m.Subject)
	}
}

// tellsOfRecovery matches the replies that are meant to change: they show the
// recovery's event, the restore's audit row, or the ledger's head.
var tellsOfRecovery = regexp.MustCompile(`"type":"ledger.recovered"|Recuperación de datos|backup.restore|Restauró un respaldo|"ledger_head"`)

// ofOneDatabase matches the columns of an export that describe background work.
var ofOneDatabase = regexp.MustCompile(`"(job_id|indexed|search_words|indexed_numbers)": .*`)

// differsAfterRecovery matches the rows that a restore and a recovery are meant to add, change or leave behind.
var differsAfterRecovery = regexp.MustCompile(`^(tokens|sign_in_links|email_requests|staff_sessions|staff_browsers|sent_forms|sign_in_failures|` +
	`citizen_words|fragments|report_\w+|pdf_backlog|gdi_line|gdi_slots|gdi_waits|law_version|ledger_head|last_backup|restores) |name=numbers |type=ledger.recovered|action=backup.restore`)

// restoreAndRecover goes back to a backup, recovers what was set aside, and
// checks that every row is back. It then gives the test's callers their sessions again.
func (w *world) restoreAndRecover(backup string) {
	w.t.Helper()
	w.shutDown()
	head, err := w.ledger.Head(w.t.Context())
	must(w.t, err)
	lasting := func() []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(w.rowsOf(w.db))), differsAfterRecovery.MatchString)
	}
	before, sessions := lasting(), map[string][]store.Row{}
	for _, name := range []string{"tokens", "sign_in_links", "staff_sessions", "gdi_slots"} {
		must(w.t, w.db.Each(w.t.Context(), func(r store.Row) error {
			sessions[name] = append(sessions[name], r)
			return nil
		}, `SELECT * FROM `+name))
	}
	must(w.t, w.db.Close())

	var said strings.Builder
	must(w.t, portal.Restore(w.t.Context(), w.vars().env(), backup, portal.RestoreOptions{}, &said))
	setAside, err := filepath.Glob(filepath.Join(w.settings.DataDir, "set-aside-*"))
	must(w.t, err)
	newest := slices.Max(setAside)
	contains(w.t, "what restore says", said.String(), "gdi-portal recover", filepath.Base(newest))
	w.db = dbtest.Open(w.t, store.Config{Dir: w.settings.DataDir, Now: w.now})
	w.ledger = ledger.New(w.db, w.settings.URL+"/api/v1")

	contains(w.t, "what recover says", w.recoverFrom(newest), "passes through that directory's head, "+head.String())
	must(w.t, portal.VerifyLedger(w.t.Context(), w.vars().env(), nil, head.String(), io.Discard))
	equal(w.t, "the rows", lasting(), before)
	must(w.t, w.db.Write(w.t.Context(), func(tx *store.Tx) error {
		for name, rows := range sessions {
			if _, err := tx.Exec(w.t.Context(), `DELETE FROM `+name); err != nil {
				return err
			}
			must(w.t, tx.Insert(w.t.Context(), name, rows))
		}
		return nil
	}))
}
