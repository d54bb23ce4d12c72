package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/download"
)

func sampleNotice(c gditest.Citizen, reference string, names ...string) gditest.Notice {
	n := gditest.Notice{Citizen: c, Case: gditest.NoticeCase{Reference: reference}}
	for _, name := range names {
		n.Documents = append(n.Documents, gditest.NoticeDocument{Name: name})
	}
	return n
}

func TestBrowserCitizenSignsInByOIDCBehindAProxy(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	provider, oidc := withOIDC(t)
	w := newWorld(t, dbtest.SQLite(t), oidc, behindProxy(t, true))
	home := w.settings.URL
	ines, err := w.sim.AddCitizen(gditest.Citizen{FullName: "Inés Ejemplo"})
	must(t, err)
	w.notify(sampleNotice(ines, "Poda de un árbol en la vereda", "Informe de inspección del arbolado"))
	n := w.notify(sampleNotice(ines, "Habilitación de la panadería La Espiga", "Pedido de documentación", "Resolución de habilitación comercial"))
	w.file(ines.ID, newCaseFiling).reaches("signed proposed")
	w.sim.StallNextSignatures(1)
	w.file(ines.ID, plainFiling).reaches("signing")

	b.open(home + "/")
	b.sees("welcome", "Ingresá para leer")
	provider.QueueUser(account{idToken: `"cuit":` + ines.CountryID})
	b.press("Ingresar")
	b.press("Informe de inspección")
	b.sees("notice", "Poda de un árbol", "Disponible desde")
	equal(t, "Ver PDF", b.press("Ver PDF"), "application/pdf")
	b.open(home + "/notificaciones")
	b.press("Informe de inspección")
	b.press("Acusar recibo")
	b.sees("notice-acknowledged", "Acusaste recibo", "Primera apertura")
	equal(t, "the receipt", b.press("Descargar la constancia"), "application/pdf")
	b.open(home + "/")
	b.sees("inbox", "Inés Ejemplo", "Tenés 2 notificaciones nuevas", "Con acuse de recibo")

	b.press("Trámites")
	b.sees("filings", "Firmado", "En firma")
	b.press("Expedientes")
	b.sees("cases", "Poda en la vereda")
	b.press("Habilitación de la panadería")
	b.sees("case", n.Case.Number, "Pedido de documentación")

	w.inject(gditest.Fault{Route: getLink, Status: 429, RetryAfter: 1})
	equal(t, "while GDI is busy", b.press("Ver PDF"), "text/html")
	// With no key pressed, the page must load again until it gets the PDF.
	for b.load(chromedp.Func(func(context.Context, *chromedp.Target) error {
		w.clock.Add(2000)
		return nil
	})) != "application/pdf" {
		t.Log("the page tried again before the clock had moved")
	}

	b.open(home + "/tramites")
	b.press("Salir")
	b.sees("signed-out", "Cerraste tu sesión")
}

func TestBrowserCitizenSignsInByLinkAndHostileTextStaysText(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t), func(c *portal.Config, _ *gditest.Config) { c.Name = "Municipalidad de " + strings.Repeat("<b>Ñ", 40) })
	c, err := w.sim.AddCitizen(gditest.Citizen{FullName: markup[:100]})
	must(t, err)

	link := w.signInLink(c.ID, "")
	b.open(link)
	b.sees("link", "sirve una sola vez")
	b.press("Ingresar")
	b.sees("inbox-empty", "Todavía no tenés notificaciones")

	n := sampleNotice(c, markup, markup)
	n.Case.Number, n.Documents[0].OfficialNumber = markup[:250], markup[:250]
	w.notify(sampleNotice(c, "Obra", strings.Fields(strings.Repeat("Acta ", 20))...))
	n, path := w.notice(n)
	w.file(c.ID, fmt.Sprintf(`{"document_type_acronym":"PROV","reference":%q}`, markup[:100])).reaches("signed")
	const shown = "<script>alert(1)</script>"
	b.open(w.url + "/tramites")
	b.sees("hostile-filings", shown)
	b.press("Notificaciones")
	b.sees("hostile-inbox", shown, "Ver anteriores")
	b.press(shown)
	b.sees("hostile-notice", shown)
	b.press(shown)
	b.sees("hostile-case", shown)
	b.press("Expedientes")
	b.sees("hostile-cases", shown)

	w.inject(gditest.Fault{Route: getLink, Status: 429, RetryAfter: 59})
	b.open(decode[download.Link](w.api("POST", path+"/pdf-link", "").want(200)).URL)
	b.sees("pdf-wait", "vuelve a probar sola")
	w.advance(time.Minute)

	b.open(w.signInLink(c.ID, fmt.Sprintf(`{"next":"/notificaciones/%s/pdf"}`, w.inbox(c.ID)[0].ID)))
	equal(t, "next", b.press("Ingresar"), "application/pdf")
	equal(t, "downloads", w.sim.State().Downloads[n.Documents[0].ID], 1)
}

func TestBrowserOperatorWorksTheConsoleBehindAProxy(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	var taken atomic.Int64
	var up atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if up.Load() {
			taken.Add(1)
		} else {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, markup)
	}))
	t.Cleanup(receiver.Close)
	w := newWorld(t, dbtest.SQLite(t), behindProxy(t, false), func(c *portal.Config, _ *gditest.Config) {
		c.RelayAllow = []string{receiver.Listener.Addr().String()}
	})

	b.open(w.settings.URL + "/admin/destinos")
	b.fill("Token", "equivocado")
	b.press("Ingresar")
	b.sees("console-sign-in", "El token no es correcto")
	b.fill("Token", adminToken)
	b.press("Ingresar")
	b.unfold("Agregar un destino")
	b.fill("URL", receiver.URL)
	b.sees("console-endpoints", "No hay destinos")
	b.press("Agregar")
	b.sees("console-secret", "whsec_")

	w.inject(gditest.Fault{Route: postCases, Status: 504, HTML: true})
	uncertain := w.file(w.citizen().ID, newCaseFiling)
	uncertain.reaches("signed needs_attention case_uncertain")
	overdue, _ := w.overdue(plainFiling, "needs_attention signature_overdue")
	c := w.citizen()
	w.notify(sampleNotice(c, "Obra particular", markup, "Permiso de obra"))
	w.callback(`{"event":"documents.notified"}`).want(200)
	w.request("POST", w.url+gdiCallbackRoute, "{}", "X-GDI-Signature", "t=1,v1=x").want(401)
	w.settle()

	b.press("Ya lo guardé")
	b.press("Enviar una prueba")
	b.sees("console-endpoint-test", "no aceptó la prueba", "<script>")
	b.press("Destinos")
	b.press(receiver.URL)
	b.sees("console-endpoint", "Respondió con un error (502)")
	up.Store(true)
	b.press("Reanudar")
	w.settle()
	before := taken.Load()
	b.press("Reenviar")
	w.settle()
	equal(t, "sent again", taken.Load(), before+1)
	b.unfold("Eliminar el destino")
	b.press("Eliminar")
	equal(t, "endpoints", len(items[api.RelayEndpoint](w, "/admin/endpoints")), 0)

	b.press("Estado")
	b.sees("console-health", "2 trámites necesitan una decisión", "1 callback no se pudo interpretar", "Se rechazaron firmas")
	b.press("Probar la conexión")
	b.sees("console-sandbox", "La conexión funciona")

	b.press("Notificaciones")
	b.fill("Buscar", c.CountryID[:2]+"-"+c.CountryID[2:10]+"-"+c.CountryID[10:])
	b.press("Buscar")
	b.sees("console-notices", c.FullName, "Permiso de obra", "<script>")

	b.press("Callbacks")
	b.press("Reprocesar")
	b.sees("console-callbacks", "volvió a la cola")

	b.press("Trámites")
	b.sees("console-filings", "Pedido de poda", "Reclamo por alumbrado")
	b.press("Reclamo por alumbrado")
	b.unfold("Reenviar a la firma")
	b.fill("Motivo", "Lo pidió el soporte")
	b.press("Reenviar a la firma")
	b.sees("console-filing", "quedarían dos números oficiales")
	b.fill("Enviarlo igual", " ")
	b.press("Reenviar a la firma")
	contains(t, "the page", b.text(), "La decisión quedó registrada", "Lo pidió el soporte")
	overdue.reaches("signed")

	b.press("Trámites")
	b.press("Pedido de poda")
	b.unfold("Abrir un expediente nuevo")
	b.fill("Motivo", "No existe en GDI")
	b.sees("console-filing-case", "no se sabe si GDI abrió")
	b.press("Abrir un expediente nuevo")
	uncertain.reaches("signed proposed")

	b.press("Salir")
	b.open(w.settings.URL + "/admin")
	contains(t, "the page", b.text(), "Ingresar a la consola")
}
