package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
)

const (
	plainFiling   = `{"document_type_acronym":"PROV","reference":"Reclamo por alumbrado","content_html":"<p>Hola</p>"}`
	newCaseFiling = `{"document_type_acronym":"PROV","reference":"Pedido de poda","new_case":{"case_template_id":"` + gditest.CaseTemplateID + `","reference":"Poda en la vereda"}}`
)

// filed is a filing to follow.
type filed struct {
	w    *world
	id   string
	path string
}

func (w *world) file(who, body string) filed {
	w.t.Helper()
	f := decode[api.Filing](w.api("POST", "/citizens/"+who+"/filings", body).want(http.StatusAccepted))
	return filed{w, f.ID, "/citizens/" + who + "/filings/" + f.ID}
}

func (f filed) get() api.Filing {
	f.w.t.Helper()
	return get[api.Filing](f.w, f.path)
}

// state is the filing's status, its case's and its problem's code, as far as it has them.
func (f filed) state() string {
	f.w.t.Helper()
	got := f.get()
	words := []string{got.Status}
	if got.Case != nil {
		words = append(words, got.Case.Status)
	}
	if got.Problem != nil {
		words = append(words, got.Problem.Code)
	}
	return strings.Join(words, " ")
}

// reaches lets up to ten minutes pass for the filing to get to a state.
func (f filed) reaches(state string) api.Filing {
	f.w.t.Helper()
	f.w.settle()
	for start := f.w.now(); f.state() != state; f.w.advance(30 * time.Second) {
		if f.w.now().Sub(start) >= 10*time.Minute {
			f.w.t.Fatalf("the filing is %q, want %q: %s", f.state(), state, f.w.api("GET", f.path, "").Body)
		}
	}
	return f.get()
}

func (f filed) resolve(body string) response {
	f.w.t.Helper()
	return f.w.api("POST", "/admin/filings/"+f.id+"/resolve", body)
}

func (w *world) signedAtGDI() (numbers []string) {
	for _, d := range w.sim.State().Documents {
		if d.Status == gditest.Signed {
			numbers = append(numbers, d.OfficialNumber)
		}
	}
	return numbers
}

func TestAFilingIsSignedAndProposedToItsNewCase(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		f := w.file(w.citizen().CountryID, newCaseFiling)
		got := f.reaches("signed proposed")
		equal(t, "numbers at GDI", w.signedAtGDI(), []string{*got.OfficialNumber})
		cases := w.sim.State().Cases
		equal(t, "cases", len(cases), 1)
		equal(t, "case", []string{*got.Case.ID, *got.Case.Number}, []string{cases[0].ID, cases[0].Number})
		equal(t, "proposals", cases[0].Proposed, []string{*got.DocumentID})
		for _, eventType := range []string{ledger.DocumentSigned, ledger.FilingSigned, ledger.FilingProposed} {
			equal(t, eventType, len(w.events(eventType)), 1)
		}
		equal(t, "outcome", get[api.FilingSignature](w, "/documents/"+strings.ToUpper(*got.DocumentID)),
			api.FilingSignature{DocumentID: *got.DocumentID, Status: "signed", OfficialNumber: got.OfficialNumber, FilingID: &f.id})
		w.api("GET", "/citizens/"+w.citizen().ID+"/filings/"+f.id, "").want(http.StatusNotFound)
	})
}

func attemptStatuses(f api.Filing) (statuses []string) {
	for _, a := range f.Attempts {
		statuses = append(statuses, a.Status)
	}
	return statuses
}

func (w *world) inject(f gditest.Fault) {
	w.t.Helper()
	must(w.t, w.sim.Inject(f))
}

const postDocuments = "POST /documents"

func TestAFailedSignatureIsResubmittedUnderANewKey(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.FailNextSignatures(1, "")
		f := w.file(w.citizen().ID, plainFiling)
		equal(t, "attempts", attemptStatuses(f.reaches("signed")), []string{"failed", "signed"})
		sends := w.sent(postDocuments)
		if sends[0].IdempotencyKey == sends[1].IdempotencyKey || sends[0].BodySHA256 != sends[1].BodySHA256 {
			t.Errorf("want a new key and the same bytes: %+v", sends)
		}

		must(t, w.sim.Redeliver(1)) // the first attempt's failure
		w.advance(time.Hour)
		equal(t, "attempts after the old failure came again", attemptStatuses(f.reaches("signed")), []string{"failed", "signed"})
		equal(t, "sends", len(w.sent(postDocuments)), 2)
		equal(t, "events", []int{len(w.events(ledger.FilingResubmitted)), len(w.events(ledger.DocumentSignatureFailed))}, []int{1, 1})
	})
}

func TestACallbackMayComeBeforeItsAcceptance(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for failures, want := range [][]string{{"signed"}, {"failed", "signed"}} {
			// With the reply lost, the callback is sure to be applied before any 202 is seen.
			w.inject(gditest.Fault{Route: postDocuments, Drop: true})
			w.sim.RushNextSignatures(2)
			w.sim.FailNextSignatures(failures, "")
			got := w.file(w.citizen().ID, plainFiling).reaches("signed")
			equal(t, "attempts", attemptStatuses(got), want)
			equal(t, "number", *got.OfficialNumber, w.signedAtGDI()[failures])
		}
		equal(t, "documents at GDI", len(w.sim.State().Documents), 3)
		equal(t, "polls", len(w.sent("GET /documents/{id}")), 0)
	})
}

func TestWithEveryCallbackLostFilingsAreStillSigned(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.LoseNextCallbacks(gditest.Unlimited)
		w.sim.FailNextSignatures(1, "")
		f := w.file(w.citizen().ID, newCaseFiling)
		w.settle()
		w.advance(30 * time.Second)
		equal(t, "polls within 30 s", len(w.sent("GET /documents/{id}")), 1)
		equal(t, "attempts", attemptStatuses(f.reaches("signed proposed")), []string{"failed", "signed"})
	})
}

func TestAFilingIsHeldThroughTroubleAndSaysWhy(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for i, trouble := range []struct {
			gditest.Fault
			code string
		}{
			{gditest.Fault{Status: 401, Text: "API Key inválida"}, "gdi_unauthorized"},
			{gditest.Fault{Status: 503, Text: "Hay migraciones pendientes"}, "gdi_unavailable"},
			{gditest.Fault{Status: 400, Text: "Error al subir el PDF a almacenamiento"}, "gdi_unavailable"},
			{gditest.Fault{Status: 409, Text: "Hay una solicitud en curso"}, "gdi_working"},
			{gditest.Fault{Status: 404, HTML: true}, "gdi_unavailable"},
			{gditest.Fault{Status: 500, Text: "Error interno", TakeEffect: true}, "gdi_unavailable"},
		} {
			trouble.Route = postDocuments
			w.inject(trouble.Fault)
			f := w.file(w.citizen().ID, plainFiling)
			problem := f.reaches("pending " + trouble.code).Problem
			sends := w.sent(postDocuments)
			contains(t, "message", problem.Message, trouble.Text, strconv.Itoa(trouble.Status))
			equal(t, "correlation ID", *problem.CorrelationID, sends[len(sends)-1].CorrelationID)
			equal(t, "held", w.report().Filings, api.FilingCounts{InProgress: 1, Held: 1})
			w.advance(10 * time.Second)
			equal(t, "state after a first retry", f.state(), "signed")
			equal(t, "documents at GDI", len(w.sim.State().Documents), i+1)
		}
	})
}

func TestARefusalIsFinalUnlessAnEarlierSendWentUnanswered(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		pendiente, err := w.sim.AddCitizen(gditest.Citizen{Estado: gditest.Pendiente})
		must(t, err)
		w.file(pendiente.ID, plainFiling).reaches("refused citizen_not_allowed")
		w.file("20111111112", plainFiling).reaches("refused not_found_at_gdi")

		refusal := gditest.Fault{Route: postDocuments, Status: 400, Text: "Contenido inválido"}
		w.inject(gditest.Fault{Route: postDocuments, Status: 503})
		w.inject(refusal)
		contains(t, "message", w.file(w.citizen().ID, plainFiling).reaches("refused content_refused").Problem.Message, refusal.Text)
		equal(t, "events", len(w.events(ledger.FilingRefused)), 3)

		w.inject(gditest.Fault{Route: postDocuments, Drop: true})
		w.inject(refusal)
		f := w.file(w.citizen().ID, plainFiling)
		equal(t, "attempts", attemptStatuses(f.reaches("needs_attention refused_after_unanswered")), []string{"unknown"})
		f.resolve(`{"action":"resubmit","reason":"try"}`).want(409)
		equal(t, "signed at GDI", len(w.signedAtGDI()), 1)
	})
}

func TestAFilingIsNotSentOnceGDIMayHaveForgottenItsKey(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.inject(gditest.Fault{Route: postDocuments, Drop: true})
		f := w.file(w.citizen().ID, plainFiling)
		f.reaches("pending gdi_unavailable")
		w.advance(23 * time.Hour)
		equal(t, "state", f.state(), "needs_attention too_old")
		equal(t, "sends", len(w.sent(postDocuments)), 1)
	})
}

func TestAnOverdueSignatureIsEscalatedAndStillWatched(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.sim.StallNextSignatures(1)
		w.sim.LoseNextCallbacks(gditest.Unlimited)
		f := w.file(w.citizen().ID, plainFiling)
		documentID := *f.reaches("signing").DocumentID
		w.api("GET", "/documents/"+documentID, "").want(404)
		w.advance(59 * time.Minute)
		equal(t, "state", f.state(), "signing")
		f.reaches("needs_attention signature_overdue")
		equal(t, "listed", items[api.Filing](w, "/admin/filings?status=needs_attention")[0].ID, f.id)

		must(t, w.sim.Sign(documentID))
		equal(t, "attempts", attemptStatuses(f.reaches("signed")), []string{"signed"})
		equal(t, "counts", w.report().Filings, api.FilingCounts{})
	})
}

func TestAFilingWhoseJobIsLostGetsAnother(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for _, loss := range []string{
			`DELETE FROM jobs`,
			`UPDATE filings SET job_id = NULL`,
			`UPDATE jobs SET runner = 'gone'`, // as a killed process leaves it
		} {
			w.inject(gditest.Fault{Route: postDocuments, Drop: true})
			f := w.file(w.citizen().ID, plainFiling)
			f.reaches("pending gdi_unavailable")
			_, err := w.db.Exec(t.Context(), loss)
			must(t, err)
			w.shutDown()
			w.startUp()
			f.reaches("signed")
		}
		equal(t, "documents at GDI", len(w.sim.State().Documents), 3)
	})
}
