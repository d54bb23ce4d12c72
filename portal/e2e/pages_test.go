package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
)

func TestTheInboxPagesAndTellsLocalTime(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.clock.Store(time.Date(w.now().Year()+2, 1, 1, 2, 5, 0, 0, time.UTC).UnixMilli())
		c := w.citizen()
		w.notify(sampleNotice(c, "Obra", strings.Fields(strings.Repeat("Acta ", 45))...))
		v := w.signedIn(c.CountryID)
		var shown, want []string
		for next := []string{"/notificaciones"}; next != nil; {
			page := v.get(next[0]).says(200, "Tenés 45 notificaciones nuevas", "31 de diciembre", "23:05")
			equal(t, "Cache-Control", page.Header.Get("Cache-Control"), "no-store")
			contains(t, "policy", page.Header.Get("Content-Security-Policy"), "default-src 'none'", "form-action 'self'", "frame-ancestors 'none'")
			shown, next = append(shown, page.find(`href="/notificaciones/([^"?]+)`)...), page.find(`rel="next" href="([^"]+)"`)
		}
		for _, n := range w.inbox(c.ID) {
			want = append(want, n.ID)
		}
		equal(t, "notices", shown, want)
		v.get("/notificaciones?desde=x").says(422, "No pudimos abrir esta página")
	})
}

func TestSomeoneElsesAndMissingAreTheSamePage(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(gditest.Notice{Citizen: w.citizen()})
		signed := *w.file(n.Citizen.ID, plainFiling).reaches("signed").DocumentID
		owner, stranger := w.signedIn(n.Citizen.ID), w.signedIn(w.citizen().ID)
		theirs := strings.NewReplacer("N", w.inbox(n.Citizen.ID)[0].ID, "C", n.Case.ID, "D", n.Documents[0].ID, "S", signed)
		missing := strings.NewReplacer("N", inesID, "C", inesID, "D", inesID, "S", inesID)
		for _, route := range []string{
			"get /notificaciones/N", "get /notificaciones/N/pdf", "get /notificaciones/N/constancia", "post /notificaciones/N/acuse",
			"get /expedientes/C", "get /expedientes/C/documentos/D/pdf", "get /documentos/S/pdf",
		} {
			method, path, _ := strings.Cut(route, " ")
			method = strings.ToUpper(method)
			equal(t, route, string(stranger.send(method, theirs.Replace(path), "").want(404).Body), string(stranger.send(method, missing.Replace(path), "").want(404).Body))
			w.visitor().send(method, theirs.Replace(path), "").want(401)
			owner.follow(owner.send(method, theirs.Replace(path), "")).want(200)
		}
		for _, path := range []string{"/nada", "/notificaciones/%00%ff", "/expedientes/a%2F..%2Fb", "/pdf/x.y"} {
			stranger.get(path).says(404, "No encontramos")
		}
		equal(t, "Allow", stranger.send("DELETE", "/tramites", "").says(405, "Ir al inicio").Header.Get("Allow"), "GET, HEAD")
	})
}

func TestOnlyAClickOpensAndOnlyTheButtonAcknowledges(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n, api := w.notice(gditest.Notice{})
		v, page := w.signedIn(n.Citizen.ID), "/notificaciones/"+w.inbox(n.Citizen.ID)[0].ID
		link := decode[download.Link](w.api("POST", api+"/pdf-link", "").want(200)).URL
		for _, pdf := range []string{page + "/pdf", link} {
			v.send("HEAD", pdf, "").want(200)
			v.send("GET", pdf, "", "Sec-Purpose", "prefetch;prerender").want(503)
		}
		lacks(t, "the page", string(v.get(page).want(200).Body), "X-Amz")
		v.get(page + "/acuse").want(405)
		v.send("POST", page+"/acuse", "", "Sec-Fetch-Site", "same-site").says(403, "no hicimos ningún cambio")
		for _, receipt := range []response{v.get(page + "/constancia"), w.api("GET", api+"/receipt", "")} {
			equal(t, "the receipt", receipt.want(200).Header.Get("Content-Type")+string(receipt.Body[:4]), "application/pdf%PDF")
		}
		equal(t, "unread", w.unread(n.Citizen.ID), 1)

		w.wantPDF(w.request("GET", link, ""), 200, n.Documents[0].ID)
		v.get("/").says(200, "No tenés notificaciones nuevas", "Abierta")
		v.post(page+"/acuse", "").says(200, "Acusaste recibo")
		v.post(page+"/acuse", "").says(200, "Acusaste recibo")
		w.advance(181 * time.Second)
		equal(t, "events", []int{len(w.events(ledger.NoticeOpened)), len(w.events(ledger.NoticeAcknowledged))}, []int{1, 1})
		w.visitor().get(link).says(410, "Este enlace venció")
	})
}

func TestPagesSayWhatToDoWhenGDICannotAnswer(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.notify(gditest.Notice{})
		v, pdf := w.signedIn(n.Citizen.ID), "/notificaciones/"+w.inbox(n.Citizen.ID)[0].ID+"/pdf"
		w.inject(gditest.Fault{Status: 429, RetryAfter: 20, Text: "CANARY"})
		wait := v.get(pdf).says(503, "vuelve a probar sola", `href="`+pdf)
		equal(t, "headers", []string{wait.Header.Get("Retry-After"), wait.Header.Get("Refresh")}, []string{"20", "20"})
		for _, path := range []string{"/expedientes", "/expedientes/" + n.Case.ID} {
			lacks(t, path, string(v.get(path).says(503, "No podemos mostrar tus expedientes", "Probar de nuevo").Body), "CANARY", "GDI")
		}
		v.get("/notificaciones").says(200, "Tenés 1 notificación nueva")

		w.advance(time.Minute)
		must(t, w.sim.UnlinkDocument(n.Case.ID, n.Documents[0].ID))
		v.get("/expedientes/"+n.Case.ID).says(200, "Retirado del expediente")
		v.get(pdf).says(404, "ya no lo comparta con vos")
		n.Citizen.Estado = gditest.Bloqueado
		_, err := w.sim.AddCitizen(n.Citizen)
		must(t, err)
		v.get("/expedientes").says(403, "suspendió el acceso")
	})
}

func TestFilingsAreToldInOrdinaryWords(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		who := w.citizen().ID
		w.inject(gditest.Fault{Route: postDocuments, Status: 422, Text: "CANARY"})
		w.file(who, plainFiling).reaches("refused content_refused")
		w.sim.FailNextSignatures(4, "CANARY")
		w.file(who, plainFiling).reaches("needs_attention signature_failed")
		abandoned := w.file(who, plainFiling)
		abandoned.reaches("needs_attention signature_failed")
		abandoned.resolve(`{"action":"abandon","reason":"CANARY"}`).want(200)
		w.inject(gditest.Fault{Route: postDocuments, Status: 503, Count: gditest.Unlimited})
		w.file(who, plainFiling).reaches("pending gdi_unavailable")

		page := w.signedIn(who).get("/tramites").says(200, "no aceptó el contenido", "No lo presentes de nuevo", "consultá si ya quedó firmada", "hora de Argentina")
		badges := page.find(`class="badge[^>]*>([^<]+)`)
		slices.Reverse(badges)
		equal(t, "statuses", badges, []string{"Rechazado", "En revisión", "Cerrado", "Demorado"})
		lacks(t, "the page", string(page.Body), "CANARY", "GDI", "_", "Ver PDF")
	})
}
