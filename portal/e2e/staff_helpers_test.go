package e2e

import (
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
	"github.com/gdi-portal/gdi-portal/store"
)

const staffPassword = "el ñandú corre de noche"

// member is one of the staff, with their browser and their authenticator's key.
type member struct {
	visitor
	id, email, factor string
}

// invite adds a member of staff, as the command does.
func (w *world) invite(name string, roles ...string) staff.Invitation {
	w.t.Helper()
	request := staff.Request{Email: store.NewID(w.now()) + "@example.org", Name: name, Roles: roles}
	in, err := staff.New(w.db, w.settings.URL).Invite(w.t.Context(), actor.System(), request)
	must(w.t, err)
	return in
}

// staff returns the browser of a new member of staff, signed in for eight hours.
func (w *world) staff(name string, roles ...string) visitor {
	w.t.Helper()
	return w.member(name, roles...).visitor
}

// member is staff for a test that needs their ID, or to sign in again.
func (w *world) member(name string, roles ...string) member {
	w.t.Helper()
	in := w.invite(name, roles...)
	m := w.enrol(in.URL)
	m.id, m.email = in.ID, in.Email
	return m
}

// enrol accepts an invitation in a new browser, which then opens no page.
func (w *world) enrol(invitationURL string) member {
	w.t.Helper()
	m := member{visitor: w.visitor()}
	m.factor = m.get(invitationURL).want(200).find(`secret=(\w+)`)[0]
	form := url.Values{"password": {staffPassword}, "code": {w.code(m.factor, 0)}}
	if r := m.send("POST", invitationURL, form.Encode()); r.Header.Get("Location") == "" {
		w.t.Fatalf("enrolling ended in status %d: %s", r.Status, r.Body)
	}
	return m
}

// code is what an authenticator shows, if its clock is so far ahead.
func (w *world) code(factor string, ahead time.Duration) string {
	w.t.Helper()
	code, err := totp.GenerateCode(factor, w.now().Add(ahead))
	must(w.t, err)
	return code
}

// staff signs the browser in as a new member of staff, and leaves it at their first section.
func (b *chromium) staff(w *world, name string, roles ...string) {
	b.t.Helper()
	b.open(w.invite(name, roles...).URL)
	b.enrol(w)
}

// enrol fills in the invitation that is open, and returns the authenticator's key.
func (b *chromium) enrol(w *world) (factor string) {
	b.t.Helper()
	factor = strings.TrimSpace(evaluate[string](b, `document.querySelector(".secret").innerText`))
	b.fill("Contraseña", staffPassword)
	b.fill("Código", w.code(factor, 0))
	b.press("Activar")
	return factor
}
