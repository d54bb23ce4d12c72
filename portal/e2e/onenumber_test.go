package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

// changeAPIKey restarts the portal with a key that replaces the old one at GDI.
func (w *world) changeAPIKey(key string) {
	w.t.Helper()
	w.shutDown()
	w.sim.SetAPIKey(key)
	w.settings.GDIAPIKey = key
	w.startUp()
}

func TestAnUnansweredSendIsNotRepeatedUnderAnotherAPIKey(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.inject(gditest.Fault{Route: postDocuments, Drop: true})
		unanswered := w.file(w.citizen().ID, plainFiling)
		unanswered.reaches("pending gdi_unavailable")
		w.inject(gditest.Fault{Route: postDocuments, Status: 503})
		neverTaken := w.file(w.citizen().ID, plainFiling)
		neverTaken.reaches("pending gdi_unavailable")

		w.changeAPIKey("the-second-key")
		neverTaken.reaches("signed")
		equal(t, "attempts", attemptStatuses(unanswered.reaches("needs_attention api_key_changed")), []string{"unknown"})
		unanswered.resolve(resubmit).want(409)
		equal(t, "signed at GDI", len(w.signedAtGDI()), 2)
		var kept []string
		must(t, w.db.Select(t.Context(), &kept, `SELECT key_fingerprint FROM filing_attempts`))
		for _, fingerprint := range kept {
			lacks(t, "what is stored", fingerprint, "key")
		}
	})
}

func TestASendOfAnEarlierReleaseCountsAsMadeWithTheKeyOfTheFirstStart(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		upgrade := func() filed {
			w.inject(gditest.Fault{Route: postDocuments, Drop: true})
			f := w.file(w.citizen().ID, plainFiling)
			f.reaches("pending gdi_unavailable")
			_, err := w.db.Exec(t.Context(), `UPDATE filing_attempts SET key_fingerprint = ''`)
			must(t, err)
			w.shutDown()
			w.startUp()
			return f
		}
		upgrade().reaches("signed")
		f := upgrade()
		w.changeAPIKey("the-second-key")
		f.reaches("needs_attention api_key_changed")
		equal(t, "documents at GDI", len(w.sim.State().Documents), 2)
	})
}

func TestNoCaseIsOpenedIntoAnOutageWhichIsCalledByItsName(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.StallNextSignatures(8)
		var filings []filed
		for range 8 {
			filings = append(filings, w.file(w.citizen().ID, newCaseFiling))
		}
		w.advanceUntil(10*time.Second, 5*time.Minute, func() bool { return len(w.sent(postDocuments)) == len(filings) })
		// The budget runs out while their cases are being seen to.
		for _, f := range filings {
			must(t, w.sim.Sign(*f.get().DocumentID))
		}
		w.settle()
		opened := len(w.sent(postCases))
		if opened == len(filings) {
			t.Fatal("no case was left waiting for the budget")
		}
		w.inject(gditest.Fault{Status: 502, HTML: true, Count: gditest.Unlimited})
		w.advance(90 * time.Second)
		for range 8 {
			w.advance(20 * time.Second)
			for _, f := range filings {
				if got := f.get(); got.Problem != nil {
					equal(t, "the reason given", got.Problem.Code, "gdi_unavailable")
				}
			}
		}
		equal(t, "requests to open a case", len(w.sent(postCases)), opened)

		w.sim.ClearFaults()
		for _, f := range filings {
			f.reaches("signed proposed")
		}
		equal(t, "cases at GDI", len(w.sim.State().Cases), len(filings))
	}, withRateLimit(20))
}

func TestTheCaseOfALostReplyIsKnownThoughGDIEscapesItsReference(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for _, reference := range []string{"Pérez & Hijos", "Pérez &amp; Hijos"} {
			w.inject(gditest.Fault{Route: postCases, Drop: true})
			newCase := `{"case_template_id":"` + gditest.CaseTemplateID + `","reference":"` + reference + `"}`
			w.file(w.citizen().ID, `{"document_type_acronym":"PROV","reference":"Poda","new_case":`+newCase+`}`).reaches("signed proposed")
		}
		equal(t, "cases at GDI", len(w.sim.State().Cases), 2)
	})
}

func TestAPersonIsToldWhenGDISignsAnAbandonedFiling(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		f, documentID := w.overdue(newCaseFiling, "needs_attention opening signature_overdue")
		f.resolve(`{"action":" Abandon","reason":"filed on paper"}`).want(200)
		f.reaches("abandoned abandoned")
		must(t, w.sim.Sign(documentID))
		f.reaches("signed needs_attention signed_after_abandon")
		equal(t, "cases at GDI", len(w.sim.State().Cases), 0)
		equal(t, "calls for a person", len(w.events("filing.needs_attention")), 2)
		w.operator().get("/admin/tramites").says(200, "GDI lo firmó después de que se abandonara")
		f.resolve(`{"action":"open_case","reason":"it was signed after all"}`).want(200)
		f.reaches("signed proposed")
	})
}

func TestANumberThatComesLateIsAnnouncedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.LoseNextCallbacks(1)
		f := w.file(w.citizen().ID, plainFiling)
		signed := `{"event":"documents.signed","document_id":"` + *f.reaches("signing").DocumentID + `","official_number":`
		w.callback(signed + `null}`).want(200)
		f.reaches("signed")
		w.advance(10 * time.Second)
		number := w.signedAtGDI()[0]
		equal(t, "number", f.get().OfficialNumber, &number)
		w.callback(signed + `"` + number + `"}`).want(200)
		w.settle()
		var announced []string
		for _, e := range w.events("document.numbered") {
			announced = append(announced, e.Data.FilingID, e.Data.OfficialNumber)
		}
		equal(t, "announced", announced, []string{f.id, number})
	})
}

func TestTheAttemptAfterAFailedSignatureWaits(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.FailNextSignatures(1, "")
		f := w.file(w.citizen().ID, plainFiling)
		w.settle()
		w.advance(4 * time.Second)
		equal(t, "attempts", attemptStatuses(f.get()), []string{"failed", "pending"})
		w.advance(time.Second)
		equal(t, "attempts", attemptStatuses(f.get()), []string{"failed", "signed"})
	})
}

func TestARejectedProposalCanBeMadeAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		const propose = `{"action":"propose","reason":"rejected by mistake"}`
		who := w.citizen().ID
		f := w.file(who, newCaseFiling)
		caseID := *f.reaches("signed proposed").Case.ID
		proposals := func() int { f.reaches("signed proposed"); return len(w.sim.State().Cases[0].Proposed) }
		w.signedIn(who).get("/tramites").says(200, "el municipio decide si lo acepta")

		f.resolve(propose).want(200)
		equal(t, "proposals, with the first still pending", proposals(), 1)
		must(t, w.sim.RejectProposals(caseID))
		f.resolve(propose).want(200)
		equal(t, "proposals, after a rejection", proposals(), 2)

		must(t, w.sim.AcceptProposals(caseID))
		w.advance(time.Minute)
		f.resolve(propose).want(409)
		v := w.operator()
		v.post("/admin/tramites/"+f.id, v.decision(f, "propose")).says(409, "ya está en el expediente")
		equal(t, "proposals, once accepted", proposals(), 2)
	})
}

func TestAFilersRegistrationGoesAheadOfABulkLoad(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var cuils []string
		for dni := 30_000_000; len(cuils) < 200; dni++ {
			for check := range 10 {
				if cuil, ok := citizen.CUIL(fmt.Sprintf("20%d%d", dni, check)); ok {
					cuils = append(cuils, cuil)
					w.api("PUT", "/citizens/"+cuil, `{"full_name":"Persona de Prueba","estado":"validado"}`).want(200)
				}
			}
		}
		w.settle()
		equal(t, "a validation meanwhile", w.register(w.citizen().ID, `{"estado":"validado"}`).SyncStatus, "synced")
		registered := len(w.sim.State().Citizens)
		f := w.file(cuils[len(cuils)-1], plainFiling)
		w.advanceUntil(15*time.Second, 2*time.Minute, func() bool { return f.state() == "signed" })
		equal(t, "next to be registered", w.sim.State().Citizens[registered].CountryID, cuils[len(cuils)-1])
		// The others then go on.
		w.advanceUntil(31*time.Second, 5*time.Minute, func() bool { return len(w.sim.State().Citizens) > registered+5 })
	}, withRateLimit(60))
}
