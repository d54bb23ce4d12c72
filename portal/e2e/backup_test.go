package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

func TestBackupWhileServingIsRestored(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	who := w.notify(gditest.Notice{}).Citizen.ID
	inbox := "/citizens/" + who + "/notifications"
	before := items[noticeReply](w, inbox)

	// The backup has this filing as never sent, and GDI signs it afterwards.
	must(t, w.sim.SetOutage(gditest.Unavailable))
	f := w.file(who, bulkyFiling())
	w.settle()
	for range 50 {
		_, err := w.sim.Notify(gditest.Notice{})
		must(t, err)
	}
	dir := filepath.Join(t.TempDir(), "new folder", "backup?1")
	must(t, portal.Backup(t.Context(), w.vars().env(), dir, io.Discard))
	must(t, w.sim.SetOutage(gditest.Up))
	signed := f.reaches("signed")

	w.shutDown()
	must(t, os.RemoveAll(w.settings.DataDir))
	w.settings.DataDir = dir
	w.startUp()
	must(t, portal.VerifyLedger(t.Context(), w.vars().env(), nil, "", io.Discard))
	equal(t, "the inbox", items[noticeReply](w, inbox), before)
	equal(t, "the official number", f.reaches("signed").OfficialNumber, signed.OfficialNumber)
	equal(t, "documents at GDI", len(w.sim.State().Documents), 1)

	must(t, w.sim.SetOutage(gditest.Unavailable))
	contains(t, "the archived copy", string(w.api("GET", inbox+"/"+before[0].ID+"/pdf", "").want(http.StatusOK).Body), "%PDF-")
}

// bulkyFiling is large enough for its content to be a blob.
func bulkyFiling() string {
	return fmt.Sprintf(`{"document_type_acronym":"PROV","reference":"Planos","content_html":"<p>%s</p>"}`, strings.Repeat("plano ", 50_000))
}

func TestBackupRefusesAndLeavesNothingThatLooksWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	data := w.settings.DataDir
	refused := func(changed vars, dir, why string) {
		t.Helper()
		contains(t, "the error", fmt.Sprint(portal.Backup(t.Context(), w.vars().with(changed).env(), dir, io.Discard)), why)
	}
	dir := t.TempDir()
	refused(nil, data, "not empty")
	refused(nil, filepath.Join(data, blobDir, "a", "b"), "among the blobs")
	refused(vars{"PORTAL_DATA_DIR": t.TempDir()}, dir, "no portal database")

	must(t, os.Symlink(t.TempDir(), filepath.Join(data, blobDir, "unreadable")))
	refused(nil, dir, "no backup was made")
	left, err := os.ReadDir(dir)
	must(t, err)
	equal(t, "files left", len(left), 0)

	// What a backup that was killed leaves.
	must(t, os.Mkdir(filepath.Join(dir, "unfinished-backup"), 0o700))
	contains(t, "the error", fmt.Sprint(portal.Serve(t.Context(), w.vars().with(vars{"PORTAL_DATA_DIR": dir}).env(), io.Discard)), "did not finish")
}
