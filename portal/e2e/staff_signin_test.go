package e2e

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/gdiclient/gditest"
	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
)

const (
	codeStep      = 30 * time.Second
	signInRoute   = "/admin/ingresar"
	signInHeading = "<h1>Ingresar a la consola"
)

func credentials(email, password, code string) string {
	return url.Values{"email": {email}, "password": {password}, "code": {code}}.Encode()
}

// nextCredentials moves the clock on to a code that m has not spent, and returns the form with it.
func (m member) nextCredentials() string {
	m.w.clock.Add(codeStep.Milliseconds())
	return credentials(m.email, staffPassword, m.w.code(m.factor, 0))
}

// withReplica has a second portal answer every other request, where the database allows one.
func (w *world) withReplica() {
	w.t.Helper()
	if w.db.Postgres() {
		replica, err := portal.Open(w.t.Context(), w.settings)
		must(w.t, err)
		w.t.Cleanup(func() { must(w.t, replica.Close()) })
		w.replica.Store(replica)
	}
}

// statusesAtOnce makes n requests together, and returns their statuses in ascending order.
func statusesAtOnce(n int, request func(i int) response) []int {
	statuses := make([]int, n)
	var requests sync.WaitGroup
	for i := range n {
		requests.Go(func() { statuses[i] = request(i).Status })
	}
	requests.Wait()
	return slices.Sorted(slices.Values(statuses))
}

func TestAnInvitationIsSpentOnlyByEnrolling(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.withReplica()
		in, v := w.invite("Olga Ejemplo", "operator"), w.visitor()
		w.visitor().send("HEAD", in.URL, "").want(200)
		scanned := w.visitor().get(in.URL).find(`href="(otpauth://totp/.*?)"`)
		page := v.get(in.URL).says(200, in.Email, "<svg")
		equal(t, "the link after a scanner", page.find(`href="(otpauth://totp/.*?)"`), scanned)
		factor := page.find(`secret=(\w+)`)[0]
		right := w.code(factor, 0)

		v.post(signInRoute, credentials(in.Email, "", right)).want(401)
		v.post(in.URL, credentials("", "corta", "12")).says(422, `id="password-error"`, "entre 12 y 200", `id="code-error"`)
		for _, weak := range []string{in.Email, "aaaabbbbaaaabbbb", "123456789012"} {
			lacks(t, "the page", string(v.post(in.URL, credentials("", weak, right)).says(422, "fácil de adivinar").Body), "code-error")
		}
		form := "once=" + page.find(`name="once" value="(\w+)"`)[0] + "&" + credentials("", staffPassword, right)
		v.doubleClick(in.URL, form).says(200, "<h1>Estado", "Olga Ejemplo")

		w.visitor().post(in.URL, form).want(409)
		w.visitor().post(in.URL, credentials("", "otra contraseña larga", w.code(factor, codeStep))).want(410)
		lacks(t, "the page", string(v.get(in.URL).says(410, "ya no sirve").Body), factor)
		w.visitor().post(signInRoute, credentials(in.Email, staffPassword, right)).want(401)

		late := w.invite("Mario Ejemplo", "desk")
		w.clock.Add((72 * time.Hour).Milliseconds())
		v.get(late.URL).want(410)
		lacks(t, "the log", w.logs.String(), in.URL[strings.LastIndex(in.URL, "/"):], factor, in.Email)
	})
}

func TestACodeIsGoodOnceAndADoubleClickSignsIn(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		w.withReplica()
		m := w.member("Olga Ejemplo", "operator")
		form := m.nextCredentials()
		equal(t, "one code from four browsers", statusesAtOnce(4, func(int) response { return w.visitor().post(signInRoute, form) }), []int{200, 401, 401, 401})

		v := w.visitor()
		hidden := v.get("/admin/callbacks").hiddenFields(signInRoute)
		v.doubleClick(signInRoute, hidden+"&"+m.nextCredentials()).says(200, "<h1>Callbacks", "Olga Ejemplo")
		cookies := v.jar.Cookies(&url.URL{Scheme: "http", Host: strings.TrimPrefix(w.url, "http://"), Path: "/admin"})
		v.post("/admin/salir", "").says(200, signInHeading)
		for _, kept := range cookies {
			w.request("GET", w.url+"/admin", "", "Cookie", kept.String()).want(303)
		}

		// As people type: capitals, a spaced code, a phone that runs ahead, an accent as two characters.
		code := w.code(m.factor, codeStep)
		typed := credentials(" "+strings.ToUpper(m.email), strings.ReplaceAll(staffPassword, "ñ", "n\u0303"), code[:3]+" "+code[3:])
		v.post(signInRoute, typed).says(200, "<h1>Estado")
		m.post(signInRoute, credentials(m.email, staffPassword, w.code(m.factor, 3*codeStep))).want(401)
		w.clock.Add((8 * time.Hour).Milliseconds())
		v.get("/admin").says(200, signInHeading)
	})
}

func TestSignInDoesNotTellWhichAccountsExist(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	m, disabled := w.member("Olga Ejemplo", "operator"), w.member("Mario Ejemplo", "desk")
	w.admin("PATCH", "/admin/staff/"+disabled.id, `{"disabled":true}`).want(200)
	answer := func(form string) string {
		r := w.visitor().post(signInRoute, form)
		return fmt.Sprint(r.Status, r.find(`id="problema"><p>(.*?)</p>`))
	}
	want := answer(credentials("nadie@example.org", staffPassword, "123456"))
	contains(t, "the answer", want, "401", "no son correctos")
	for name, form := range map[string]string{
		"disabled":       disabled.nextCredentials(),
		"invited":        credentials(w.invite("Ana Ejemplo", "legal").Email, staffPassword, "123456"),
		"wrong password": credentials(m.email, "otra contraseña larga", w.code(m.factor, codeStep)),
		"wrong code":     credentials(m.email, staffPassword, ""),
		"no address":     credentials(markup+"\x00", "", ""),
	} {
		equal(t, name, answer(form), want)
	}
}

func TestGuessingIsThrottledButLocksOutNoUsualBrowser(t *testing.T) {
	trustLoopback := func(c *portal.Config, _ *gditest.Config) {
		c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	}
	onBoth(t, func(t *testing.T, w *world) {
		w.withReplica()
		m, colleague := w.member("Olga Ejemplo", "operator"), w.member("Mario Ejemplo", "operator")
		from := func(v visitor, address, form string) response {
			return v.follow(v.send("POST", signInRoute, form, "X-Forwarded-For", address))
		}
		for _, email := range []string{m.email, "nadie@example.org"} {
			equal(t, "guesses from many addresses", statusesAtOnce(8, func(i int) response {
				return from(w.visitor(), fmt.Sprint("192.0.2.", i), credentials(email, "no es", ""))
			}), []int{401, 401, 401, 401, 401, 429, 429, 429})
		}
		form := m.nextCredentials()
		refused := from(w.visitor(), "192.0.2.99", form).says(429, "Esperá 10 minutos", m.email)
		equal(t, "Retry-After", refused.Header.Get("Retry-After"), "570")
		from(colleague.visitor, "192.0.2.99", form).want(429)
		from(m.visitor, "192.0.2.99", form).says(200, "<h1>Estado")

		for i := range 20 {
			from(w.visitor(), fmt.Sprintf("203.0.113.%d, 198.51.100.7", i), credentials(fmt.Sprint(i, "@example.org"), "no es", "")).want(401)
		}
		form = colleague.nextCredentials()
		from(w.visitor(), "198.51.100.7", form).want(429)
		from(colleague.visitor, "198.51.100.7", form).want(200)
		from(w.visitor(), "198.51.100.8", colleague.nextCredentials()).want(200)

		for range 5 {
			m.post(signInRoute, credentials(m.email, "no es", "")).want(401)
		}
		m.post(signInRoute, m.nextCredentials()).want(429)
		w.clock.Add((10 * time.Minute).Milliseconds())
		from(w.visitor(), "198.51.100.7", m.nextCredentials()).says(200, "<h1>Estado")
	}, trustLoopback)
}

func TestTheTokenCanBeKeptOutOfTheConsole(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		restart := func(token string, signsIn bool) {
			w.shutDown()
			w.settings.AdminToken, w.settings.NoTokenSignIn = token, !signsIn
			w.startUp()
		}
		byToken := w.operator()
		restart(adminToken, false)
		lacks(t, "the page", string(byToken.get("/admin").says(200, "gdi-portal staff invite").Body), `name="token"`)
		w.visitor().post(signInRoute, "token="+adminToken).says(401, "no se ingresa con el token")
		w.api("GET", "/admin/status", "").want(200)
		restart(adminToken, true)
		byToken.get("/admin").says(200, signInHeading)

		restart("", true)
		byToken.get("/admin").want(404)
		w.staff("Olga Ejemplo", "operator").get("/admin").says(200, "<h1>Estado")
		w.visitor().post(signInRoute, "token=").says(401, `name="password"`)
	})
}
