package e2e

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
)

const mandatesPage = "/cuenta/representantes"

// grantForm returns the start of the form that v is shown to grant a mandate.
func (v visitor) grantForm() string {
	return "por=" + v.get(mandatesPage).find(`name="por" value="([^"]+)"`)[0]
}

func TestACitizenGrantsAMandateAndLearnsNoStrangersName(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		client, id := w.notifiedCitizen("Ana Ejemplo")
		accountant, _ := w.notifiedCitizen("Bruno Contador")
		v := w.signedIn(client.ID)
		form := v.grantForm()
		v.post(mandatesPage, form+"&representative=27333444550&scopes=file&expires_at=ayer").
			says(422, "tiene alguno equivocado", "el mes y el año", `value="27333444550"`, `value="file" checked`, `value="ayer"`)
		v.post(mandatesPage, form+"&representative="+client.CountryID+"&expires_at=1/1/2020").says(422, "tu propio CUIL", "ya pasó")
		v.post(mandatesPage, form+"&representative="+accountant.ID).says(422, "Revisá el CUIL")

		form += "&scopes=acknowledge&expires_at=31/12/2090&representative=" + url.QueryEscape(" "+accountant.CountryID)
		review := v.post(mandatesPage, form).says(200, "Acusar recibo en tu nombre", "31 de diciembre de 2090, 23:59")
		v.post(mandatesPage, form+"&paso=corregir").says(200, `value="31/12/2090"`, "Nadie puede actuar por vos")
		w.signedIn(accountant.ID).post(mandatesPage, form+"&paso=confirmar").says(409, "era de otra persona")
		v.post(mandatesPage, form+"&paso=confirmar")
		granted := v.post(mandatesPage, form+"&paso=confirmar").says(200, "Autorizaste a la persona con CUI", "Todavía no la usó")
		lacks(t, "the pages", string(review.Body)+string(granted.Body), "Bruno")
		equal(t, "grants", w.auditedAs("mandate.grant"), []string{"citizen PORTAL_API_TOKEN"})

		w.signedIn(accountant.ID).get("/notificaciones/" + id).want(200)
		revoke := v.get(mandatesPage).says(200, "Bruno Contador").find(`action="([^"]+/revocar)"`)[0]
		w.signedIn(accountant.ID).post(revoke, "").want(404)
		for range 2 {
			v.post(revoke, "").says(200, "ya no rige", "Nadie puede actuar por vos")
		}
	})
}

func TestACitizenCannotGrantWithoutEnd(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	v := w.signedIn(w.citizen().ID)
	form := v.grantForm() + "&paso=confirmar&representative=" + inesCUIL
	for day := range 20 {
		v.send("POST", mandatesPage, fmt.Sprintf("%s&expires_at=%d/1/2090", form, day+1)).want(303)
	}
	v.post(mandatesPage, form).says(429, "muchas autorizaciones")
}

func TestARepresentativeSwitchesBetweenClients(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		ana, anas := w.notifiedCitizen("Ana Ejemplo")
		bakery, bakerys := w.notifiedCitizen("Panadería Ejemplo")
		_, strangers := w.notifiedCitizen("Zoe Ajena")
		accountant, own := w.notifiedCitizen("Bruno Contador")
		forAna := w.mandate(ana.ID, accountant.ID, "acknowledge", "")
		forBakery := w.mandate(bakery.ID, accountant.ID, "read", w.expiringIn(time.Hour))
		v := w.signedIn(accountant.ID)
		choose := func(m mandateReply) response { return v.post("/representados/elegir", "por="+m.Subject.CitizenID) }

		news := v.get("/representados/novedades").says(200, "Intimación a Ana", "Intimación a Panadería")
		lacks(t, "the news", string(news.Body), "Zoe", own)
		equal(t, "looks", len(w.auditedAs("notification.list")), 2)

		choose(forBakery).says(200, "Estás actuando por <strong>Panadería", "Intimación a Panadería")
		v.get("/tramites").says(200, "Estás actuando por <strong>Panadería")
		v.get(mandatesPage).says(200, "Esta página es tuya", "Nadie puede actuar por vos", "A quiénes representás")
		v.get("/notificaciones/" + strangers).want(404)
		v.post("/notificaciones/"+bakerys+"/acuse", "").want(403)

		// Buttons in tabs that were opened before the switch.
		v.post("/notificaciones/"+anas+"/acuse", "").says(200, "Estás actuando por <strong>Ana")
		lacks(t, "their own notice", string(v.post("/notificaciones/"+own+"/acuse", "").want(200).Body), "actuando por")
		equal(t, "who acknowledged", w.auditedAs("notification.acknowledge"), []string{"representative PORTAL_API_TOKEN", "citizen PORTAL_API_TOKEN"})

		choose(forBakery).want(200)
		w.advance(time.Hour)
		v.get("/notificaciones/"+bakerys).says(403, "Ya no podés actuar")
		v.get("/notificaciones").says(200, "Intimación a Bruno")
		choose(forBakery).says(403, "Ya no podés actuar")

		choose(forAna).want(200)
		w.signedIn(bakery.ID).post(mandatesPage+"/"+forAna.ID+"/renunciar", "").want(404)
		for range 2 {
			v.post(mandatesPage+"/"+forAna.ID+"/renunciar", "").says(200, "ya no rige")
		}
		equal(t, "resignations", w.auditedAs("mandate.resign"), []string{"representative PORTAL_API_TOKEN"})
		v.get("/expedientes").says(403, "Ya no podés actuar")
		v.get("/representados/novedades").says(200, "No hay notificaciones sin abrir")
	})
}

func TestASessionRemembersWhatVouchedForIt(t *testing.T) {
	t.Parallel()
	provider, oidc := withOIDC(t)
	w := newWorld(t, dbtest.SQLite(t), oidc)
	ana, anas := w.notifiedCitizen("Ana Ejemplo")
	bruno, brunos := w.notifiedCitizen("Bruno Ejemplo")

	provider.QueueUser(account{idToken: `"cuit":` + ana.CountryID})
	v := w.visitor()
	v.get("/notificaciones").want(200)
	v.post("/notificaciones/"+anas+"/acuse", "").want(200)

	site := decode[struct{ ID, Token string }](w.admin("POST", "/admin/tokens", `{"name":"Sitio","scopes":["citizens"]}`).want(201))
	link := w.api("POST", "/citizens/"+bruno.ID+"/sign-in-link", "", "Authorization", "Bearer "+site.Token).want(200)
	v.post(decode[struct{ URL string }](link).URL, "").want(200)
	v.post("/notificaciones/"+brunos+"/acuse", "").want(200)
	equal(t, "who acknowledged", w.auditedAs("notification.acknowledge"), []string{"citizen oidc", "citizen " + site.ID})
	equal(t, "links", w.auditedAs("citizen.sign_in_link"), []string{"token"})
}

func TestBrowserACitizenGrantsAMandateAndSeesWhatTheRepresentativeDid(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t))
	ana, _ := w.notifiedCitizen("Ana Ejemplo")
	bakery, _ := w.notifiedCitizen("Panadería La Espiga S.R.L.")
	accountant, _ := w.notifiedCitizen("Bruno Contador")
	w.mandate(bakery.ID, accountant.ID, "file", `,"basis":"Poder general, escritura 12"`)
	signIn := func(c gditest.Citizen, next string) {
		b.open(w.signInLink(c.ID, `{"next":"`+next+`"}`))
		b.press("Ingresar")
	}

	signIn(ana, mandatesPage)
	b.fill("Su CUIL", accountant.CountryID[:10])
	b.fill("Acusar recibo", " ")
	b.press("Continuar")
	b.sees("mandates-refused", "Revisá el CUIL")
	b.fill("Su CUIL", accountant.CountryID)
	b.fill("Hasta qué día", "31/12/2090")
	b.press("Continuar")
	b.sees("mandate-review", "Acusar recibo en tu nombre")
	b.press("Autorizar")
	b.sees("mandates-granted", "Autorizaste a")

	signIn(accountant, "/")
	b.press("Representados")
	b.sees("clients", "Ana Ejemplo", "La Espiga")
	b.press("Ver las novedades")
	b.sees("client-news", "Para Ana Ejemplo")
	b.press("Intimación a Ana")
	b.press("Acusar recibo")
	b.sees("notice-represented", "Estás actuando por Ana Ejemplo")
	b.open(w.url + mandatesPage)
	b.unfold("Renunciar")
	b.sees("mandates-held", "Esta página es tuya", "Poder general")

	signIn(ana, "/cuenta/actividad")
	b.sees("activity-represented", "Bruno Contador", "recibo", "represent")
}
