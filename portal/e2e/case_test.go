package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/page"
)

const (
	postCases   = "POST /cases"
	postPropose = "POST /cases/{id}/propose"
)

// openLookalike opens, behind the portal's back, a case like that of newCaseFiling.
func (w *world) openLookalike(who string) gdiclient.CreatedCase {
	w.t.Helper()
	client, err := gdiclient.New(w.settings.GDIURL, w.settings.GDIAPIKey)
	must(w.t, err)
	created, err := client.CreateCase(w.t.Context(), who, gdiclient.CaseRequest{CaseTemplateID: gditest.CaseTemplateID, Reference: "Poda en la vereda"})
	must(w.t, err)
	return created
}

func TestTheCaseOfALostReplyIsAdoptedAndNoOther(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.citizen().ID
		w.openLookalike(who)
		w.inject(gditest.Fault{Route: postCases, Drop: true})
		w.inject(gditest.Fault{Route: postCases, Status: 500, TakeEffect: true})
		twins := []filed{w.file(who, newCaseFiling), w.file(who, newCaseFiling)}
		for _, f := range twins {
			f.reaches("signed proposed")
		}
		var proposals []int
		for _, c := range w.sim.State().Cases {
			proposals = append(proposals, len(c.Proposed))
		}
		equal(t, "proposals in each case", proposals, []int{0, 1, 1})
	}, func(_ *portal.Config, g *gditest.Config) { g.CaseDelay = 2 * time.Second })
}

func TestACaseThatCannotBeToldIsLeftToAPerson(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.inject(gditest.Fault{Route: postCases, Status: 504, HTML: true})
		none := w.file(w.citizen().ID, newCaseFiling)
		none.reaches("signed needs_attention case_uncertain")
		equal(t, "requests to open", len(w.sent(postCases)), 1)
		none.resolve(`{"action":"resubmit","reason":"r"}`).want(409)
		none.resolve(`{"action":"open_case","reason":"GDI has none"}`).want(200)
		none.reaches("signed proposed")

		who := w.citizen().ID
		w.inject(gditest.Fault{Route: postCases, Drop: true})
		two := w.file(who, newCaseFiling)
		two.reaches("signed opening gdi_unavailable")
		other := w.openLookalike(who)
		two.reaches("signed needs_attention case_uncertain")
		equal(t, "needing attention", w.report().Filings.NeedsAttention, 1)
		two.resolve(`{"action":"adopt_case","reason":"r","case_id":"` + *none.get().Case.ID + `"}`).want(422)
		two.resolve(`{"action":"adopt_case","reason":"r","case_id":"` + strings.ToLower(other.CaseNumber) + `"}`).want(200)
		equal(t, "case", *two.reaches("signed proposed").Case.ID, other.CaseID)
		equal(t, "cases at GDI", len(w.sim.State().Cases), 3)
	})
}

func TestAnIdleFilingDoesNotOpenACaseThatAppearedMeanwhile(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		// What a database restored from before the case was opened looks like.
		who := w.citizen().ID
		w.sim.StallNextSignatures(1)
		f := w.file(who, newCaseFiling)
		documentID := *f.reaches("signing opening").DocumentID
		w.advance(10 * time.Minute)
		w.openLookalike(who)
		must(t, w.sim.Sign(documentID))
		f.reaches("signed needs_attention case_uncertain")
		equal(t, "cases at GDI", len(w.sim.State().Cases), 1)
	})
}

func TestADocumentIsProposedToAnExistingCaseOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(gditest.Notice{Citizen: w.citizen()})
		body := `{"document_type_acronym":"PROV","reference":"Descargo","case_id":"` + strings.ToUpper(n.Case.ID) + `"}`
		for i, staffAccepts := range []bool{false, true} {
			w.inject(gditest.Fault{Route: postPropose, Drop: true})
			f := w.file(n.Citizen.ID, body)
			f.reaches("signed waiting gdi_unavailable")
			if staffAccepts {
				must(t, w.sim.AcceptProposals(n.Case.ID))
			}
			equal(t, "case number", *f.reaches("signed proposed").Case.Number, n.Case.Number)
			equal(t, "proposals", len(w.sim.State().Cases[0].Proposed), i+1)
		}
		stranger := w.file(w.citizen().ID, body)
		stranger.reaches("signed needs_attention case_refused")
		stranger.resolve(`{"action":"abandon","reason":"not their case"}`).want(200)
		equal(t, "state", stranger.state(), "signed abandoned")
	})
}

func TestCasesAndTheCatalogueComeFromGDIThroughACache(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		older, newer := w.notify(gditest.Notice{Citizen: c}), w.notify(gditest.Notice{Citizen: c})
		cases := "/citizens/" + c.CountryID + "/cases"
		first := get[page.List[gdiclient.Case]](w, cases+"?limit=1")
		second := get[page.List[gdiclient.Case]](w, cases+"?limit=1&cursor="+*first.NextCursor)
		equal(t, "cases", []string{first.Items[0].CaseID, second.Items[0].CaseID}, []string{newer.Case.ID, older.Case.ID})
		equal(t, "requests", len(w.sent("GET /cases")), 1)

		one := w.api("GET", cases+"/"+older.Case.ID, "").want(200)
		equal(t, "document", decode[gdiclient.Case](one).Documents[0].DocumentID, older.Documents[0].ID)
		lacks(t, "case", string(one.Body), "linked_by")
		w.api("GET", "/citizens/"+w.citizen().ID+"/cases/"+older.Case.ID, "").want(404)
		equal(t, "a stranger's cases", len(items[gdiclient.Case](w, "/citizens/20111111112/cases")), 0)
		must(t, w.sim.RevokeShare(older.Case.ID, c.ID))
		w.advance(time.Minute)
		w.api("GET", cases+"/"+older.Case.ID, "").want(404)

		types := items[gdiclient.DocumentType](w, "/catalog/document-types")
		form := types[slices.IndexFunc(types, func(t gdiclient.DocumentType) bool { return t.HasFields })]
		catalogue := func() (all string) {
			for _, path := range []string{"document-types", fmt.Sprintf("document-types/%d/fields", form.ID), "case-templates"} {
				all += string(w.api("GET", "/catalog/"+path, "").want(200).Body)
			}
			return all
		}
		fresh := catalogue()
		contains(t, "catalogue", fresh, gditest.FormType, "fecha_pago", gditest.CaseTemplateID)
		catalogue()
		equal(t, "requests", len(w.sent("GET /document-types")), 1)
		w.api("GET", "/catalog/document-types/999/fields", "").want(404)

		must(t, w.sim.SetOutage(gditest.Unavailable))
		w.advance(time.Hour)
		equal(t, "the catalogue with GDI down", catalogue(), fresh)
		equal(t, "Retry-After", w.api("GET", cases, "").want(503).Header.Get("Retry-After"), "15")
	})
}

func TestOpeningACaseByHandFirstLooksForTheLostOne(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.inject(gditest.Fault{Route: postCases, Drop: true})
		f := w.file(w.citizen().ID, newCaseFiling)
		f.reaches("signed opening gdi_unavailable")
		w.advance(24 * time.Hour)
		equal(t, "state", f.state(), "signed needs_attention case_uncertain")
		f.resolve(`{"action":"open_case","reason":"it seems to have none"}`).want(200)
		f.reaches("signed proposed")
		equal(t, "cases at GDI", len(w.sim.State().Cases), 1)
	})
}
