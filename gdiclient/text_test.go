package gdiclient_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestEscapedTextIsDecoded(t *testing.T) {
	t.Parallel()
	sim, c := simulate(t)
	ctx := t.Context()
	const typed = "Pérez & Hijos <SA>"
	must(sim.AddCitizen(gditest.Citizen{CountryID: cuil, FullName: typed}))
	n := must(sim.Notify(gditest.Notice{
		Citizen: gditest.Citizen{CountryID: cuil}, Case: gditest.NoticeCase{Reference: typed}, Documents: []gditest.NoticeDocument{{Name: typed}},
	}))
	filed := must(c.CreateDocument(ctx, cuil, "k", gdiclient.DocumentRequest{DocumentTypeAcronym: gditest.PlainType, Reference: typed}))
	found := must(c.Case(ctx, cuil, n.Case.ID))
	for what, got := range map[string]string{
		"name":            must(c.Citizen(ctx, cuil)).FullName,
		"document":        must(c.Document(ctx, cuil, filed.DocumentID)).Reference,
		"listed case":     must(c.Cases(ctx, cuil))[0].Reference,
		"case":            found.Reference,
		"case's document": found.Documents[0].Reference,
	} {
		if got != typed {
			t.Errorf("the %s reads %q", what, got)
		}
	}
	types := must(c.DocumentTypes(ctx))
	form := types[slices.IndexFunc(types, func(d gdiclient.DocumentType) bool { return d.Acronym == gditest.OptionalFormType })]
	if got := must(c.DocumentFields(ctx, form.ID))[0].Label; got != "Quejas & sugerencias" {
		t.Errorf("the label reads %q", got)
	}
}

func TestAnOldServersLinkIsReadAndNeverWritten(t *testing.T) {
	t.Parallel()
	sim, c := simulate(t)
	sim.SetOldGDI(true)
	n := must(sim.Notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: cuil}}))

	e, ok := errors.AsType[*gdiclient.Error](errOf(c.CaseDocumentURL(t.Context(), cuil, n.Case.ID, n.Documents[0].ID)))
	if !ok || e.Kind != gdiclient.KindNotFound || e.FromGDI {
		t.Errorf("got %+v, want a 404 that is not GDI's own", e)
	}
	found := must(c.Case(t.Context(), cuil, n.Case.ID))
	wantFilled(t, found.Documents[0])
	if written := string(must(json.Marshal(found))); strings.Contains(written, "X-Amz") || strings.Contains(written, "Ficticio") {
		t.Errorf("the case's JSON has the link or the clerk: %s", written)
	}
}
