package gditest_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestKeyAndCorrelationID(t *testing.T) {
	w := newWorld(t, gditest.Config{APIKey: "other"})
	refused := w.api("GET /cases", "").want(401, `{"error":"API Key`)
	equal(t, len(refused.header.Get("X-Correlation-ID")), 36)
	echoed := w.api("GET /cases", "", "X-API-Key", "other", "X-Correlation-ID", "abc").want(200, `{"cases":[]}`)
	equal(t, echoed.header.Get("X-Correlation-ID"), "abc")
	equal(t, w.api("GET /nothing", "").want(404).header.Get("Content-Type"), "text/plain; charset=utf-8")
	equal(t, w.State().Requests[1], gditest.Request{Time: epoch, Method: "GET", Route: "GET /cases", Status: 200, CorrelationID: "abc"})
}

func TestCitizenHeader(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	for header, status := range map[string]int{
		cuil: 200, w.citizen.ID: 200, strings.ToUpper(w.citizen.ID): 200,
		"": 401, "27-28456123-1": 401, "28456123": 401,
		"20111111112": 404, noSuchID: 404,
	} {
		w.api("GET /cases", "", "X-Citizen-ID", header).want(status)
	}
}

func TestEstadoGovernsAccess(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.api("PATCH /citizens/"+cuil, `{"estado":"pendiente"}`).want(200, "pendiente")
	w.api("GET /cases", "").want(200)
	for _, route := range []string{"POST /documents", "POST /cases", "POST /cases/" + noSuchID + "/propose"} {
		w.api(route, "{}").want(403, "validado")
	}
	w.api("PATCH /citizens/"+w.citizen.ID, `{"estado":"bloqueado"}`).want(200)
	w.api("GET /cases", "").want(403, "bloqueado")
	w.api("GET /citizens/"+cuil, "").want(200, "bloqueado", "created_at")
	w.api("PATCH /citizens/"+cuil, `{"estado":"validado","full_name":"X"}`).want(400)
	w.api("PATCH /citizens/"+cuil, `{"estado":"Validado"}`).want(400)
	w.api("PATCH /citizens/1", `{"estado":"validado"}`).want(404)
}

func TestUpsertOverwritesAndCountryIDIsUnchecked(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.api("POST /citizens", `{"full_name":"Inés M.","country_id":"`+cuil+`"}`).want(200)
	dashed := w.api("POST /citizens", `{"full_name":"Otra","country_id":"27-28456123-1","estado":"validado"}`).want(200).text("id")
	w.api("POST /citizens", `{"country_id":"1"}`).want(400, "full_name")
	w.api("GET /citizens/27-28456123-1", "").want(200, dashed)
	equal(t, w.State().Citizens, []gditest.Citizen{
		{ID: w.citizen.ID, CountryID: cuil, FullName: "Inés M.", Estado: gditest.Pendiente},
		{ID: dashed, CountryID: "27-28456123-1", FullName: "Otra", Estado: gditest.Validado},
	})
}

func TestMadeUpCUILsAreValidAndDistinct(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	for range 50 {
		c, err := w.AddCitizen(gditest.Citizen{})
		w.ok(err)
		sum := 0
		for i, weight := range "54327654321" {
			sum += int(weight-'0') * int(c.CountryID[i]-'0')
		}
		if tenAsNine := sum%11 == 10 && c.CountryID[10] == '9'; sum%11 != 0 && !tenAsNine {
			t.Errorf("%s has a wrong check digit", c.CountryID)
		}
	}
	equal(t, len(w.State().Citizens), 51)
}

func TestKeyWindowSlides(t *testing.T) {
	w := newWorld(t, gditest.Config{RateLimit: 2})
	w.api("GET /cases", "").want(200)
	w.pass(20 * time.Second)
	w.api("GET /cases/"+noSuchID, "").want(404)
	equal(t, w.api("GET /cases", "").want(429).header.Get("Retry-After"), "40")
	w.pass(40*time.Second - time.Millisecond)
	equal(t, w.api("GET /cases", "").want(429).header.Get("Retry-After"), "1")
	w.pass(time.Millisecond)
	w.api("GET /cases", "").want(200) // the refused ones did not count
	w.api("GET /cases", "").want(429)
	w.SetRateLimit(1)
	equal(t, w.api("GET /cases", "").want(429).header.Get("Retry-After"), "60")
	w.Age(time.Minute)
	w.api("GET /cases", "").want(200)
}

func TestCitizenRoutesShareAWindow(t *testing.T) {
	w := newWorld(t, gditest.Config{RateLimit: 13})
	const body = `{"full_name":"Ana","country_id":"1"}`
	for i := range 10 {
		if i == 5 {
			w.api("POST /citizens", body).want(429)
		}
		w.api("GET /citizens/"+cuil, "").want(200)
	}
	equal(t, w.api("GET /citizens/"+cuil, "").want(429).header.Get("Retry-After"), "60")
	w.api("GET /cases", "").want(200)
	w.api("GET /cases", "").want(429) // the two that were refused spent the key's slots
	w.pass(time.Minute)
	w.api("POST /citizens", body).want(200)
}

func TestCitizenRoutesAreLimitedByAddress(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	const body = `{"estado":"validado"}`
	for range 30 {
		w.api("PATCH /citizens/"+cuil, body).want(200)
	}
	w.SetAPIKey("another")
	equal(t, w.api("PATCH /citizens/"+cuil, body, "X-API-Key", "another").want(429).header.Get("Retry-After"), "60")
	w.api("GET /cases", "", "X-API-Key", "another").want(200)
}

func TestFaults(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	w.ok(w.Inject(gditest.Fault{Route: "POST /cases", Count: 2, Status: 429, Text: "Despacio", RetryAfter: 7}))
	w.ok(w.Inject(gditest.Fault{Route: "POST /cases", Status: 502, HTML: true, Text: "<b>"}))
	w.ok(w.Inject(gditest.Fault{Route: "POST /cases", Status: 500, TakeEffect: true}))
	w.ok(w.Inject(gditest.Fault{Route: "POST /cases", Drop: true}))
	w.api("GET /cases", "").want(200)
	for range 2 {
		equal(t, w.api("POST /cases", newCase).want(429, `{"error":"Despacio"}`).header.Get("Retry-After"), "7")
	}
	equal(t, w.api("POST /cases", newCase).want(502, "<h1>&lt;b&gt;").header.Get("X-Correlation-ID"), "")
	equal(t, len(w.State().Cases), 0)
	w.api("POST /cases", newCase).want(500)
	w.api("POST /cases", newCase).wantBroken()
	state := w.State()
	equal(t, len(state.Cases), 2)
	equal(t, state.Requests[5].Dropped, true)

	w.ok(w.Inject(gditest.Fault{Count: gditest.Unlimited, Status: 401}))
	w.api("GET /cases", "").want(401)
	w.api("GET /case-templates", "").want(401)
	w.ClearFaults()
	w.api("GET /cases", "").want(200)
}

func TestOutagesHaveNoEffect(t *testing.T) {
	w := newWorld(t, gditest.Config{})
	link := w.link(w.notify(gditest.Notice{}))
	during := func(o gditest.Outage) response {
		w.ok(w.SetOutage(o))
		w.get(link).want(200, "%PDF")
		return w.api("POST /documents", plainDoc)
	}
	during(gditest.Unavailable).want(503, "Servidor ocupado")
	during(gditest.Disconnect).wantBroken()
	during(gditest.CutOff).wantBroken()
	during(gditest.ErrorPage).want(200, "<html>")
	during(gditest.Up).want(202)
	equal(t, len(w.State().Documents), 1)
}

// The client and the simulator were written apart: each route must mean the
// same to both.
func TestAgreesWithGdiclient(t *testing.T) {
	w := newWorld(t, gditest.Config{SigningDelay: 5 * time.Second})
	ctx := t.Context()
	c, err := gdiclient.New(w.url, gditest.DefaultAPIKey, gdiclient.WithRetries(0))
	w.ok(err)
	wantKind := func(err error, kind gdiclient.Kind) {
		t.Helper()
		if e, ok := errors.AsType[*gdiclient.Error](err); !ok || e.Kind != kind || !e.FromGDI {
			t.Fatalf("got %v, want %s", err, kind)
		}
	}

	who, err := c.UpsertCitizen(ctx, gdiclient.CitizenRequest{FullName: "Ana", CountryID: "X/1"})
	w.ok(err)
	_, err = c.SetCitizenState(ctx, "X/1", gdiclient.CitizenValidated)
	w.ok(err)
	who, err = c.Citizen(ctx, who.ID)
	w.ok(err)
	equal(t, who.CreatedAt, epoch)
	types, err := c.DocumentTypes(ctx)
	w.ok(err)
	fields, err := c.DocumentFields(ctx, types[2].ID)
	w.ok(err)
	equal(t, len(fields), 9)
	_, err = c.DocumentFields(ctx, types[0].ID)
	wantKind(err, gdiclient.KindNotFound)
	templates, err := c.CaseTemplates(ctx)
	w.ok(err)

	opened, err := c.CreateCase(ctx, who.ID, gdiclient.CaseRequest{CaseTemplateID: templates[1].ID, Reference: "Kiosco"})
	w.ok(err)
	request := gdiclient.DocumentRequest{DocumentTypeAcronym: gditest.ImportedType, Reference: "Plano", PDF: []byte("%PDF-1.4")}
	accepted, err := c.CreateDocument(ctx, who.ID, "k", request)
	w.ok(err)
	request.Reference = "Otro"
	_, err = c.CreateDocument(ctx, who.ID, "k", request)
	wantKind(err, gdiclient.KindKeyReused)
	for _, kind := range []gdiclient.Kind{gdiclient.KindCaseCreating, gdiclient.KindNotSigned} {
		_, err = c.Propose(ctx, who.ID, opened.CaseID, accepted.DocumentID)
		wantKind(err, kind)
		w.pass(3 * time.Second)
	}
	_, err = c.Propose(ctx, who.ID, opened.CaseID, accepted.DocumentID)
	w.ok(err)
	_, err = c.Propose(ctx, who.ID, opened.CaseID, accepted.DocumentID)
	wantKind(err, gdiclient.KindAlreadyProposed)

	signed, err := c.Document(ctx, who.ID, accepted.DocumentID)
	w.ok(err)
	equal(t, gdiclient.LinkLife(signed.PDFURL, 0), 180*time.Second)
	cases, err := c.Cases(ctx, who.ID)
	w.ok(err)
	k, err := c.Case(ctx, who.ID, cases[0].CaseID)
	w.ok(err)
	cover, err := c.CaseDocumentURL(ctx, who.ID, k.CaseID, k.Documents[0].DocumentID)
	w.ok(err)
	equal(t, cover.OfficialNumber, opened.OfficialNumber)
	sandbox, err := c.TestWebhook(ctx)
	w.ok(err)
	equal(t, sandbox.StatusCode, http.StatusNoContent)
}
