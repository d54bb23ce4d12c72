package portal

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/filing"
	"github.com/gdi-portal/gdi-portal/portal/internal/ledger"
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
	f := decode[filing.Filing](w.api("POST", "/citizens/"+who+"/filings", body).want(http.StatusAccepted))
	return filed{w, f.ID, "/citizens/" + who + "/filings/" + f.ID}
}

func (f filed) get() filing.Filing {
	f.w.t.Helper()
	return get[filing.Filing](f.w, f.path)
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
func (f filed) reaches(state string) filing.Filing {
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
		equal(t, "outcome", get[filing.Signature](w, "/documents/"+strings.ToUpper(*got.DocumentID)),
			filing.Signature{DocumentID: *got.DocumentID, Status: "signed", OfficialNumber: got.OfficialNumber, FilingID: &f.id})
		w.api("GET", "/citizens/"+w.citizen().ID+"/filings/"+f.id, "").want(http.StatusNotFound)
	})
}
