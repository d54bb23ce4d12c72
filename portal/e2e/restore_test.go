package e2e

import (
	"errors"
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
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/backup"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/recovery"
	"github.com/gdi-portal/gdi-portal/store"
)

func restoreInto(t *testing.T, settings vars, backup string) (string, error) {
	var out strings.Builder
	err := portal.Restore(t.Context(), settings.env(), backup, portal.RestoreOptions{}, &out)
	return out.String(), err
}

func TestRestoreGoesBackToTheBackupAndDeletesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.notify(gditest.Notice{}).Citizen
		inbox := "/citizens/" + who.ID + "/notifications"
		before := items[noticeReply](w, inbox)
		link := func() string {
			return decode[struct{ URL string }](w.api("POST", "/citizens/"+who.ID+"/sign-in-link", "{}")).URL
		}
		unused := link()
		w.request("GET", unused, "").want(http.StatusOK)
		for _, session := range []string{"tokens (hash, citizen_id, expires_at)", "staff_sessions (hash, staff_id, expires_at)"} {
			_, err := w.db.Exec(t.Context(), `INSERT INTO `+session+` VALUES ('a', 'b', $1)`, w.now().AddDate(0, 0, 1))
			must(t, err)
		}
		data := w.settings.DataDir
		backup := filepath.Join(data, "backups", "last night")
		must(t, portal.Backup(t.Context(), w.vars().env(), backup, io.Discard))
		made := treeOf(t, backup)
		w.notify(gditest.Notice{Citizen: who})

		_, err := restoreInto(t, w.vars(), backup)
		contains(t, "while it serves", fmt.Sprint(err), "stop it first")
		w.shutDown()
		must(t, w.db.Close())
		next := "gdi-portal recover " + filepath.Join(data, "set-aside-")
		if w.db.Postgres() {
			_, err = restoreInto(t, w.vars(), backup)
			contains(t, "over a database in use", fmt.Sprint(err), "holds data", "Nothing was restored")
			for _, when := range []string{"with the URL forgotten", "with the URL forgotten, after an interruption"} {
				_, err = restoreInto(t, w.vars().with(vars{"DATABASE_URL": ""}), backup)
				contains(t, when, fmt.Sprint(err), "DATABASE_URL is not set", "Nothing was restored")
				must(t, os.MkdirAll(filepath.Join(data, "unfinished-restore"), 0o700))
			}
			must(t, os.Remove(filepath.Join(data, "unfinished-restore")))
			_, err = restoreInto(t, vars{"PORTAL_DATA_DIR": t.TempDir()}, backup)
			must(t, err)
			other := w.vars().with(vars{"DATABASE_URL": dbtest.Postgres(t).URL})
			must(t, portal.Migrate(t.Context(), other.with(vars{"PORTAL_TOWN": "LUNA"}).env(), io.Discard))
			_, err = restoreInto(t, other.with(vars{"PORTAL_TOWN": "SOL"}), backup)
			contains(t, "into another town's empty database", fmt.Sprint(err), "LUNA", "Nothing was restored")
			w.settings.DatabaseURL, next = dbtest.Postgres(t).URL, "gdi-portal backup --database-url"
		}
		had := treeOf(t, data)
		out, err := restoreInto(t, w.vars(), backup)
		must(t, err)
		contains(t, "the output", out, "revives what was revoked or erased", next)
		equal(t, "the backup", treeOf(t, backup), made)
		aside := treeOf(t, glob(t, data, "set-aside-*")[0])
		for name, content := range had {
			if !strings.HasPrefix(name, "backups/") && !strings.HasSuffix(name, ".lock") {
				equal(t, name+", set aside", aside[name], content)
			}
		}

		w.startUp()
		equal(t, "the inbox", items[noticeReply](w, inbox), before)
		w.request("GET", unused, "").want(http.StatusGone)
		var sessions int
		db := dbtest.Open(t, store.Config{URL: w.settings.DatabaseURL, Dir: data})
		must(t, db.Get(t.Context(), &sessions, `SELECT (SELECT count(*) FROM tokens) + (SELECT count(*) FROM staff_sessions)`))
		equal(t, "sessions", sessions, 0)
		var target string
		must(t, db.Get(t.Context(), &target, `SELECT target FROM audit_log WHERE action = 'backup.restore'`))
		equal(t, "the audit row", target, backup)
		contains(t, "the status", string(w.api("GET", "/admin/status", "", "Authorization", "Bearer "+adminToken).Body), "restore_not_recovered")
		must(t, w.sim.SetOutage(gditest.Unavailable))
		contains(t, "the archived copy", string(w.api("GET", inbox+"/"+before[0].ID+"/pdf", "").want(http.StatusOK).Body), "%PDF-")
	}, withArchive)
}

func TestRestoreVerifiesFirstAndSurvivesWhatItFinds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive, func(c *portal.Config, _ *gditest.Config) { c.Town = "SOL" })
	w.notify(gditest.Notice{})
	good := t.TempDir()
	must(t, portal.Backup(t.Context(), w.vars().env(), good, io.Discard))
	copyOf := func(dir string) string {
		copied := t.TempDir()
		must(t, os.CopyFS(copied, os.DirFS(dir)))
		return copied
	}
	// edited changes the database of a backup that has no manifest to give that away.
	edited := func(statement string) func(string) {
		return func(dir string) {
			must(t, os.Remove(filepath.Join(dir, "backup.json")))
			db, err := store.Open(t.Context(), store.Config{Dir: dir})
			must(t, err)
			_, err = db.Exec(t.Context(), statement)
			must(t, errors.Join(err, db.Close()))
		}
	}
	in := func(data string) vars { return vars{"PORTAL_DATA_DIR": data} }

	data := copyOf(good)
	had := treeOf(t, data)
	for _, c := range []struct {
		spoil func(dir string)
		why   string
	}{
		{func(dir string) { rot(t, filepath.Join(dir, store.SQLiteFile), 9000) }, "portal.db is damaged"},
		{func(dir string) { rot(t, filepath.Join(dir, "SHA256SUMS"), 3) }, "SHA256SUMS is not the one"},
		{func(dir string) { rot(t, filepath.Join(dir, "backup.json"), 0) }, "backup.json is damaged"},
		{func(dir string) { rot(t, onlyPDF(t, dir), 20) }, "no whole copy of 1 blob, pdf/"},
		{func(dir string) { edited(`SELECT 1`)(dir); must(t, os.Remove(onlyPDF(t, dir))) }, "no whole copy of 1 blob, pdf/"},
		{func(dir string) { edited(`SELECT 1`)(dir); rot(t, filepath.Join(dir, store.SQLiteFile), 2*4096) }, "the database is damaged"},
		{edited(`DELETE FROM ledger_events WHERE seq = 1`), "the ledger is damaged: seq 1"},
		{edited(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`), "run the later build"},
		{edited(`UPDATE town SET acronym = 'LUNA'`), "of town LUNA, and the database in PORTAL_DATA_DIR says SOL"},
		{func(dir string) { must(t, os.Mkdir(filepath.Join(dir, "unfinished-backup"), 0o700)) }, "did not finish"},
		{func(dir string) { must(t, os.Remove(filepath.Join(dir, store.SQLiteFile))) }, "has no portal.db"},
	} {
		backup := copyOf(good)
		c.spoil(backup)
		_, err := restoreInto(t, in(data), backup)
		contains(t, "the error", fmt.Sprint(err), c.why, "Nothing was restored")
	}
	_, err := restoreInto(t, in(data).with(vars{"PORTAL_TOWN": "luna"}), good)
	contains(t, "the error", fmt.Sprint(err), "PORTAL_TOWN says LUNA")
	_, err = restoreInto(t, in(data), data)
	contains(t, "the error", fmt.Sprint(err), "the backup itself")
	equal(t, "the data directory", treeOf(t, data), had)

	whole := func(data string) {
		t.Helper()
		must(t, portal.Restore(t.Context(), in(t.TempDir()).env(), data, portal.RestoreOptions{VerifyOnly: true}, io.Discard))
	}
	restored := func(data string) string {
		t.Helper()
		out, err := restoreInto(t, in(data), good)
		must(t, err)
		whole(data)
		return out
	}
	contains(t, "with no directory", restored(filepath.Join(t.TempDir(), "var", "lib")), "There was no database here")
	rot(t, filepath.Join(data, store.SQLiteFile), 0)
	contains(t, "over a corrupt one", restored(data), "Nothing was deleted")

	// Blobs that are kept on another disk stay there, and get what they lack.
	disk := t.TempDir()
	must(t, os.RemoveAll(filepath.Join(data, blobDir)))
	must(t, os.Symlink(disk, filepath.Join(data, blobDir)))
	contains(t, "a second time", restored(data), "An earlier restore set aside")
	equal(t, "blobs on that disk", len(treeOf(t, disk)), 1)

	// It fails after the old data has been moved: a directory stands where a blob goes.
	pdf := onlyPDF(t, data)
	must(t, errors.Join(os.Remove(pdf), os.MkdirAll(filepath.Join(pdf, "in the way"), 0o700)))
	_, err = restoreInto(t, in(data), good)
	contains(t, "the error", fmt.Sprint(err), "has not finished")
	contains(t, "serving half of it", fmt.Sprint(portal.Serve(t.Context(), w.vars().with(in(data)).env(), io.Discard)), "run gdi-portal restore again")
	asides := glob(t, data, "set-aside-*")
	must(t, os.RemoveAll(pdf))
	commands := recoverCommand.FindAllStringSubmatch(restored(data), -1)
	aside := commands[len(commands)-1][1]
	equal(t, "what is set aside", glob(t, data, "set-aside-*"), asides)
	whole(aside)

	damaged := copyOf(good)
	rot(t, onlyPDF(t, damaged), 20)
	data = t.TempDir()
	must(t, portal.Restore(t.Context(), in(data).env(), damaged, portal.RestoreOptions{SkipBadBlobs: true}, io.Discard))
	equal(t, "blobs restored", len(treeOf(t, filepath.Join(data, blobDir))), 0)
}

func TestABackupCopiedOverAKilledPortalIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.notify(gditest.Notice{})
	ctx, good, killed := t.Context(), t.TempDir(), t.TempDir()
	must(t, portal.Backup(ctx, w.vars().env(), good, io.Discard))
	must(t, portal.VerifyLedger(ctx, vars{"PORTAL_DATA_DIR": good}.env(), nil, "", io.Discard))
	w.notify(gditest.Notice{})
	must(t, os.CopyFS(killed, os.DirFS(w.settings.DataDir)))
	settings := w.vars().with(vars{"PORTAL_DATA_DIR": killed, "PORTAL_ADDR": "127.0.0.1:0"})
	database, err := os.ReadFile(filepath.Join(good, store.SQLiteFile))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(killed, store.SQLiteFile), database, 0o600))

	had, env := treeOf(t, killed), settings.env()
	for command, err := range map[string]error{
		"serve":   portal.Serve(ctx, env, io.Discard),
		"migrate": portal.Migrate(ctx, env, io.Discard),
		"backup":  portal.Backup(ctx, env, t.TempDir(), io.Discard),
		"ledger":  portal.ExportLedger(ctx, env, io.Discard),
		"token":   portal.CreateToken(ctx, env, "a", []string{"read"}, nil, io.Discard),
	} {
		contains(t, command, fmt.Sprint(err), filepath.Join(killed, "portal.db-wal"), "gdi-portal restore")
	}
	equal(t, "the directory", treeOf(t, killed), had)
	said, err := restoreInto(t, settings, good)
	must(t, err)

	// The operator goes on to recover the pair that was set aside.
	var recovered strings.Builder
	err = portal.Recover(ctx, env, strings.Trim(recoverCommand.FindStringSubmatch(said)[1], "'"), &recovered)
	equal(t, "recover says that it is incomplete", errors.Is(err, recovery.ErrIncomplete), true)
	contains(t, "what recover says", recovered.String(), "portal.db-wal, which was written for another database")
	standing, err := backup.ReadStanding(ctx, dbtest.Open(t, store.Config{Dir: killed}), 0)
	must(t, err)
	equal(t, "concerns that the newer data is missing", standing.NotRecovered.Count, 1)
	must(t, portal.VerifyLedger(ctx, env, nil, "", io.Discard))
}
