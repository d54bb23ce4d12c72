package e2e

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/store"
)

const pruningFiling = `{"document_type_acronym":"PROV","reference":"Poda de un fresno"}`

func TestPackagesStandWithoutThePortal(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		authority, stamped := newAuthority(t)
		w := newWorld(t, db, stamped, withArchive)
		n, notice := w.notice(gditest.Notice{})
		f := w.file(n.Citizen.ID, pruningFiling)
		f.reaches("signed")
		ofNotice, ofFiling := packageOf(w.api("GET", notice+"/evidence", "")), packageOf(w.api("GET", f.path+"/evidence", ""))
		town := w.request("GET", w.url+"/verificar/certificado.pem", "").want(200).Body
		w.shutDown()

		for subject, p := range map[string]evidencePackage{"aviso.json": ofNotice, "presentacion.json": ofFiling} {
			contains(t, "what the commands print", p.followReadme(authority.RootPEM()),
				"Verified OK", "Verification: OK", "OK, está en sello-", "Signature is Valid", "Total document signed",
				fmt.Sprintf(`_sha256":"%x"`, sha256.Sum256([]byte(p.file(subject)))), fmt.Sprintf(`"pdf_sha256":"%x"`, sha256.Sum256([]byte(p.file("documento.pdf")))))
			contains(t, "the report", p.verify(town, authority.RootPEM()), subject, "documento.pdf")
		}
		equal(t, "the PDF", ofNotice.file("documento.pdf"), string(w.pdfAtGDI(n.Documents[0].ID)))
	})
}

func TestOnlyAPackageWithThePDFGivenToTheCitizenOpensANotice(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, notice := w.notice(gditest.Notice{})
		id, citizen := path.Base(notice), w.signedIn(n.Citizen.ID)
		page := "/notificaciones/" + id + "/pruebas"
		citizen.send("HEAD", page, "").want(http.StatusMethodNotAllowed)
		citizen.send("GET", page, "", "Sec-Purpose", "prefetch").want(http.StatusServiceUnavailable)
		w.signedIn(w.citizen().ID).get(page).want(http.StatusNotFound)
		w.staff("Diego Ventanilla", "desk").get("/admin" + page).want(http.StatusForbidden)
		w.api("GET", "/admin/notifications/"+id+"/evidence", "").want(http.StatusUnauthorized)
		for _, r := range []response{
			w.api("GET", notice+"/evidence?viewer=staff", ""), w.admin("GET", "/admin/notifications/"+id+"/evidence", ""),
			w.staff("Laura Letrada", "legal").get("/admin" + page),
		} {
			p := packageOf(r)
			equal(t, "staff's package", p.eventTypes(), []string{"notification.available", "document.archived"})
			equal(t, "its PDF", p.file("documento.pdf"), string(w.pdfAtGDI(n.Documents[0].ID)))
		}
		equal(t, "looks on record", w.auditedTimes("notification.evidence"), 3)

		for range 2 {
			p := packageOf(citizen.get(page))
			equal(t, "the citizen's package", p.eventTypes(), []string{"notification.available", "document.archived", "notification.opened"})
			contains(t, "its receipt", p.receipt(), "Por "+n.Citizen.FullName+", en nombre propio")
		}
	}, withArchive)
}

func TestAPackageSaysWhyItHasNoPDF(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	leftOut := func(notice, why string) {
		t.Helper()
		p := packageOf(w.api("GET", notice+"/evidence", ""))
		equal(t, "the PDF", p.file("documento.pdf"), "")
		contains(t, "LEAME.txt", p.file("LEAME.txt"), "NO ESTÁ EN ESTE PAQUETE. "+why)
		equal(t, "openings", len(w.events(ledger.NoticeOpened)), 0)
		p.verify(nil, nil)
	}
	n, notice := w.notice(gditest.Notice{})
	leftOut(notice, "Este portal no guarda copias")

	w.shutDown()
	must(t, w.sim.SetOutage(gditest.Unavailable))
	w.settings.Archive = true
	w.startUp()
	w.settle()
	leftOut(notice, "No se lo pudo obtener ahora")

	// The archiver's next try is not yet due, so the package makes the copy.
	must(t, w.sim.SetOutage(""))
	equal(t, "the PDF", packageOf(w.api("GET", notice+"/evidence?viewer=staff", "")).file("documento.pdf"), string(w.pdfAtGDI(n.Documents[0].ID)))

	must(t, w.sim.RevokeShare(n.Case.ID, n.Citizen.ID))
	w.advance(time.Hour)
	leftOut(notice, "El municipio no le entrega hoy")
	town := packageOf(w.admin("GET", "/admin/notifications/"+path.Base(notice)+"/evidence", ""))
	equal(t, "the town's PDF", town.file("documento.pdf"), string(w.pdfAtGDI(n.Documents[0].ID)))
}

func TestAPackageHoldsNothingOfAnotherCitizen(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	theirs, theirPath := w.notice(gditest.Notice{Citizen: gditest.Citizen{FullName: "Otro Vecino"}})
	packageOf(w.api("GET", theirPath+"/evidence", ""))
	mine := w.notify(gditest.Notice{Case: theirs.Case, Documents: []gditest.NoticeDocument{{Name: "Otro documento"}, theirs.Documents[0]}})
	for _, n := range w.inbox(mine.Citizen.ID) {
		p := packageOf(w.api("GET", "/citizens/"+mine.Citizen.ID+"/notifications/"+n.ID+"/evidence", ""))
		texts := []string{p.receipt()}
		for _, file := range p.files.File {
			texts = append(texts, p.file(file.Name))
		}
		lacks(t, "the package", strings.Join(texts, ""), "Otro Vecino", theirs.Citizen.ID, theirs.Citizen.CountryID, path.Base(theirPath), w.events(ledger.NoticeAvailable)[0].Data.CitizenID)
		equal(t, "its events", len(p.eventTypes()), 3)
		equal(t, "its PDF", p.file("documento.pdf"), string(w.pdfAtGDI(n.Document.ID)))
		contains(t, "its receipt", p.receipt(), "Documento "+n.Document.Name+" Número oficial")
	}
}

func TestOnePersonGetsOnlySoManyPackages(t *testing.T) {
	t.Parallel()
	authority, stamped := newAuthority(t)
	w := newWorld(t, dbtest.SQLite(t), stamped)
	_, notice := w.notice(gditest.Notice{})
	packageOf(w.api("GET", notice+"/evidence", ""))
	asked := authority.Requests()
	packageOf(w.api("GET", notice+"/evidence", ""))
	equal(t, "requests for stamps after a repeat", authority.Requests(), asked)

	_, err := w.db.Exec(t.Context(), `UPDATE sign_in_failures SET failures = 59 WHERE source LIKE 'packages %'`)
	must(t, err)
	packageOf(w.api("GET", notice+"/evidence", ""))
	equal(t, "Retry-After", w.api("GET", notice+"/evidence", "").want(http.StatusTooManyRequests).Header.Get("Retry-After"), "600")
	_, another := w.notice(gditest.Notice{})
	packageOf(w.api("GET", another+"/evidence", ""))
	w.advance(10 * time.Minute)
	packageOf(w.api("GET", notice+"/evidence", ""))
}

func TestAFilingHasItsReceiptWhileGDIIsDown(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	c, _ := w.notifiedCitizen("Marta Presentante")
	must(t, w.sim.SetOutage(gditest.Unavailable))
	received := "Recibida el " + w.now().Add(-3*time.Hour).Format("02/01/2006 a las 15:04:05")
	f := w.file(c.ID, pruningFiling)
	first := w.api("GET", f.path+"/receipt", "")
	hash := w.events(ledger.FilingReceived)[0].Data.ContentSHA256
	contains(t, "the receipt", receiptText(t, first), received, "Nombre Marta Presentante", "Poda de un fresno", "Número oficial No consta",
		"Contenido recibido "+hash, "al menos hasta el")
	p := packageOf(w.api("GET", f.path+"/evidence", ""))
	equal(t, "the content's hash", fmt.Sprintf("%x", sha256.Sum256([]byte(p.file("presentacion.json")))), hash)
	w.api("GET", "/citizens/"+w.citizen().ID+"/filings/"+f.id+"/receipt", "").want(http.StatusNotFound)

	must(t, w.sim.SetOutage(""))
	w.advance(time.Hour)
	number := *f.reaches("signed").OfficialNumber
	address := w.checkURL(first)
	w.api("PUT", "/citizens/"+c.ID, `{"full_name":"Otra Persona"}`).want(http.StatusOK)
	later := w.signedIn(c.ID).get("/tramites/" + f.id + "/constancia")
	contains(t, "the later receipt", receiptText(t, later), received, "Nombre Marta Presentante", "Situación Firmada", number)
	equal(t, "its address", w.checkURL(later), address)
	lacks(t, "the public page", string(w.request("GET", address, "").says(200, "presentación registrada", number, hash).Body), "Marta", "fresno")

	w.advance(w.settings.Retention + 48*time.Hour)
	p = packageOf(w.signedIn(c.ID).get("/tramites/" + f.id + "/pruebas"))
	equal(t, "the content after retention", p.file("presentacion.json"), "")
	contains(t, "the last receipt", p.receipt(), "ya no conserva el contenido", hash)
	p.verify(nil, nil)
}

func TestAReplysReceiptSaysWhetherItCameInTime(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.clock.Store(time.Date(2032, 8, 2, 15, 0, 0, 0, time.UTC).UnixMilli())
	w.admin("POST", "/admin/notice-rules", `{"rule":"business-days:1","source":"Ordenanza 1/26","from":"2020-01-01"}`).want(201)
	n, notice := w.notice(gditest.Notice{})
	w.admin("PUT", "/admin/notifications/"+path.Base(notice)+"/term", `{"days":1,"reason":"Art. 3"}`).want(200)
	reply := fmt.Sprintf(`{"document_type_acronym":"PROV","reference":"Descargo","in_reply_to":%q}`, path.Base(notice))

	w.advance(60*time.Hour - time.Second) // the last second of the last day, in the town
	inTime := w.file(n.Citizen.ID, reply)
	w.advance(time.Second)
	late := w.file(n.Citizen.ID, reply)
	p := packageOf(w.api("GET", inTime.path+"/evidence", ""))
	contains(t, "the first receipt", p.receipt(), "miércoles 4 de agosto de 2032", "Recibida en término")
	contains(t, "its events", p.file("eventos.jsonl"), "rule.recorded", "notification.available", "notification.term_set")
	lacks(t, "its events", p.file("eventos.jsonl"), late.id)
	p.verify(nil, nil)
	contains(t, "the second receipt", receiptText(t, w.api("GET", late.path+"/receipt", "")), "Recibida después del vencimiento")
}

func TestACodeOutlastsKeysAndTokens(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	n, notice := w.notice(gditest.Notice{})
	address := w.checkURL(w.api("GET", notice+"/receipt", ""))
	w.shutDown()
	_, err := w.db.Exec(t.Context(), `DELETE FROM seal_key`)
	must(t, err)
	w.settings.APIToken += "-new"
	w.startUp()
	equal(t, "the address", w.checkURL(w.request("GET", w.url+"/api/v1"+notice+"/receipt", "", "Authorization", "Bearer "+w.settings.APIToken)), address)
	equal(t, "certificates", strings.Count(string(w.request("GET", w.url+"/verificar/certificado.pem", "").Body), "BEGIN CERTIFICATE"), 2)

	anyone, code := w.visitor(), path.Base(address)
	for _, typed := range []string{address, " " + strings.ToLower(code[:4]+" "+code[4:])} {
		anyone.get("/verificar?codigo="+url.QueryEscape(typed)).says(200, n.Documents[0].OfficialNumber)
	}
	anyone.get("/verificar?codigo=abc").says(http.StatusUnprocessableEntity, "tiene 26 letras y números", `value="abc"`)
	anyone.get("/verificar/"+strings.Repeat("0", 26)).says(http.StatusNotFound, "no tiene ninguna constancia")
	anyone.get("/verificar/" + path.Base(notice)).want(http.StatusNotFound)
}

func TestCheckingAReceiptInABrowser(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t), withArchive)
	w.admin("POST", "/admin/notice-rules", `{"rule":"business-days:1","source":"Ordenanza 1/26","from":"2020-01-01"}`).want(201)
	n, notice := w.notice(gditest.Notice{})
	code := path.Base(w.checkURL(w.api("GET", notice+"/receipt", "")))
	b.open(w.url + "/verificar")
	b.sees("verify", "Verificar una constancia")
	b.open(w.url + "/verificar?codigo=abc")
	b.sees("verify-mistyped", "El código tiene 26")
	b.open(w.url + "/verificar")
	b.fill("Código de la constancia", code)
	b.press("Verificar")
	b.sees("verified", n.Documents[0].OfficialNumber, "Fecha legal")
}
