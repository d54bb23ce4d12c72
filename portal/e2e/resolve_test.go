package e2e

import (
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
)

const resubmit = `{"action":"resubmit","reason":"GDI's support says so"}`

func TestPastItsResubmissionsAFilingNeedsAPerson(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.FailNextSignatures(3, "")
		f := w.file(w.citizen().ID, plainFiling)
		got := f.reaches("needs_attention signature_failed")
		equal(t, "attempts", attemptStatuses(got), []string{"failed", "failed", "failed"})
		contains(t, "message", got.Problem.Message, *got.Attempts[2].SessionID)
		equal(t, "bad fields", badFields(f.resolve(`{"action":"retry","reason":" "}`)), []string{"action", "reason"})

		w.advance(48 * time.Hour)
		must(t, w.sim.SetOutage(gditest.Unavailable))
		f.resolve(resubmit).want(503)
		must(t, w.sim.SetOutage(gditest.Up))
		f.resolve(resubmit).want(200)
		f.reaches("signed")
		f.resolve(resubmit).want(409)
		equal(t, "signed at GDI", len(w.signedAtGDI()), 1)
		equal(t, "reason", get[api.FilingDetail](w, "/admin/filings/"+f.id).Resolutions[0].Reason, "GDI's support says so")
		equal(t, "events", []int{len(w.events(ledger.FilingNeedsAttention)), len(w.events(ledger.FilingResolved))}, []int{1, 1})
	}, func(c *portal.Config, _ *gditest.Config) { c.Resubmits = 2 })
}

// overdue returns a filing that GDI has left queued, and its document.
func (w *world) overdue(body, state string) (filed, string) {
	w.t.Helper()
	w.sim.StallNextSignatures(1)
	f := w.file(w.citizen().ID, body)
	w.settle()
	w.advance(2 * time.Hour)
	return f, *f.reaches(state).DocumentID
}

func TestResubmittingAsksGDIFirst(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.LoseNextCallbacks(gditest.Unlimited)
		f, documentID := w.overdue(plainFiling, "needs_attention signature_overdue")
		contains(t, "refusal", string(f.resolve(resubmit).want(409).Body), "accept_duplicate_risk")
		must(t, w.sim.Sign(documentID))
		f.resolve(`{"action":"resubmit","reason":"r","accept_duplicate_risk":true}`).want(409)
		equal(t, "state", f.state(), "signed")
		equal(t, "sends", len(w.sent(postDocuments)), 1)
	})
}

func TestWithTheRiskAcceptedTheFirstSignatureWins(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		f, late := w.overdue(plainFiling, "needs_attention signature_overdue")
		f.resolve(`{"action":"resubmit","reason":"r","accept_duplicate_risk":true}`).want(200)
		number := f.reaches("signed").OfficialNumber
		must(t, w.sim.Sign(late))
		got := f.reaches("signed")
		equal(t, "attempts", attemptStatuses(got), []string{"signed", "signed"})
		equal(t, "number", got.OfficialNumber, number)
		equal(t, "events", len(w.events(ledger.FilingSigned)), 1)
	})
}

func TestResubmittingWhatHasJustFailedMakesOneNewAttempt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.LoseNextCallbacks(1)
		f, documentID := w.overdue(plainFiling, "needs_attention signature_overdue")
		must(t, w.sim.FailSignature(documentID, ""))
		f.resolve(resubmit).want(200)
		equal(t, "attempts", attemptStatuses(f.reaches("signed")), []string{"failed", "signed"})
	})
}

func TestARefusedFilingIsNotResubmittedOnceTheCitizenHasFiledItAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.citizen().ID
		w.inject(gditest.Fault{Route: postDocuments, Status: 403, Count: 2})
		refiled, forgotten := w.file(who, plainFiling), w.file(who, newCaseFiling)
		refiled.reaches("refused citizen_not_allowed")
		w.file(who, plainFiling).reaches("signed")
		refiled.resolve(resubmit).want(409)
		forgotten.resolve(resubmit).want(200)
		forgotten.reaches("signed proposed")
		equal(t, "signed at GDI", len(w.signedAtGDI()), 2)
	})
}
