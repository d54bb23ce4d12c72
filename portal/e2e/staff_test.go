package e2e

import (
	"net/url"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
)

type staffReply struct {
	ID, Email, Name    string
	Roles              []string
	Disabled, Enrolled bool
	InvitationURL      string `json:"invitation_url"`
}

func TestChangesToStaffBiteOnLiveSessions(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		made := decode[staffReply](w.admin("POST", "/admin/staff", `{"email":" Olga@Example.org ","name":" Olga  Ejemplo","roles":["Operator"]}`).want(201))
		m, route := w.enrol(made.InvitationURL), "/admin/staff/"+made.ID
		m.email = made.Email
		equal(t, "the list", decode[struct{ Items []staffReply }](w.admin("GET", "/admin/staff", "").want(200)).Items,
			[]staffReply{{ID: made.ID, Email: "olga@example.org", Name: "Olga Ejemplo", Roles: []string{"operator"}, Enrolled: true}})
		w.admin("POST", "/admin/staff", `{"email":"OLGA@example.org","name":"Otra","roles":["desk"]}`).want(409)
		contains(t, "the refusal", string(w.admin("PATCH", route, `{"email":"olga","name":" ","roles":[]}`).want(422).Body), "body.email", "body.name", "body.roles")
		w.admin("PATCH", "/admin/staff/nobody", `{}`).want(404)

		m.get("/admin").says(200, "<h1>Estado", "Olga Ejemplo")
		m.get("/admin/personal").want(403)
		m.post("/admin/personal/"+made.ID, "email=olga@example.org&name=Olga&roles=admin").want(403)
		for range 2 {
			w.admin("PATCH", route, `{"roles":["desk"]}`).want(200)
		}
		m.get("/admin/destinos").want(403)
		lacks(t, "a clerk's first page", string(m.get("/admin").says(200, "Olga Ejemplo").Body), "<h1>Estado", "/admin/destinos")

		w.admin("PATCH", route, `{"disabled":true}`).want(200)
		w.admin("POST", route+"/invitation", "").want(409)
		w.admin("PATCH", route, `{"disabled":false}`).want(200)
		m.get("/admin").says(200, signInHeading)
		m.post(signInRoute, m.nextCredentials()).says(200, "Olga Ejemplo")

		reinvite := func() string {
			return decode[staffReply](w.admin("POST", route+"/invitation", "").want(201)).InvitationURL
		}
		replaced, last := reinvite(), reinvite()
		m.get("/admin").says(200, signInHeading)
		m.get(replaced).want(410)
		m.post(signInRoute, m.nextCredentials()).want(401)
		w.enrol(last).get("/admin").says(200, "Olga Ejemplo")
		m.post(signInRoute, m.nextCredentials()).want(401) // the same password, with the old key

		pending := reinvite()
		w.admin("PATCH", route, `{"disabled":true}`).want(200)
		m.get(pending).want(410)

		var rows []string
		must(t, w.db.Select(t.Context(), &rows, `SELECT trim(action || ' ' || fields) FROM audit_log WHERE target = $1 ORDER BY id`, made.ID))
		equal(t, "the audit log", rows, []string{
			"staff.invite", "staff.enrol", "staff.update roles", "staff.update disabled", "staff.update disabled", "staff.sign_in",
			"staff.invite", "staff.invite", "staff.enrol", "staff.invite", "staff.update disabled",
		})
	})
}

func TestTheLastAdministratorStays(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.withReplica()
		first := w.member("Ana Ejemplo", "admin")
		second := w.invite("Beto Ejemplo", "admin")
		page := "/admin/personal/" + first.id
		first.post(page+"/deshabilitar", "").says(409, "la última cuenta de administración")
		first.post(page+"/invitacion", "").says(409, "la última cuenta de administración")
		first.post(page, "name=Ana+Otra&roles=desk&email="+first.email).says(409, "la última cuenta de administración", `value="Ana Otra"`)

		w.enrol(second.URL)
		routes := []string{"/admin/staff/" + first.id, "/admin/staff/" + second.ID}
		for range 3 {
			for _, route := range routes {
				w.admin("PATCH", route, `{"roles":["admin"],"disabled":false}`).want(200)
			}
			equal(t, "both at once", statusesAtOnce(2, func(i int) response {
				return w.admin("PATCH", routes[i], []string{`{"disabled":true}`, `{"roles":["desk"]}`}[i])
			}), []int{200, 409})
		}

		// The command is the way back in, whichever of them was left.
		for _, email := range []string{first.email, second.Email} {
			back, err := staff.New(w.db, w.url).InviteOrReset(t.Context(), actor.System(), staff.Request{Email: email, Roles: []string{"admin"}})
			must(t, err)
			first = w.enrol(back.URL)
			first.get("/admin/personal").says(200, "Ana Ejemplo", "Beto Ejemplo")
		}
		first.post("/admin/personal/"+second.ID, "name=Beto&roles=operator&email="+second.Email).says(200, "<h1>Estado")
	})
}

func TestTheConsoleShowsInvitationsAndTokensOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		v := w.staff("Ana Ejemplo", "admin")
		fill := func(path, typed string) string { return v.get(path).hiddenFields(path) + "&" + typed }

		const people = "/admin/personal"
		refused := v.post(people, fill(people, "email=mario&roles=legal&name="+url.QueryEscape(markup)))
		lacks(t, "the page", string(refused.says(422, `id="email-error"`, `id="name-error"`, `value="mario"`, `value="legal" checked`).Body), "<script")
		const mario = "email=mario@example.org&name=Mario&roles=desk"
		w.enrol(v.doubleClick(people, fill(people, mario)).want(200).find(`class="secret">(.*?)<`)[0])
		v.post(people, fill(people, mario)).says(409, "Ya hay una cuenta con ese correo")

		const tokens = "/admin/tokens"
		for _, day := range []string{"2020-01-01", "9999-12-31", "pronto"} {
			v.post(tokens, fill(tokens, "name=Rentas&expires_at="+day)).says(422, `id="scopes-error"`, `id="expires_at-error"`, `value="Rentas"`, day)
		}
		form := fill(tokens, "name=Rentas&scopes=read&expires_at=2099-01-31")
		bearer := []string{"Authorization", "Bearer " + v.doubleClick(tokens, form).says(200, "31 de enero de 2099, 23:59").find(`(gdp_\w+)`)[0]}
		w.api("GET", "/notifications", "", bearer...).want(200)
		w.clock.Add(time.Minute.Milliseconds())
		lacks(t, "a late reload", string(v.post(tokens, form).want(409).Body), "gdp_")
		list := v.get(tokens).says(200, "Último uso")
		lacks(t, "the list", string(list.Body), "gdp_")
		revoke := list.find(`action="([^"]+/revocar)"`)
		equal(t, "tokens", len(revoke), 1)
		w.operator().post(revoke[0], "").want(403)
		v.doubleClick(revoke[0], "").says(200, "quedó revocado")
		w.api("GET", "/notifications", "", bearer...).want(401)
	})
}

func TestBrowserAnAdministratorEnrolsAndManagesStaffAndTokens(t *testing.T) {
	t.Parallel()
	b := newChromium(t)
	w := newWorld(t, dbtest.SQLite(t), behindProxy(t, true))
	in := w.invite("Ana Ejemplo", "admin")
	b.open(in.URL)
	b.fill("Contraseña", "corta")
	b.fill("Código", "1")
	b.press("Activar")
	b.sees("staff-enrol", "Hola, Ana Ejemplo", "entre 12 y 200")
	factor := b.enrol(w)

	b.press("Salir")
	b.sees("staff-sign-in", "Contraseña", "Ingresar con el token")
	b.fill("Correo", in.Email)
	b.fill("Contraseña", staffPassword)
	b.fill("Código", w.code(factor, codeStep))
	b.press("Ingresar")

	b.press("Equipo")
	b.unfold("Invitar")
	b.fill("Nombre", "Mario Ejemplo")
	b.fill("Correo", "mario@example.org")
	b.press("Crear")
	b.sees("staff-list", "Marcá al menos un rol", "Activa")
	b.fill("Mesa de entradas", " ")
	b.press("Crear")
	b.sees("staff-invitation", w.settings.URL+"/admin/invitacion/")
	b.press("Ya lo copié")
	b.press("Mario")
	b.unfold("Deshabilitar")
	b.sees("staff-member", "Falta activarla")
	b.press("Deshabilitar")
	contains(t, "the page", b.text(), "Deshabilitada")

	b.press("Tokens")
	b.unfold("Crear")
	b.fill("Nombre", "Informe nocturno")
	b.fill("Solo leer", " ")
	b.press("Crear")
	b.sees("token-secret", "gdp_")
	b.press("Ya lo guardé")
	b.unfold("Crear")
	b.unfold("Revocar")
	b.sees("tokens", "Informe nocturno", "Nunca se usó")
	b.press("Revocar")
	contains(t, "the page", b.text(), "No hay tokens")
}
