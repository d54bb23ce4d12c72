package e2e

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/ledger"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/api"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/citizen"
)

type citizenReply struct {
	ID         string `json:"id"`
	CountryID  string `json:"country_id"`
	FullName   string `json:"full_name"`
	Email      string `json:"email"`
	Estado     string `json:"estado"`
	SyncStatus string `json:"sync_status"`
}

// register puts a citizen, and returns them once GDI has been told.
func (w *world) register(who, body string) citizenReply {
	w.t.Helper()
	w.api("PUT", "/citizens/"+who, body).want(200)
	w.settle()
	return get[citizenReply](w, "/citizens/"+who)
}

func TestRegisteringAgainLeavesTheEstadoAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for i, estado := range []gditest.Estado{gditest.Validado, gditest.Bloqueado} {
			c, err := w.sim.AddCitizen(gditest.Citizen{Estado: estado})
			must(t, err)
			got := w.register(c.CountryID, `{"full_name":" Otro  Nombre "}`)
			c.FullName = "Otro Nombre"
			equal(t, "at GDI", w.sim.State().Citizens[i], c)
			equal(t, "here", got, citizenReply{c.ID, c.CountryID, c.FullName, "", string(estado), "synced"})

			requests := len(w.sim.State().Requests)
			equal(t, "email", w.register(c.ID, `{"email":"otro@example.com","estado":null}`).Email, "otro@example.com")
			equal(t, "requests for an e-mail address", len(w.sim.State().Requests), requests)

			equal(t, "when told to", w.register(c.ID, `{"estado":"Pendiente"}`), citizenReply{c.ID, c.CountryID, c.FullName, "otro@example.com", "pendiente", "synced"})
			equal(t, "at GDI", w.sim.State().Citizens[i].Estado, gditest.Pendiente)
		}
	})
}

func TestBadRegistrationsSayWhy(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.api("GET", "/citizens/"+inesCUIL, "").want(404)
		equal(t, "fields", badFields(w.api("PUT", "/citizens/"+inesCUIL, `{"full_name":"","email":"a\r\nBcc: b@example.com","estado":"activo"}`)),
			[]string{"email", "estado", "full_name"})
		for _, mistyped := range []string{"27-33344455-7", "33344455"} {
			contains(t, "error", string(w.api("PUT", "/citizens/"+mistyped, `{"full_name":"Inés"}`).want(422).Body), "check digit")
			w.api("PUT", "/citizens/"+mistyped, `{"email":"ines@example.com"}`).want(422)
		}
		equal(t, "with no name", w.register(inesCUIL, `{"estado":"validado"}`).SyncStatus, "failed")
		equal(t, "citizens at GDI", len(w.sim.State().Citizens), 0)
		w.file(inesCUIL, plainFiling).reaches("refused not_found_at_gdi")
		equal(t, "afterwards", get[citizenReply](w, "/citizens/"+inesCUIL), citizenReply{CountryID: inesCUIL, SyncStatus: "failed"})

		// The wish that failed must not come back to lift a later block.
		_, err := w.sim.AddCitizen(gditest.Citizen{CountryID: inesCUIL, Estado: gditest.Bloqueado})
		must(t, err)
		w.advance(24 * time.Hour)
		equal(t, "estado", w.register(inesCUIL, `{"full_name":"Inés"}`).Estado, "bloqueado")
	})
}

func TestACitizenIsOnePersonHoweverTheyAreNamed(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c, err := w.sim.AddCitizen(gditest.Citizen{CountryID: inesCUIL})
		must(t, err)
		// Known by CUIL and by UUID, apart, before anything ties the two.
		w.inject(gditest.Fault{Route: "GET /citizens/{id}", Status: 503, Count: gditest.Unlimited})
		w.file("27-33344455-6", plainFiling).reaches("signed")
		w.file(c.ID, plainFiling).reaches("signed")
		equal(t, "filings by UUID", len(items[api.Filing](w, "/citizens/"+c.ID+"/filings")), 1)
		w.notify(gditest.Notice{Citizen: c})
		// To GDI this spelling is somebody else.
		twin := w.notify(gditest.Notice{Citizen: gditest.Citizen{CountryID: "27-33344455-6"}})

		spellings := []string{inesCUIL, "27.333.444.55-6", " 27 33344455 6", "27–33344455–6", "27-33344455/6", "27+33344455+6", c.ID, twin.Citizen.ID}
		for _, e := range w.events(ledger.FilingSigned) {
			spellings = append(spellings, e.Data.CitizenID)
		}
		for _, who := range spellings {
			who = url.PathEscape(who)
			equal(t, who, []int{len(items[api.Filing](w, "/citizens/"+who+"/filings")), len(w.inbox(who))}, []int{2, 2})
		}
		for _, n := range w.inbox(inesCUIL) {
			w.api("GET", "/citizens/"+inesCUIL+"/notifications/"+n.ID+"/pdf", "").want(302)
		}
	})
}

func TestAPlaceholderOrAReassignedCUILJoinsNobody(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for i, placeholder := range []string{"", "", "s/d", "S/D", "00000000000", "00-00000000-0", "11111111111", "11-11111111-1", inesCUIL, inesCUIL} {
			id := fmt.Sprintf("00000000-0000-4000-8000-%012d", i)
			w.callback(notified(id, placeholder, "", "a")).want(200)
			w.settle()
			equal(t, "notices of "+placeholder, len(w.inbox(id)), 1)
		}
	})
}

func TestACitizenFromAnotherCountryWorks(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		for _, countryID := range []string{"AB-123.456", "4.567.890-1"} {
			_, err := w.sim.AddCitizen(gditest.Citizen{CountryID: countryID})
			must(t, err)
		}
		f := w.file("AB-123.456", plainFiling)
		w.api("GET", "/citizens/ab-123.456/documents/"+*f.reaches("signed").DocumentID+"/pdf", "").want(302)
		equal(t, "renamed", w.register("4.567.890-1", `{"full_name":"Ana Ejemplo"}`).Estado, "validado")
		w.file("ZZ-9", plainFiling).reaches("refused not_found_at_gdi")
		equal(t, "citizens at GDI", len(w.sim.State().Citizens), 2)
	})
}

func TestRegistrationKeepsWithinGDIsLimitAndFilingsWaitForIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		var cuils []string
		for n := 20_400_000_000; len(cuils) < 12; n++ {
			if cuil, ok := citizen.CUIL(fmt.Sprint(n)); ok {
				body := []string{`{"full_name":"Vecino de Prueba"}`, `{"full_name":"Vecina de Prueba","estado":"validado"}`}[len(cuils)%2]
				w.api("PUT", "/citizens/"+cuil, body).want(200)
				cuils = append(cuils, cuil)
			}
		}
		f := w.file(cuils[11], plainFiling)
		f.reaches("pending awaiting_registration")
		w.advanceUntil(62*time.Second, 10*time.Minute, func() bool { return w.report().Backlogs.Citizens == 0 })
		f.reaches("signed")
		equal(t, "citizens at GDI", len(w.sim.State().Citizens), 12)
		equal(t, "429s", w.tooManyRequests(), 0)
	}, withRateLimit(60))
}

func TestACUILThatGDIHoldsWithDashesCanFile(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		_, err := w.sim.AddCitizen(gditest.Citizen{CountryID: "27-33344455-6"})
		must(t, err)
		signed := w.file("27-33344455-6", plainFiling).reaches("signed")
		w.api("GET", "/citizens/"+inesCUIL+"/documents/"+*signed.DocumentID+"/pdf", "").want(302)
		w.file("20-11111111-2", plainFiling).reaches("refused not_found_at_gdi")
	})
}

func TestFilingsMadeByCUILAreFoundByUUID(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		w.register(c.CountryID, `{"email":"ines@example.com"}`)
		w.file(c.CountryID, plainFiling).reaches("signed")
		equal(t, "filings", len(items[api.Filing](w, "/citizens/"+c.ID+"/filings")), 1)
	})
}

func TestANameCorrectedInFlightEndsRightAndLiftsNoBlock(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		c := w.citizen()
		w.register(c.CountryID, `{"full_name":"Ana Paz"}`)
		c.FullName, c.Estado = "Ana Paz", gditest.Bloqueado
		_, err := w.sim.AddCitizen(c)
		must(t, err)
		w.advance(2 * time.Minute) // empties the window of /citizens
		w.inject(gditest.Fault{Route: "POST /citizens", Drop: true})
		equal(t, "sync_status", w.register(c.ID, `{"full_name":"Ana Pax"}`).SyncStatus, "pending")
		equal(t, "sync_status", w.register(c.ID, `{"full_name":"Ana Paz"}`).SyncStatus, "synced")
		equal(t, "at GDI", w.sim.State().Citizens, []gditest.Citizen{c})
	})
}
