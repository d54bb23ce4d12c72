package gdiclient_test

import (
	"context"
	"net/http/httptest"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// simulate returns a simulator that knows a validated citizen, cuil, and a client of it.
func simulate(t *testing.T, opts ...gdiclient.Option) (*gditest.Simulator, *gdiclient.Client) {
	t.Helper()
	sim := gditest.New(gditest.Config{APIKey: apiKey, CaseDelay: time.Hour})
	t.Cleanup(sim.Close)
	must(sim.AddCitizen(gditest.Citizen{CountryID: cuil}))
	return sim, serve(t, sim.ServeHTTP, opts...)
}

// wantFilled checks that the fields of reply that are zero are just those
// named, which catches a misspelt JSON tag.
func wantFilled(t *testing.T, reply any, except ...string) {
	t.Helper()
	for field, value := range reflect.ValueOf(reply).Fields() {
		if value.IsZero() != slices.Contains(except, field.Name) {
			t.Errorf("%T.%s is %q", reply, field.Name, value)
		}
	}
}

func wantKind(t *testing.T, err error, kind gdiclient.Kind) {
	t.Helper()
	if e := failure(t, err); e.Kind != kind || !e.FromGDI {
		t.Errorf("got %v, want %s from GDI", e, kind)
	}
}

func TestCitizens(t *testing.T) {
	t.Parallel()
	_, c := simulate(t)
	ctx := t.Context()
	const passport = "AB 123-ñ"
	wantKind(t, errOf(c.Citizen(ctx, passport)), gdiclient.KindNotFound)
	created := must(c.UpsertCitizen(ctx, gdiclient.CitizenRequest{FullName: "Inés Muñoz", CountryID: passport}))
	if created.State != gdiclient.CitizenPending {
		t.Errorf("got %+v", created)
	}
	wantKind(t, errOf(c.CreateCase(ctx, created.ID, gdiclient.CaseRequest{CaseTemplateID: gditest.CaseTemplateID, Reference: "Poda"})), gdiclient.KindForbidden)
	must(c.SetCitizenState(ctx, created.ID, gdiclient.CitizenValidated))
	found := must(c.Citizen(ctx, passport))
	if found.ID != created.ID || found.State != gdiclient.CitizenValidated {
		t.Errorf("got %+v", found)
	}
	found.ValidatedAt = time.Time{} // not needed of a simulator
	wantFilled(t, found, "ValidatedAt")
}

func TestEachKindOfDocument(t *testing.T) {
	t.Parallel()
	sim, c := simulate(t)
	ctx := t.Context()
	types := must(c.DocumentTypes(ctx))
	form := types[slices.IndexFunc(types, func(d gdiclient.DocumentType) bool { return d.Acronym == gditest.FormType })]
	wantFilled(t, form)
	fields := must(c.DocumentFields(ctx, form.ID))
	wantFilled(t, fields[slices.IndexFunc(fields, func(f gdiclient.Field) bool { return f.Name == "medio" })], "Min", "Max", "MaxLength", "Placeholder")

	for _, request := range []gdiclient.DocumentRequest{
		{DocumentTypeAcronym: gditest.PlainType, ContentHTML: "<p>Hola</p>", EmbeddedFiles: []gdiclient.EmbeddedFile{{FileName: "a.txt", Content: []byte("a")}}},
		{DocumentTypeAcronym: gditest.FormType, FormData: map[string]any{"titular": "Inés", "monto": 10.5, "fecha_pago": "2026-11-03", "medio": "Débito"}},
		{DocumentTypeAcronym: gditest.ImportedType, PDF: []byte("%PDF-1.4")},
	} {
		key := request.DocumentTypeAcronym
		request.Reference = "Poda"
		accepted := must(c.CreateDocument(ctx, cuil, key, request))
		wantFilled(t, accepted, "Replayed")
		must(sim.Flush(ctx))
		wantFilled(t, must(c.Document(ctx, cuil, accepted.DocumentID)), "FailureReason", "SessionID", "ExpiresAt")
		request.Reference = "Otra"
		wantKind(t, errOf(c.CreateDocument(ctx, cuil, key, request)), gdiclient.KindKeyReused)
	}
}

func TestLostReplyIsOneDocument(t *testing.T) {
	t.Parallel()
	sim, c := simulate(t, gdiclient.WithRetries(1))
	sim.FailNextSignatures(1, "")
	if err := sim.Inject(gditest.Fault{Drop: true}); err != nil {
		t.Fatal(err)
	}
	accepted := must(c.CreateDocument(t.Context(), cuil, "k", gdiclient.DocumentRequest{DocumentTypeAcronym: gditest.PlainType, Reference: "Poda"}))
	if state := sim.State(); !accepted.Replayed || len(state.Documents) != 1 || len(state.Requests) != 2 {
		t.Errorf("got %+v with %d documents and %d requests", accepted, len(state.Documents), len(state.Requests))
	}
	must(sim.Flush(t.Context()))
	wantFilled(t, must(c.Document(t.Context(), cuil, accepted.DocumentID)), "OfficialNumber", "PDFURL", "SignedAt")
}

func TestCaseFromOpeningToProposal(t *testing.T) {
	t.Parallel()
	sim, c := simulate(t)
	ctx := t.Context()
	template := must(c.CaseTemplates(ctx))[0]
	wantFilled(t, template)
	created := must(c.CreateCase(ctx, cuil, gdiclient.CaseRequest{CaseTemplateID: template.ID, Reference: "Poda"}))
	wantFilled(t, created)
	document := gdiclient.DocumentRequest{DocumentTypeAcronym: gditest.PlainType, Reference: "Poda"}
	signed := must(c.CreateDocument(ctx, cuil, "signed", document)).DocumentID
	sim.StallNextSignatures(1)
	queued := must(c.CreateDocument(ctx, cuil, "queued", document)).DocumentID
	must(sim.Flush(ctx))

	wantKind(t, errOf(c.Propose(ctx, cuil, created.CaseID, signed)), gdiclient.KindCaseCreating)
	sim.Age(time.Hour)
	must(sim.Flush(ctx))
	wantKind(t, errOf(c.Propose(ctx, cuil, created.CaseID, queued)), gdiclient.KindNotSigned)
	wantFilled(t, must(c.Propose(ctx, cuil, created.CaseID, signed)))
	wantKind(t, errOf(c.Propose(ctx, cuil, created.CaseID, signed)), gdiclient.KindAlreadyProposed)

	wantFilled(t, must(c.Cases(ctx, cuil))[0], "Documents")
	opened := must(c.Case(ctx, cuil, created.CaseID))
	wantFilled(t, opened, "SharedAt")
	wantFilled(t, opened.Documents[0], "PDFURL")
	wantFilled(t, must(c.CaseDocumentURL(ctx, cuil, created.CaseID, opened.Documents[0].DocumentID)))

	sim.SetRateLimit(1)
	wantKind(t, errOf(c.Cases(ctx, cuil)), gdiclient.KindRateLimited)
}

func TestCallbacksReachAHandler(t *testing.T) {
	t.Parallel()
	sim, c := simulate(t)
	ctx := t.Context()
	wantKind(t, errOf(c.TestWebhook(ctx)), gdiclient.KindRefused)

	const typed = "/tr%C3%A1mites/avisos?m=1"
	links := make(chan gdiclient.DocumentURL, 1)
	portal := httptest.NewServer(webhook.GDIHandler{
		Verifier: webhook.Verifier{
			Scheme: webhook.GDI(must(webhook.CallbackPath("https://muni.example" + typed))), Secrets: []string{gditest.DefaultWebhookSecret},
		},
		OnNotified: func(ctx context.Context, n *webhook.Notified) error {
			link, err := c.CaseDocumentURL(ctx, n.Citizen.ID, n.Case.ID, n.Documents[0].ID)
			links <- link
			return err
		},
	})
	defer portal.Close()
	if err := sim.SetCallbackURL(portal.URL + typed); err != nil {
		t.Fatal(err)
	}
	wantFilled(t, must(c.TestWebhook(ctx)), "Error")
	notice := must(sim.Notify(gditest.Notice{}))
	must(sim.Flush(ctx))
	if len(links) != 1 {
		t.Fatalf("no notice came: %+v", sim.State().Callbacks)
	}
	if link := <-links; link.DocumentID != notice.Documents[0].ID || gdiclient.LinkLife(link.PDFURL, 0) != 3*time.Minute {
		t.Errorf("got %+v", link)
	}
}
