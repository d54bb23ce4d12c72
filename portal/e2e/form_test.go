package e2e

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestAFormKeepsMistakesAndFilesWhatApplies(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		long := strings.Repeat("ñ", 19_000) + markup // past the limit of a usual form
		page := w.signedIn(c.ID).startForm("comercio").shows(200, "El local", "Paso 1")
		page = page.answer("notas", long).shows(422, "Completá «Domicilio».", "Elegí una opción en «Rubro».", "<script>alert(1)")
		page = page.answer("domicilio", " Mitre 120 ", "rubro", "taller", "notas", long).shows(200, "El taller")
		page = page.answer("potencia", "1.234", "desde", "31/2/2026").shows(422, `value="1.234"`, "1,234", "una fecha que exista")
		page.answer("potencia", "5000,5").shows(422, "o menos")

		// Another browser finds it as it was left.
		v := w.signedIn(c.CountryID)
		page = v.startForm("comercio").shows(422, "El taller", `value="5000,5"`, "o menos")
		page = page.answer("potencia", "1.234,50", "desde", "3/4/2026").shows(200, "Archivos")
		page = page.upload(chosenFile{"motores", "motores.csv", "torno;3\n"}).shows(422, "Subí un archivo para «Plano del local».", "motores.csv")
		page = page.upload(chosenFile{"plano", "a.jpg", smallPhoto(t, 1)}, chosenFile{"plano", "b.jpg", smallPhoto(t, 2)})
		page.shows(200, "Revisá antes de enviar", "03/04/2026", "234,5", "motores.csv", "a.pdf", "b.pdf")
		lacks(t, "the review", string(page.Body), "<script>", "<img")

		page = v.formAt(page.find(`href="([^"]*)">Cambiar`)[0]).shows(200, `value="Mitre 120"`)
		page = page.answer("domicilio", "Mitre 120", "rubro", "kiosco", "notas", markup).shows(200, "Revisá antes de enviar")
		lacks(t, "the review", string(page.Body), "Potencia", "motores")
		page.sendForm()

		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
		main, part := w.contentAtGDI(w.sim.State().Documents[0]), w.contentAtGDI(w.sim.State().Documents[1])
		contains(t, "the document", main.HTML, "Mitre 120", "kiosco", "&lt;script&gt;alert(1)", "&amp;amp;<br>X-Evil")
		lacks(t, "the document", main.HTML, "<script", "<img", "Potencia", "motores")
		equal(t, "embedded files", len(main.Files), 0)
		equal(t, "the part's photos", bytes.Count(part.PDF, []byte("DCTDecode")), 2)
		equal(t, "who started a draft", len(w.auditedAs("draft.edit")), 1)
	})
}

func TestAFormOfGDIsIsSentAsItsData(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("pago", `{"title":"Informar un pago","published":true,"document_type_acronym":"PAGO","attachments":[{"name":"ticket","label":"Ticket"}]}`)
		page := w.signedIn(w.citizen().ID).startForm("pago")
		page = page.answer("titular", "Ana", "monto", "12,5", "fecha_pago", "03042026", "medio", "Débito", "jubilado", "false", "correo", " ", "otro", "x")
		page.upload(chosenFile{"ticket", "image.pdf", smallPhoto(t, 1)}, chosenFile{"ticket", "image.jpg", smallPhoto(t, 2)}).sendForm()
		equal(t, "what GDI holds", w.heldByGDI(), []string{"signed PAGO: Informar un pago"})
		content, data := w.contentAtGDI(w.sim.State().Documents[0]), map[string]string{}
		for name, value := range content.Form {
			data[name] = string(value)
		}
		equal(t, "the data", data, map[string]string{"titular": `"Ana"`, "monto": "12.5", "fecha_pago": `"2026-04-03"`, "medio": `"Débito"`, "jubilado": "false"})
		equal(t, "the files", []string{content.Files[0].Name, content.Files[1].Name}, []string{"image.jpg", "image (2).jpg"})
	})
}

func TestSendFilesOnceAndOnlyWhatWasReviewed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		first := w.signedIn(w.citizen().ID).startForm("comercio")
		stale := first.reviewOfKiosk()
		first.answer("domicilio", "Belgrano 5", "rubro", "kiosco")
		review := formPage{stale.pressSend(), stale.v}.shows(409, "cambió desde que lo revisaste", "Belgrano 5")
		equal(t, "what GDI holds", w.heldByGDI(), nil)

		ends := make([]string, 6)
		var presses sync.WaitGroup
		for i := range ends {
			presses.Go(func() { ends[i] = review.pressSend().Header.Get("Location") })
		}
		presses.Wait()
		id := stale.sendForm()
		equal(t, "where the presses end", slices.Compact(ends), []string{w.url + "/tramites/" + id + "?enviado"})
		first.answer("domicilio", "Otra", "rubro", "kiosco").shows(409, "ya se envió")

		// As after a crash between the filing's commit and the draft's.
		_, err := w.db.Exec(t.Context(), `UPDATE drafts SET filing_id = ''`)
		must(t, err)
		equal(t, "the filing", review.sendForm(), id)
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
	})
}

func TestEditingOrWithdrawingAProcedureHarmsNoDraft(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		v := w.signedIn(w.citizen().ID)
		page := v.startForm("comercio")
		w.publishForm("comercio", `{"title":"Otra cosa","published":true,"document_type_acronym":"PAGO"}`)
		equal(t, "the draft that is continued", v.startForm("comercio").shows(200, "El local").draft(), page.draft())
		w.admin("DELETE", "/admin/procedures/comercio", "").want(204)
		page.reviewOfKiosk().sendForm()
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
		v.startForm("comercio").want(404)
	})
}

func TestAStepIsKeptWhenItsSessionRanOutButNotAfterSalir(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		w.visitor().startForm("comercio").shows(401, "Ingres")
		page := w.signedIn(c.ID).startForm("comercio")
		w.advance(3 * time.Hour)
		ended := page.answer("domicilio", "Mitre 120", "rubro", "kiosco").shows(401, "Guardamos lo que completaste")
		lacks(t, "the page", string(ended.Body), "Mitre", c.FullName)
		page.v.get(page.action()).want(401)

		page = w.signedIn(c.ID).formAt(page.action()).shows(200, `value="Mitre 120"`)
		site, err := url.Parse(w.url)
		must(t, err)
		cookie := page.v.jar.Cookies(site)[0].String()
		page.v.post("/salir", "")
		w.visitor().send("POST", page.action(), "domicilio=Otra", "Cookie", cookie).says(401, "No pudimos guardar")
		w.signedIn(c.ID).get(page.action()).says(200, `value="Mitre 120"`)
	})
}

func TestWhoMayNotFileLearnsItBeforeTyping(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		for estado, text := range map[gditest.Estado]string{gditest.Pendiente: "validar tu identidad", gditest.Bloqueado: "está bloqueada"} {
			c, err := w.sim.AddCitizen(gditest.Citizen{Estado: estado})
			must(t, err)
			v := w.visitor()
			v.post(w.signInLink(c.ID, ""), "")
			v.startForm("comercio").shows(403, text, "mesa de entradas")
		}
		equal(t, "drafts started", w.auditedAs("draft.edit"), nil)
	})
}

func TestADraftIsItsAuthorsAndItsSubjectsTogether(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		subject, representative := w.citizen(), w.citizen()
		own, theirs := w.signedIn(subject.ID), w.signedIn(representative.ID)
		granted := w.mandate(subject.ID, representative.ID, "file", "")
		n := w.notify(gditest.Notice{Citizen: subject})
		w.publishForm("descargo", `{"title":"Descargo","published":true,"reply":true,"document_type_acronym":"PROV"}`)
		reply := "/notificaciones/" + own.get("/notificaciones").find(`href="/notificaciones/([^"/?]+)"`)[0] + "/responder"
		choices := theirs.get(reply).says(200, "Descargo", "Estás actuando por")
		lacks(t, "the choices", string(choices.Body), "Habilitar")
		theirs.post(reply, "tramite=comercio").want(404)
		own.startForm("descargo").want(404)
		theirs.startForm("comercio").shows(409, "era de otra persona")

		review := formPage{theirs.post(reply, "tramite=descargo"), theirs}.shows(200, "en respuesta a", subject.FullName)
		for _, other := range []visitor{own, w.signedIn(w.citizen().ID)} {
			other.get(review.draft()).says(404, "No encontramos este borrador")
			formPage{review.response, other}.pressSend().want(404)
		}
		w.staff("Mesa", "desk").get(strings.Replace(review.draft(), "/tramites", "/admin/personas", 1)).want(404)
		review.sendForm()
		equal(t, "what GDI holds", w.heldByGDI(), []string{"signed PROV: Descargo", "case with 1"})
		equal(t, "who signed, and the case", []string{w.sim.State().Documents[0].CitizenID, w.sim.State().Cases[0].ID}, []string{subject.ID, n.Case.ID})

		second := formPage{theirs.post(reply, "tramite=descargo"), theirs}
		w.api("DELETE", "/citizens/"+subject.ID+"/mandates/"+granted.ID, "").want(204)
		second.pressSend().want(404)
	})
}

func TestTheDeskFilesForSomeoneInPerson(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.publishForm("comercio", shopProcedure)
		c := w.citizen()
		w.signedIn(c.ID)
		clerk, person := w.staff("Mesa", "desk"), "/admin/personas/"+c.ID
		start := clerk.get(person).find(`href="([^"]*)">Presentar un trámite`)[0]
		w.staff("Legales", "legal").post(start, "tramite=comercio").want(403)
		clerk.get(start).says(200, "Habilitar un comercio")
		page := formPage{clerk.post(start, "tramite=comercio"), clerk}.shows(200, "presentando por", c.FullName)
		clerk.get(person).says(200, "Borradores sin enviar")
		clerk.follow(page.reviewOfKiosk().pressSend()).says(200, "El portal recibió el trámite")
		equal(t, "what GDI holds", w.heldByGDI(), shopAtGDI)
		equal(t, "who signed", w.sim.State().Documents[0].CitizenID, c.ID)
	})
}
