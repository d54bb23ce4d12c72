package e2e

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// withParts is what the wire says of a filing and its parts.
type withParts struct {
	ID, Status, Procedure string
	ParentID              string `json:"parent_id"`
	DocumentID            string `json:"document_id"`
	OfficialNumber        string `json:"official_number"`
	ReplacedBy            string `json:"replaced_by"`
	Case                  struct{ ID, Status string }
	Parts                 []withParts
}

const partsSlug = "obra-menor"

func (w *world) publishWithParts() {
	w.t.Helper()
	w.publishForm(partsSlug, fmt.Sprintf(`{
		"title": "Aviso de obra menor", "published": true, "reply": true, "document_type_acronym": %q, "case_template_id": %q,
		"steps": [{"title": "La obra", "fields": [{"name": "detalle", "type": "text", "label": "Detalle", "required": true}]}],
		"attachments": [{"name": "plano", "label": "Plano", "required": true, "document_type_acronym": %[3]q},
		                {"name": "contrato", "label": "Contrato", "required": true, "document_type_acronym": %[3]q}]}`,
		gditest.PlainType, gditest.CaseTemplateID, gditest.ImportedType))
}

// reviewWithParts fills in the form from its first step.
func (p formPage) reviewWithParts() formPage {
	p.t.Helper()
	return p.answer("detalle", "Un alero").uploadParts()
}

func (p formPage) uploadParts() formPage {
	p.t.Helper()
	return p.upload(chosenFile{"plano", "plano.jpg", smallPhoto(p.t, 1)}, chosenFile{"contrato", "contrato.jpg", smallPhoto(p.t, 2)})
}

// sendWithParts fills in and sends the form, whose subject is c.
func (p formPage) sendWithParts(c gditest.Citizen) filed {
	p.t.Helper()
	id := p.reviewWithParts().sendForm()
	return filed{p.v.w, id, "/citizens/" + c.ID + "/filings/" + id}
}

func (v visitor) startReply(notice string) formPage {
	return formPage{v.post("/notificaciones/"+notice+"/responder", "tramite="+partsSlug), v}
}

func (f filed) part(i int) filed {
	id := get[withParts](f.w, f.path).Parts[i].ID
	return filed{f.w, id, strings.TrimSuffix(f.path, f.id) + id}
}

func TestPartsAreSignedAfterTheirParentAndShareItsCase(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishWithParts()
		c := w.citizen()
		v := w.signedIn(c.ID)
		w.sim.StallNextSignatures(1)
		review := v.startForm(partsSlug).reviewWithParts()
		var tabs sync.WaitGroup
		for range 3 {
			tabs.Go(func() { review.pressSend() })
		}
		tabs.Wait()
		all := items[withParts](w, "/citizens/"+c.ID+"/filings")
		equal(t, "filings", len(all), 3)
		id := v.follow(review.pressSend()).says(200, "Recibimos el trámite", "Qué sigue", "En espera").find(`/tramites/([0-9a-f-]{36})/constancia`)[0]
		f := filed{w, id, "/citizens/" + c.ID + "/filings/" + id}

		// A draft's ID is free for a caller of the API to use as a key.
		w.api("POST", "/citizens/"+c.ID+"/filings", `{}`, "Idempotency-Key", path.Base(review.draft())).want(http.StatusUnprocessableEntity)

		w.settle()
		w.advance(30 * time.Hour)
		equal(t, "parent", f.state(), "needs_attention opening signature_overdue")
		equal(t, "part", f.part(0).state(), "pending opening parent_needs_attention")
		equal(t, "sent", len(w.sent(postDocuments)), 1)

		must(t, w.sim.Sign(*f.get().DocumentID))
		f.part(0).reaches("signed proposed")
		f.part(1).reaches("signed proposed")
		got, cases := get[withParts](w, f.path), w.sim.State().Cases
		equal(t, "numbers, cases and proposals", []int{len(w.signedAtGDI()), len(cases), len(cases[0].Proposed)}, []int{3, 1, 3})
		equal(t, "proposed first", cases[0].Proposed[0], got.DocumentID)
		part := get[withParts](w, f.part(1).path)
		equal(t, "a part", []string{part.ParentID, part.Procedure, part.Case.ID}, []string{f.id, partsSlug, cases[0].ID})

		v = w.signedIn(c.ID)
		equal(t, "rows", len(v.get("/tramites").says(200, "Iniciar un trámite", "Firmado").find(`<h3>(.*)</h3>`)), 1)
		v.get("/tramites/"+part.ID).says(200, got.OfficialNumber, part.OfficialNumber, "El adjunto «Plano» quedó firmado.", "Pasó a revisión")
		w.signedIn(w.citizen().ID).get("/tramites/" + f.id).want(http.StatusNotFound)
		w.operator().get("/admin/tramites/"+f.id).says(200, partsSlug, "Contrato", part.OfficialNumber)
	})
}

func TestPartsEndAndReviveWithTheirParent(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishWithParts()
		c := w.citizen()
		v := w.signedIn(c.ID)
		w.inject(gditest.Fault{Route: postDocuments, Status: 400, Count: 2})
		f := v.startForm(partsSlug).sendWithParts(c)
		f.part(0).reaches("refused opening parent_refused")
		lacks(t, "the page", string(v.get("/tramites/"+f.id+"?enviado").says(200, "no aceptó el contenido", "Corregir", "No se envió").Body), "Recibimos el", "Reemplazar")
		f.part(0).resolve(`{"action":"resubmit","reason":"solo"}`).want(http.StatusConflict)

		dropped := v.startForm(partsSlug).sendWithParts(c)
		dropped.reaches("refused opening content_refused")
		dropped.resolve(`{"action":"abandon","reason":"repetido"}`).want(http.StatusOK)
		equal(t, "part", dropped.part(1).state(), "abandoned abandoned parent_abandoned")

		f.resolve(`{"action":"resubmit","reason":"ya se puede"}`).want(http.StatusOK)
		f.part(0).reaches("signed proposed")
		f.part(1).reaches("signed proposed")
		equal(t, "numbers", len(w.signedAtGDI()), 3)
	})
}

func TestARefusedPartIsReplacedOnceAndMailSaysSo(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		w.publishWithParts()
		c := w.reachable("vecina@example.org")
		w.file(c.ID, plainFiling).reaches("signed")
		w.advance(alertGathering)
		w.taken(0)

		v := w.signedIn(c.ID)
		w.sim.StallNextSignatures(1)
		f := v.startForm(partsSlug).sendWithParts(c)
		v.get("/tramites/"+f.id).says(200, "Te avisamos por correo")
		f.reaches("signing opening")
		w.inject(gditest.Fault{Route: postDocuments, Status: 400})
		must(t, w.sim.Sign(*f.get().DocumentID))
		w.advanceUntil(5*time.Second, 5*time.Minute, func() bool { return len(w.smtp.Taken()) > 0 })
		letter := w.taken(1)
		contains(t, "the letter", letter.Subject+letter.Body, "quedó firmado, pero un adjunto fue rechazado", "/tramites/"+f.id)
		v.get("/tramites").says(200, "Falta un adjunto")

		replace := v.get("/tramites/"+f.id).says(200, "Reemplazar").find(`action="([^"]*/corregir)"`)
		equal(t, "buttons", len(replace), 1)
		refused := filed{w: w.world, id: strings.Split(replace[0], "/")[2]}
		formPage{v.post(replace[0], ""), v}.uploadParts().sendForm()
		refused.resolve(`{"action":"resubmit","reason":"otra vez"}`).want(http.StatusConflict)
		lacks(t, "a second press", string(v.post(replace[0], "").says(200, "Reemplazado").Body), "/corregir")
		w.advanceUntil(time.Minute, 2*alertQuiet, func() bool { return len(w.smtp.Taken()) > 1 })
		contains(t, "the letter", w.taken(2).Body, "y también sus adjuntos")
		cases := w.sim.State().Cases
		equal(t, "numbers, cases and proposals", []int{len(w.signedAtGDI()), len(cases), len(cases[0].Proposed)}, []int{4, 1, 3})
	})
}

func TestARepresentativeIsMailedOfWhatTheySentAndTheLinkOpensIt(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	w.publishWithParts()
	client, notice := w.notifiedCitizen("Inés Roldán")
	architect := w.reachable("arquitecta@example.org")
	w.mandate(client.CountryID, architect.CountryID, "file", "")
	v := w.signedIn(architect.ID)
	f := v.startReply(notice).sendWithParts(client)
	w.advanceUntil(5*time.Second, 5*time.Minute, func() bool { return len(w.smtp.Taken()) > 0 })
	contains(t, "the letter", w.taken(1).Body, "El trámite de "+client.FullName+" quedó firmado", "/tramites/"+f.id)
	w.signedIn(architect.ID).get("/tramites/"+f.id).says(200, "como representante", "En respuesta a")
}

func TestNobodyIsKeptFromStartingWhileGDIIsDown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.publishWithParts()
	c, err := w.sim.AddCitizen(gditest.Citizen{Estado: gditest.Pendiente})
	must(t, err)
	v := w.signedIn(c.ID)
	asked := len(w.sent("GET /citizens/{id}"))
	for range 3 {
		lacks(t, "the page", string(v.startForm(partsSlug).Body), "/borradores/")
	}
	equal(t, "questions to GDI", len(w.sent("GET /citizens/{id}"))-asked, 1)
	must(t, w.sim.SetOutage(gditest.Unavailable))
	w.advance(time.Minute)
	v.startForm(partsSlug).says(200, "Detalle")
}

func TestFollowingAFilingInABrowser(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	w.publishWithParts()
	c, notice := w.notifiedCitizen("Inés Roldán")
	v := w.signedIn(c.ID)
	w.sim.StallNextSignatures(1)
	f := v.startReply(notice).sendWithParts(c)
	f.reaches("signing waiting")
	v.startForm(partsSlug)
	b.open(w.signInLink(c.ID, ""))
	b.press("Ingresar")
	b.open(w.url + "/tramites/" + f.id + "?enviado")
	b.sees("filing-sent", "Recibimos la respuesta", "Qué sigue")
	w.inject(gditest.Fault{Route: postDocuments, Status: 400})
	must(t, w.sim.Sign(*f.get().DocumentID))
	f.reaches("signed proposed")
	b.open(w.url + "/tramites/" + f.id)
	b.sees("filing-part-refused", "Falta un adjunto", "Reemplazar")
	b.open(w.url + "/tramites")
	b.sees("filings-with-draft", "Borradores sin enviar", "Presentados")
	b.open(w.url + "/notificaciones/" + notice)
	b.sees("notice-answered", "Responder")
}
