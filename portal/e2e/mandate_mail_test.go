package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
)

func TestARepresentativeGetsOneMessageForAllTheirClients(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		accountant := w.reachable("estudio@example.org")
		var clients []gditest.Citizen
		var mandates []mandateReply
		notify := func(citizens ...gditest.Citizen) {
			for _, c := range citizens {
				_, err := w.sim.Notify(gditest.Notice{Citizen: c})
				must(t, err)
			}
			w.settle()
		}
		revoke := func(i int) { w.api("DELETE", "/citizens/"+clients[i].ID+"/mandates/"+mandates[i].ID, "").want(204) }
		for i := range 13 {
			c, err := w.sim.AddCitizen(gditest.Citizen{FullName: fmt.Sprintf("Cliente %02d", i)})
			must(t, err)
			clients, mandates = append(clients, c), append(mandates, w.mandate(c.CountryID, accountant.CountryID, "read", ""))
		}
		notify(clients...)
		notify(accountant, w.citizen())
		revoke(0)
		w.advance(alertGathering)
		m := w.taken(1)
		contains(t, "the message", m.Body, "Tenés una notificación nueva", "Hay 12 notificaciones nuevas para 12 personas",
			"- Cliente 01: 1", "- y 3 personas más", "/representados/novedades")
		lacks(t, "the message", m.Body, "Cliente 00")
		equal(t, "the client's own alert", w.alerted(clients[1]), "none")

		notify(clients[0], clients[1])
		revoke(1)
		w.advance(alertQuiet)
		w.taken(1)

		notify(clients[2])
		w.advance(alertGathering)
		m = w.taken(2)
		path := "/notificaciones/" + w.inbox(clients[2].ID)[0].ID
		contains(t, "the message", m.Subject+m.Body, "Hay una notificación nueva para Cliente 02 - ", w.url+path)
		w.signedIn(accountant.ID).get(path).says(200, "Estás actuando por <strong>Cliente 02")
	})
}

func TestTheOwnerOfAnAccountIsWarnedOfMandatesAndOfANewAddress(t *testing.T) {
	withMailOnBoth(t, func(t *testing.T, w mailWorld) {
		ana := w.reachable("ana@example.org")
		accountant, _ := w.notifiedCitizen("Bruno Contador")
		w.setEmail(ana, "ana@example.org")
		for range 2 {
			w.mandate(ana.CountryID, accountant.ID, "acknowledge", "")
		}
		w.setEmail(ana, "otra@example.org")
		w.settle()
		var all []string
		for _, m := range w.smtp.Taken() {
			all = append(all, m.To+" "+m.Subject+m.Body)
		}
		equal(t, "messages", len(all), 2)
		text := strings.Join(all, "\n")
		contains(t, "the messages", text, "ana@example.org Alguien puede actuar por vos", "acusar recibo", mandatesPage, "ana@example.org Cambió el correo")
		lacks(t, "the messages", text, "otra@", "Bruno", "presentar")
		var kept int
		must(t, w.db.Get(t.Context(), &kept, `SELECT count(*) FROM warnings`))
		equal(t, "old addresses kept", kept, 0)

		// A warning starts no quiet period.
		w.notify(gditest.Notice{Citizen: ana})
		w.advance(alertGathering)
		equal(t, "the alert", w.alerted(ana), "sent")
	})
}
