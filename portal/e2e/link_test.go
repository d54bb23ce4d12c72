package e2e

import (
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

// linkForm opens a link, and returns what its button would send.
func (v visitor) linkForm(link string) string {
	v.w.t.Helper()
	return url.Values{"pagina": v.get(link).want(200).find(`name="pagina" value="(.*?)"`)}.Encode()
}

func TestALinksButtonPressedTwiceSignsInThatBrowserAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		link := w.signInLink(inesCUIL, `{"next":"/tramites"}`)
		v, other := w.visitor(), w.visitor()
		form, othersForm := v.linkForm(link), other.linkForm(link)

		// The browser drops the answers to all presses but the last.
		var presses sync.WaitGroup
		for range 4 {
			presses.Go(func() { equal(t, "status", w.visitor().send("POST", link, form).Status, 200) })
		}
		presses.Wait()
		w.advance(20 * time.Second)
		v.post(link, form).says(200, "Todavía no tenés trámites")
		v.post(link, form).says(200, "Todavía no tenés trámites")
		v.get(link).says(200, "Todavía no tenés trámites")

		other.post(link, othersForm).want(410)
		other.post(link, "").want(410)
		w.signedIn("20111111112").get(link).want(410)
		v.post("/salir", "").want(200)
		v.post(link, form).want(410)

		// Nor does the form work later, from the history of a browser that was just closed.
		link = w.signInLink(inesCUIL, "")
		form = v.linkForm(link)
		v.post(link, form).want(200)
		w.advance(2 * time.Minute)
		w.visitor().post(link, form).want(410)
	})
}

func TestALinkSaysWhoseItIsAndRemembersWhereItLed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	for countryID, label := range map[string]string{inesCUIL: "CUIL 27-33344455-6", "30712345671": "CUIT 30-71234567-1"} {
		c, err := w.sim.AddCitizen(gditest.Citizen{CountryID: countryID, FullName: "La Espiga"})
		must(t, err)
		link := w.signInLink(c.ID, `{"next":"/tramites"}`)
		w.settle()
		w.visitor().get(link).says(200, "La Espiga", label)

		w.advance(24 * time.Hour)
		expired := w.visitor().get(link).says(410, "/ingresar?next=%2Ftramites")
		lacks(t, "an expired link", string(expired.Body), "La Espiga", label)
	}
}
