package e2e

import (
	"net/url"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

const (
	deskPerson  = "27333444556"
	deskCompany = "30712345671"
)

// citizenActs returns the audit log's rows about one citizen, oldest first.
func (w *world) citizenActs(citizenID string) (acts []string) {
	w.t.Helper()
	must(w.t, w.db.Select(w.t.Context(), &acts, `SELECT trim(action || ' ' || fields) FROM audit_log WHERE citizen_id = $1 ORDER BY id`, citizenID))
	return acts
}

// personPath is the path of a citizen's page in the console, with their ID.
func (w *world) personPath(who string) (path, id string) {
	w.t.Helper()
	id = get[struct {
		ID string `json:"citizen_id"`
	}](w, "/citizens/"+who).ID
	return "/admin/personas/" + id, id
}

func (w *world) atGDI(countryID string) (found gditest.Citizen) {
	for _, c := range w.sim.State().Citizens {
		if c.CountryID == countryID {
			found = c
		}
	}
	return found
}

func (w *world) blockAtGDI(countryID string) {
	w.t.Helper()
	w.request("PATCH", w.settings.GDIURL+"/api/v1/tad/citizens/"+countryID, `{"estado":"bloqueado"}`,
		"X-API-Key", gditest.DefaultAPIKey, "Content-Type", "application/json").want(200)
}

func TestTheDeskValidatesButNeverLiftsABlock(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		validate := func(who string) response { return w.admin("POST", "/admin/citizens/"+who+"/validate", "") }
		pending := func(who string) {
			_, err := w.sim.AddCitizen(gditest.Citizen{CountryID: who, FullName: "Ana Paz", Estado: gditest.Pendiente})
			must(t, err)
			w.register(who, `{"estado":"pendiente"}`)
		}
		outage := func(o gditest.Outage) { must(t, w.sim.SetOutage(o)) }

		pending(deskPerson)
		validate(deskPerson).want(200)
		validate(deskPerson).want(200)
		w.settle()
		equal(t, "at GDI", w.atGDI(deskPerson).Estado, gditest.Validado)
		_, id := w.personPath(deskPerson)
		equal(t, "the audit log", w.citizenActs(id), []string{"citizen.update estado", "citizen.validate estado"})

		// GDI has blocked them, and the portal does not know. A new name may be waiting too.
		for who, update := range map[string]string{"20000000060": `{}`, "20000000019": `{"full_name":"Ana Luz"}`} {
			pending(who)
			w.blockAtGDI(who)
			outage(gditest.Unavailable)
			validate(who).want(200)
			w.api("PUT", "/citizens/"+who, update).want(200)
			w.settle()
			outage(gditest.Up)
			w.advance(5 * time.Minute)
			equal(t, "at GDI", w.atGDI(who).Estado, gditest.Bloqueado)
			contains(t, "the citizen", string(w.api("GET", "/citizens/"+who, "").Body), `"estado":"bloqueado"`, `"sync_status":"failed"`, "not validated")
			contains(t, "a second try", string(validate(who).want(409).Body), "citizen-blocked")
		}

		// The block is the portal's, and comes before GDI has been told of anything.
		pending(deskCompany)
		outage(gditest.Unavailable)
		validate(deskCompany).want(200)
		w.api("PUT", "/citizens/"+deskCompany, `{"estado":"bloqueado"}`).want(200)
		validate(deskCompany).want(409)
		w.settle()
		outage(gditest.Up)
		w.advance(5 * time.Minute)
		equal(t, "at GDI", w.atGDI(deskCompany).Estado, gditest.Bloqueado)
	})
}

func TestTheDeskRegistersWithoutOverwritingWhatGDIHas(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		register := func(body string) response { return w.admin("POST", "/admin/citizens", body) }
		contains(t, "the refusal", string(register(`{"country_id":"30712345672","full_name":" ","email":"x"}`).want(422).Body), "body.country_id", "body.full_name", "body.email")

		register(`{"country_id":"30-71234567-1","full_name":"Pérez S.A.","email":"perez@example.org"}`).want(201)
		register(`{"country_id":"30712345671","full_name":"Otra"}`).want(409)
		w.admin("POST", "/admin/citizens/"+deskCompany+"/validate", "").want(200)
		w.advance(2 * time.Minute)
		got := w.atGDI(deskCompany)
		equal(t, "at GDI", got.FullName+" "+string(got.Estado), "Pérez S.A. validado")

		w.admin("PUT", "/admin/citizens/"+deskCompany+"/email", `{"email":"nuevo@example.org"}`).want(200)
		w.admin("PUT", "/admin/citizens/"+deskCompany+"/email", `{"email":"nuevo@example.org"}`).want(200)
		contains(t, "the overview", string(w.admin("GET", "/admin/citizens/"+deskCompany, "").want(200).Body), "nuevo@example.org", `"mandates":[]`)
		_, id := w.personPath(deskCompany)
		equal(t, "the audit log", w.citizenActs(id), []string{"citizen.register full_name,email", "citizen.validate estado", "citizen.set_email email", "citizen.view"})

		before, err := w.sim.AddCitizen(gditest.Citizen{CountryID: deskPerson, FullName: "Ana Paz", Estado: gditest.Bloqueado})
		must(t, err)
		contains(t, "someone GDI knows", string(register(`{"country_id":"27333444556","full_name":"Ana Pax"}`).want(201).Body), "Ana Paz", "bloqueado")
		w.advance(2 * time.Minute)
		equal(t, "at GDI", w.atGDI(deskPerson), before)
	})
}

func TestAPersonsPageIsOneLookAndOnlyTheDeskChangesIt(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		n := w.known(deskCompany, "Pérez <b>S.A.")
		w.known(deskPerson, "Ana Paz")
		w.settle()
		path, id := w.personPath(deskCompany)
		clerk, legal := w.staff("Marta", "desk"), w.staff("Lucio", "legal")

		shown := clerk.get(path).says(200, "Pérez <b>S.A.", n.Case.Number, "Corregir el correo", "Registrar un mandato")
		lacks(t, "the markup", string(shown.Body), "<b>")
		equal(t, "the audit log", w.citizenActs(id), []string{"citizen.view"})

		clerk.post(path+"/correo", "email=sin-arroba").says(422, `value="sin-arroba"`, "nombre@ejemplo.com")
		clerk.post(path+"/correo", "email=perez@example.org").says(200, "El correo quedó guardado", "perez@example.org")
		paper := url.Values{"representative": {"27-33344455-6"}, "scopes": {"acknowledge"}, "basis": {" "}, "expires_at": {"31/2/2099"}}
		clerk.post(path+"/mandatos", paper.Encode()).says(422, `id="basis-error"`, `id="expires_at-error"`, `value="27-33344455-6"`, `value="acknowledge" checked`)
		paper.Set("basis", "Poder, escritura 12")
		paper.Set("expires_at", "28/2/2099")
		revoke := clerk.post(path+"/mandatos", paper.Encode()).says(200, "Ana Paz", "Poder, escritura 12", "28 de febrero de 2099, 23:59").find(`action="([^"]+/revocar)"`)[0]
		clerk.get("/admin/personas/"+deskPerson).says(200, "A quiénes representa", "30-71234567-1")

		lacks(t, "the legal office's page", string(legal.get(path).says(200, "Poder, escritura 12", "Suprimir").Body), `action="`+path)
		for _, form := range []string{path + "/correo", path + "/validar", path + "/mandatos", revoke, "/admin/personas/nueva"} {
			legal.post(form, paper.Encode()).want(403)
		}
		for _, other := range []visitor{w.staff("Olga", "operator"), w.operator()} {
			other.get(path).want(403)
			other.get("/admin/personas?q=paz").want(403)
		}
		lacks(t, "after revoking", string(clerk.post(revoke, "").says(200, "quedó revocado").Body), "Ana Paz")
	})
}

func TestBrowserAnInvitedClerkFindsAPersonAndHandsOverANotice(t *testing.T) {
	t.Parallel()
	b, w := newChromium(t), newWorld(t, dbtest.SQLite(t))
	ana, err := w.sim.AddCitizen(gditest.Citizen{CountryID: deskPerson, FullName: "Ana María Núñez", Estado: gditest.Pendiente})
	must(t, err)
	n := w.notify(sampleNotice(ana, "Poda de un árbol", "Resolución de poda", "Cédula de notificación"))

	b.staff(w, "Marta Mostrador", "desk")
	b.fill("Buscar", n.Case.Number[3:])
	b.press("Buscar")
	b.sees("desk-search", "Ana María Núñez", "Resolución de poda")
	b.open(w.url + "/admin/personas")
	b.fill("Buscar", "nunez ana")
	b.press("Buscar")
	b.press("Ana María Núñez")
	b.unfold("Validar su identidad")
	b.press("Confirmar la validación")
	w.settle()
	b.press("Resolución de poda")
	b.fill("Nota", "Mostró su DNI")
	b.press("Registrar la entrega")
	b.press("Ana María Núñez")
	b.sees("desk-person", "Validada", "Entregada en mano", "Sin abrir")
	equal(t, "hand-overs", len(w.events("notification.handed_over")), 1)

	b.open(w.url + "/admin/personas/nueva")
	b.fill("CUIL o CUIT", "30-71234567-1")
	b.press("Registrar")
	b.sees("desk-register", "Escribí el nombre")
	b.fill("Nombre y apellido", "Ferretería del Sol S.A.")
	b.press("Registrar")
	b.unfold("Registrar un mandato")
	b.fill("CUIL de quien", deskPerson)
	b.press("Guardar el mandato")
	b.sees("desk-mandate-refused", "Marcá al menos una", "Escribí qué papel viste")
	b.tabTo("Acusar recibo")
	b.keys(" ")
	b.fill("Papel", "Poder general, escritura 123")
	b.press("Guardar el mandato")
	b.sees("desk-mandate", "El mandato quedó registrado", "Ana María Núñez")
}
