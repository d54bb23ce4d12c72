package e2e

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert/smtptest"
)

// linksTo returns the confirming links that were mailed to addresses that start so, oldest first.
func (w mailWorld) linksTo(address string) (links []string) {
	w.t.Helper()
	w.advance(alertGathering)
	for _, m := range w.smtp.Taken() {
		if strings.HasPrefix(strings.ToLower(m.To), address) {
			links = append(links, regexp.MustCompile(`http\S+/cuenta/correo/\w+`).FindAllString(m.Body, 1)...)
		}
	}
	return links
}

func (v visitor) askFor(address string) response {
	v.w.t.Helper()
	return v.post("/cuenta/correo", v.owner()+"&email="+url.QueryEscape(address))
}

func (w *world) emailOf(c gditest.Citizen) string {
	w.t.Helper()
	return get[struct{ Email string }](w, "/citizens/"+c.ID).Email
}

func TestANewAddressCountsOnceItsOwnerConfirmsIt(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		c := w.reachable("vieja@example.org")
		ana, other := w.signedIn(c.ID), w.signedIn(w.citizen().ID)
		for _, slip := range []string{"", "ana", "ana@gmail", "ana@example.org, otra@example.org"} {
			ana.askFor(slip).says(422, "Escribí una dirección completa", `value="`+slip+`"`)
		}
		ana.askFor("Vieja@example.org").says(422, "Ese ya es tu correo")
		for _, typed := range []string{" Ana <ana@EXAMPLE.org> ", "ana@example.org."} { // as if pressed twice
			ana.askFor(typed).says(200, "Falta confirmar", "<strong>ana@example.org</strong>")
		}
		links := w.linksTo("ana@")
		equal(t, "links", len(links), 1)

		link := links[0]
		for _, method := range []string{"HEAD", "GET", "POST"} {
			w.visitor().send(method, link, "").want(401)
		}
		other.get(link).says(410, "Este enlace ya no sirve")
		other.post(link, "").want(410)
		ana.get(link).says(200, "ana@example.org", "en lugar de vieja@example.org")
		equal(t, "before confirming", w.emailOf(c), "vieja@example.org")
		for range 2 {
			ana.post(link, "").says(200, "Listo. Tu correo es")
		}
		equal(t, "after confirming", w.emailOf(c), "ana@example.org")
		w.advance(alertGathering)
		equal(t, "the old address is told", slices.ContainsFunc(w.smtp.Taken(), func(m smtptest.Message) bool {
			return m.To == "vieja@example.org" && strings.HasPrefix(m.Subject, "Cambió el correo")
		}), true)

		ana.post("/cuenta/quitar-correo", ana.owner()).says(200, "Quitamos tu correo")
		ana.post(link, "").want(410)
		equal(t, "after removing", w.emailOf(c), "")
		lacks(t, "an old page, reloaded", string(ana.get("/cuenta?hecho=confirmado").Body), "Listo")
		lacks(t, "the log", w.logs.String(), link[strings.LastIndexByte(link, '/'):], "ana@example.org")
	})
}

func TestOnlyTheLastLinkForAnAddressWorksAndForADay(t *testing.T) {
	t.Parallel()
	w := newMailWorld(t, dbtest.SQLite(t))
	c := w.citizen()
	ana := w.signedIn(c.ID)
	ana.askFor("reemplazada@example.org").want(200)
	ana.askFor("cancelada@example.org").want(200)
	ana.post(w.linksTo("reemplazada@")[0], "").want(410)
	ana.post("/cuenta/cancelar-correo", ana.owner()).says(200, "Cancelamos el pedido")
	ana.post(w.linksTo("cancelada@")[0], "").want(410)
	ana.askFor("tardia@example.org").want(200)
	late := w.linksTo("tardia@")[0]
	w.advance(24 * time.Hour)
	w.signedIn(c.ID).post(late, "").want(410)
	equal(t, "the address", w.emailOf(c), "")
	lacks(t, "what is held", fmt.Sprint(w.lasting()), "@example.org")
}

func TestLinksCannotFloodAStranger(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		c := w.citizen()
		one, another := w.signedIn(c.ID), w.signedIn(w.citizen().ID)
		for _, address := range []string{"tercero@example.org", "Tercero+1@example.org", "terce.ro@example.org"} {
			one.askFor(address).want(200)
		}
		another.askFor("tercero+2@example.org").says(422, "Ya enviamos varios enlaces")
		equal(t, "links to the stranger", len(w.linksTo("terce")), 3)

		var statuses []int
		for i := range 3 {
			statuses = append(statuses, one.askFor(fmt.Sprintf("otro%d@example.org", i)).Status)
		}
		equal(t, "to others", statuses, []int{200, 200, 422})
		w.advance(24 * time.Hour)
		w.signedIn(c.ID).askFor("tercero@example.org").want(200)
	})
}

func TestWithMailOffAnAddressCanOnlyBeRemoved(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	c := w.citizen()
	w.api("PUT", "/citizens/"+c.ID, `{"email":"ana@example.org"}`).want(200)
	ana := w.signedIn(c.ID)
	lacks(t, "the page", string(ana.get("/cuenta").says(200, "no envía avisos", "ana@example.org").Body), "Enviar el enlace")
	ana.askFor("otra@example.org").says(422, "no está enviando correos")
	ana.post("/cuenta/quitar-correo", ana.owner()).says(200, "Quitamos tu correo")
	equal(t, "the address", w.emailOf(c), "")
}

func TestBrowserACitizenConfirmsAnAddressAndIsLaterErased(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newMailWorld(t, dbtest.SQLite(t))
	c, err := w.sim.AddCitizen(gditest.Citizen{FullName: "Inés Ejemplo"})
	must(t, err)
	w.notify(gditest.Notice{Citizen: c})
	w.file(c.ID, plainFiling).reaches("signed")
	w.sim.StallNextSignatures(1)
	w.file(c.ID, newCaseFiling).reaches("signing opening")

	b.open(w.signInLink(c.ID, `{"next":"/cuenta"}`))
	b.press("Ingresar")
	b.fill("Correo", "ines@ejemplo")
	b.press("Enviar el enlace")
	b.sees("account-refused", "Inés Ejemplo", "Escribí una dirección completa")
	b.open(w.url + "/cuenta")
	b.fill("Correo", "ines@example.org")
	b.press("Enviar el enlace")
	b.sees("account-pending", "Falta confirmar")
	b.open(w.linksTo("ines@")[0])
	b.sees("account-confirm", "ines@example.org")
	b.press("Confirmar este correo")
	b.unfold("Quitar mi correo")
	b.sees("account", "Listo. Tu correo es")

	b.staff(w.world, "Luis Legales", "legal")
	b.open(w.url + "/admin/personas/" + c.ID + "/suprimir")
	b.sees("erase", "Inés Ejemplo")
	b.fill("Motivo", "Pedido 12/2026")
	b.fill("Comprobé", " ")
	b.press("Suprimir los datos")
	b.sees("erased", "Falta una parte", "Dirección de correo (1)")
}

// owner is the field that ties a form of /cuenta to whoever it was shown for.
func (v visitor) owner() string {
	v.w.t.Helper()
	return "por=" + v.get("/cuenta").find(`name="por" value="(.*?)"`)[0]
}

func TestAnOldTabDoesNotChangeTheNextPersonsAddress(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	first, next := w.citizen(), w.citizen()
	for _, c := range []string{first.ID, next.ID} {
		w.api("PUT", "/citizens/"+c, `{"email":"vecino@example.org"}`).want(200)
	}
	w.signedIn(next.ID).post("/cuenta/quitar-correo", w.signedIn(first.ID).owner()).says(409, "era de otra persona")
	contains(t, "the citizen", string(w.api("GET", "/citizens/"+next.ID, "").Body), "vecino@example.org")
}
