package gditest_test

import (
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestRestoreKeepsTheRecord(t *testing.T) {
	w := newWorld(t, gditest.Config{CaseDelay: -1})
	w.notify(gditest.Notice{})
	early := w.State()
	signed, opened := w.file("Idempotency-Key", "k"), w.api("POST /cases", newCase).want(200).text("case_id")
	w.StallNextSignatures(1)
	queued := w.file()
	w.flush()
	w.api("POST /cases/"+opened+"/propose", `{"document_id":"`+signed+`"}`).want(200)
	before := w.State()

	later := gditest.New(gditest.Config{Now: w.now})
	defer later.Close()
	w.ok(later.Restore(early))
	w.ok(later.Restore(before))
	if later.Restore(early) == nil {
		t.Error("an earlier state was restored over a later one")
	}
	after := later.State()
	equal(t, after.Citizens, before.Citizens)
	equal(t, after.Documents, before.Documents)
	equal(t, after.Cases, before.Cases)
	equal(t, len(after.Notices), 1)
	equal(t, after.Notices[0].Documents, before.Notices[0].Documents)
	equal(t, len(after.Callbacks), 0)
	w.ok(later.Sign(queued))
	equal(t, later.State().Documents[1].OfficialNumber, "PROV-2026-00000005-MSOL-TAD")
}
