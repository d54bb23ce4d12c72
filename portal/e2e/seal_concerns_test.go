package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/seal/tsatest"
)

func TestTroubleInSealingIsAConcern(t *testing.T) {
	t.Parallel()
	authority, stamped := newAuthority(t)
	authority.Fail(tsatest.Down)
	w := newWorld(t, dbtest.SQLite(t), stamped, withArchive)
	began := w.now()
	w.notify(gditest.Notice{})
	w.advance(9 * time.Minute)
	w.concerned()
	w.advance(11 * time.Minute)
	var seals int // the PDF's event may have missed the first
	must(t, w.db.Get(t.Context(), &seals, `SELECT count(*) FROM seals`))
	w.concerned(concern{"stamps_failing", seals, began}).says(200, "su sello de tiempo")
	authority.Fail(tsatest.None)
	w.advance(time.Minute)
	w.concerned()

	// The first is sealed for its package, the second is damaged before its turn, and the third comes after it.
	_, first := w.notice(gditest.Notice{})
	packageOf(w.api("GET", first+"/evidence", ""))
	w.notify(gditest.Notice{})
	damaged := w.events(ledger.NoticeAvailable)[2].Evidence.Seq
	_, notice := w.notice(gditest.Notice{})
	edit := func(from, to string) {
		_, err := w.db.Exec(t.Context(), `UPDATE ledger_events SET line = replace(line, $1, $2) WHERE seq = $3`, from, to, damaged)
		must(t, err)
		w.advance(10 * time.Minute)
	}
	edit(`"case_id":"`, `"case_id":"x`)
	w.concerned(concern{"sealing_stopped", 1, w.now()}).says(200, "dejó de sellar")
	w.api("GET", notice+"/evidence", "").want(http.StatusServiceUnavailable)
	equal(t, "unread after a package that was not sent", get[noticeReply](w, notice).Unread(), true)
	edit(`"case_id":"x`, `"case_id":"`)
	w.concerned()
	packageOf(w.api("GET", notice+"/evidence", ""))
}
