package e2e

import (
	"strings"
	"sync"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// sendToBeRefused sends a review of c's, which GDI then refuses.
func (p formPage) sendToBeRefused(c gditest.Citizen) filed {
	p.t.Helper()
	w := p.v.w
	must(p.t, w.sim.Inject(gditest.Fault{Route: "POST /documents", Status: 400, Text: "No"}))
	id := p.sendForm()
	w.settle()
	return filed{w, id, "/citizens/" + c.ID + "/filings/" + id}
}

// correct presses Corregir on a filing's page.
func (v visitor) correct(f filed) formPage {
	v.w.t.Helper()
	return formPage{v.post("/tramites/"+f.id+"/corregir", ""), v}
}

const resubmitAtAnyRisk = `{"action":"resubmit","reason":"GDI was mended","accept_duplicate_risk":true}`

func TestACorrectedFilingIsNotResubmitted(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		v := w.signedIn(c.ID)
		refused := v.startForm("comercio").reviewOfKiosk().sendToBeRefused(c)
		id := v.correct(refused).sendForm()
		contains(t, "the refusal", string(refused.resolve(resubmitAtAnyRisk).want(409).Body), id)
		equal(t, "what replaced it", get[withParts](w, refused.path).ReplacedBy, id)
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)

		w.erase(c.ID) // its drafts go, and the filings stay
		page := w.signedIn(c.ID).get("/tramites/"+refused.id).says(200, "Ya se envió una corrección", id)
		lacks(t, "the page", string(page.Body), "/corregir")
	})
}

func TestAResubmittedFilingIsNotCorrected(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		v := w.signedIn(c.ID)
		refused := v.startForm("comercio").reviewOfKiosk().sendToBeRefused(c)
		review := v.correct(refused)
		refused.resolve(resubmitAtAnyRisk).want(200)
		review.pressSend().says(409, "No enviamos esta corrección")
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
	})
}

func TestOfTwoPeopleWhoCorrectAFilingOneSendsIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c, representative := w.citizen(), w.citizen()
		own, theirs := w.signedIn(c.ID), w.signedIn(representative.ID)
		w.mandate(c.ID, representative.ID, "file", "")
		refused := own.startForm("comercio").reviewOfKiosk().sendToBeRefused(c)
		var presses sync.WaitGroup
		for _, review := range []formPage{own.correct(refused), theirs.correct(refused)} {
			presses.Go(func() { review.pressSend() })
		}
		presses.Wait()
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
	})
}

func TestACorrectionCopiesNothingThatWasNotSent(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.publishForm("comercio", shopProcedure)
	c := w.citizen()
	v := w.signedIn(c.ID)
	first := v.startForm("comercio")
	first.answer("domicilio", "Mitre 120", "rubro", "taller").answer("potencia", "4321").upload(chosenFile{"motores", "tornos.csv", "torno;3\n"})
	draft := v.correct(first.reviewOfKiosk().sendToBeRefused(c)).shows(200, "Mitre 120", "plano.pdf").draft()

	page := v.formAt(draft+"/paso/1").answer("domicilio", "Mitre 120", "rubro", "taller").shows(200, "El taller")
	shown := []string{string(page.Body), string(v.get(draft + "/paso/3").want(200).Body)}
	lacks(t, "the correction", strings.Join(shown, "\n"), `value="4321"`, "tornos.csv")
}

func TestTheReceiptsOfARefusedReplyAndOfItsCorrectionSayWhichStands(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.publishWithParts()
	c, notice := w.notifiedCitizen("Acta")
	w.admin("POST", "/admin/notice-rules", `{"rule":"business-days:1","source":"Ordenanza 1","from":"2020-01-01"}`).want(201)
	w.admin("PUT", "/admin/notifications/"+notice+"/term", `{"days":10,"reason":"Lo fija el acta"}`).want(200)
	v := w.signedIn(c.ID)
	refused := v.startReply(notice).reviewWithParts().sendToBeRefused(c)
	id := v.correct(refused).sendForm()
	w.settle()
	receipt := func(id string) string { return receiptText(t, v.get("/tramites/"+id+"/constancia")) }

	contains(t, "the refused one's", receipt(refused.id), "Recibida en término, y rechazada", "En su lugar se envió", id)
	correction := receipt(id)
	lacks(t, "the correction's", correction, "rechazada", "En su lugar")
	part := get[withParts](w, "/citizens/"+c.ID+"/filings/"+id).Parts[0]
	contains(t, "the correction's", correction, "Recibida en término", "Plano", "Contrato", part.OfficialNumber)
	contains(t, "a part's", receipt(part.ID), "Es un adjunto", id, part.OfficialNumber)
}
