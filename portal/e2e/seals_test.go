package e2e

import (
	"io"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
	"github.com/gdi-portal/gdi-portal/store"
)

// newAuthority starts a timestamping authority, and returns the option that has a portal use it.
func newAuthority(t *testing.T) (*tsatest.Authority, option) {
	authority, err := tsatest.New(time.Now)
	must(t, err)
	server := httptest.NewServer(authority)
	t.Cleanup(server.Close)
	return authority, func(c *portal.Config, _ *gditest.Config) { c.TSAURL = server.URL }
}

// stampedThrough returns the last seq that is sealed, and the last that is stamped.
func (w *world) stampedThrough() (through [2]int64) {
	must(w.t, w.db.Get(w.t.Context(), &through[0], `SELECT coalesce(max(last_seq), 0) FROM seals`))
	must(w.t, w.db.Get(w.t.Context(), &through[1], `SELECT coalesce(max(last_seq), 0) FROM seals WHERE stamp IS NOT NULL`))
	return through
}

func TestNoticesAreSealedWhetherOrNotTheAuthorityAnswers(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		authority, stamped := newAuthority(t)
		authority.Fail(tsatest.Down)
		w := newWorld(t, db, stamped)
		w.notify(gditest.Notice{})
		w.notify(gditest.Notice{})
		w.advance(10 * time.Minute)
		equal(t, "sealed and stamped", w.stampedThrough(), [2]int64{2, 0})

		authority.Fail(tsatest.None)
		w.advance(time.Minute)
		equal(t, "sealed and stamped", w.stampedThrough(), [2]int64{2, 2})

		must(t, portal.VerifyLedger(t.Context(), w.vars().env(), nil, "", io.Discard))
		_, err := w.db.Exec(t.Context(), `UPDATE seals SET statement = replace(statement, 'time: 2', 'time: 1')`)
		must(t, err)
		var out strings.Builder
		if err = portal.VerifyLedger(t.Context(), w.vars().env(), nil, "", &out); err == nil || out.Len() > 0 {
			t.Fatalf("a backdated seal verifies: %q, %v", &out, err)
		}
		contains(t, "the error", err.Error(), "seal 1: the signature does not match")
	})
}

func TestCheckTriesTheKeyAndTheAuthority(t *testing.T) {
	t.Parallel()
	authority, stamped := newAuthority(t)
	w := newWorld(t, dbtest.SQLite(t), stamped)
	env := vars{"PORTAL_TSA_URL": w.settings.TSAURL}
	contains(t, "the report", w.runCheck(env), "The portal's own key signs", "ok    stamps")

	authority.Fail(tsatest.WrongNonce)
	missing := filepath.Join(t.TempDir(), "missing.pem")
	report := w.runCheck(env.with(vars{"PORTAL_SEAL_KEY": missing, "PORTAL_SEAL_CERT": missing}), "seal", "stamps")
	contains(t, "the report", report, "PORTAL_SEAL_KEY: there is no such file", "the nonce differs")
}

func TestABackupCarriesTheKey(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.notify(gditest.Notice{})
	dir := t.TempDir()
	var out strings.Builder
	must(t, portal.Backup(t.Context(), w.vars().env(), dir, &out))
	contains(t, "what backup says", out.String(), "key")

	w.shutDown()
	w.settings.DataDir = dir
	w.startUp()
	w.db = dbtest.Open(t, store.Config{Dir: dir})
	w.notify(gditest.Notice{})
	w.advance(10 * time.Minute)
	var signers []int
	must(t, w.db.Select(t.Context(), &signers, `SELECT count(*) FROM seals GROUP BY certificate`))
	equal(t, "seals by certificate", signers, []int{2})
}
