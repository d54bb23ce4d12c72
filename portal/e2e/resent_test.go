package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
)

// forgetFilings leaves the database as a backup from before the filings would.
func (w *world) forgetFilings() {
	w.t.Helper()
	for _, table := range []string{"signatures", "filing_attempts", "filing_bodies", "filing_resolutions", "filings"} {
		_, err := w.db.Exec(w.t.Context(), `DELETE FROM `+table)
		must(w.t, err)
	}
}

func TestAFilingSentAgainAfterARestoreIsSignedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		send := func(who string) filed {
			path := "/citizens/" + who + "/filings"
			id := decode[api.Filing](w.api("POST", path, newCaseFiling, "Idempotency-Key", "pedido-1").want(http.StatusAccepted)).ID
			return filed{w, id, path + "/" + id}
		}
		who := w.citizen().ID
		w.sim.FailNextSignatures(1, "")
		first := send(who).reaches("signed proposed")
		w.forgetFilings()
		w.advance(10 * time.Minute)
		again := send(who)
		equal(t, "number", again.reaches("signed needs_attention case_uncertain").OfficialNumber, first.OfficialNumber)
		again.resolve(`{"action":"adopt_case","reason":"it is the same","case_id":"` + *first.Case.ID + `"}`).want(200)
		again.reaches("signed proposed")
		equal(t, "signed, and cases", []int{len(w.signedAtGDI()), len(w.sim.State().Cases)}, []int{1, 1})

		w.forgetFilings()
		send(w.citizen().ID).reaches("signed proposed")
		equal(t, "signed, with somebody else's under the same key", len(w.signedAtGDI()), 2)
	})
}
