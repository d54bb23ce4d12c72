package e2e

import (
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/portal"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert/smtptest"
)

// runCheck runs the check with some settings changed, and wants exactly the
// given topics to fail.
func (w *world) runCheck(changed vars, failing ...string) string {
	w.t.Helper()
	var out strings.Builder
	err := portal.Check(w.t.Context(), w.vars().with(changed).env(), &out)
	var failed []string
	for line := range strings.Lines(out.String()) {
		if rest, ok := strings.CutPrefix(line, "FAIL  "); ok {
			failed = append(failed, strings.TrimSpace(rest[:9]))
		}
	}
	equal(w.t, "what failed in\n"+out.String(), failed, failing)
	equal(w.t, "returned an error", err != nil, len(failing) > 0)
	return out.String()
}

func TestCheckPassesBesideARunningPortal(t *testing.T) {
	onBoth(t, func(t *testing.T, w *world) {
		contains(t, "the report", w.runCheck(nil), "warn  settings  GDI_URL is on loopback", "ok    database", "ok    blobs", "ok    clock", "ok    secret", "ok    callback")
		equal(t, "slots taken", w.report().Budget.Used, 2)

		_, err := w.db.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`)
		must(t, err)
		contains(t, "the report", w.runCheck(nil, "database"), "Run the later build")
	})
}

func TestCheckJudgesItsOwnSettingsAndNotOnlyThoseOfServe(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	contains(t, "the report", w.runCheck(vars{"GDI_WEBHOOK_SECRET": "wrong"}, "secret"), "Set GDI_WEBHOOK_SECRET")
	contains(t, "the report", w.runCheck(vars{"GDI_WEBHOOK_SECRET": "next", "GDI_WEBHOOK_SECRET_PREVIOUS": w.settings.GDIWebhookSecret}), "warn  secret")
	contains(t, "the report", w.runCheck(vars{"GDI_CALLBACK_URL": w.url + "/other"}, "path"), "Set GDI_CALLBACK_URL="+w.url+"/webhooks/gdi")
	contains(t, "the report", w.runCheck(vars{"GDI_API_KEY": "wrong"}, "API key"), "Set GDI_API_KEY")
	contains(t, "the report", w.runCheck(vars{"GDI_URL": w.url}, "GDI"), "Check GDI_URL")
	contains(t, "the report", w.runCheck(vars{"OIDC_ISSUER": w.url, "OIDC_CLIENT_ID": "portal"}, "login"), "Check OIDC_ISSUER")
	w.runCheck(vars{"GDI_URL": "", "PORTAL_ARCHIVE": "maybe"}, "settings", "settings")
}

func TestCheckSaysWhatToFixAtGDI(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	w.sim.SetSkew(-10 * time.Minute)
	contains(t, "the report", w.runCheck(nil, "clock", "callback"), "NTP")
	w.sim.SetSkew(0)

	must(t, w.sim.SetCallbackURL(""))
	contains(t, "the report", w.runCheck(nil, "callback"), "no callback URL")

	must(t, w.sim.SetCallbackURL(w.url+"/webhooks/gdi/"))
	contains(t, "the report", w.runCheck(nil, "path", "callback"), "Set GDI_CALLBACK_URL="+w.url+"/webhooks/gdi/")

	welcomePage := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer welcomePage.Close()
	must(t, w.sim.SetCallbackURL(welcomePage.URL+"/webhooks/gdi"))
	contains(t, "the report", w.runCheck(nil, "callback"), "not the portal")

	must(t, w.sim.SetCallbackURL(w.url+"/webhooks/gdi"))
	w.shutDown()
	w.settings.GDIWebhookSecret = "wrong"
	w.startUp()
	contains(t, "the report", w.runCheck(nil, "callback"), "Set GDI_WEBHOOK_SECRET")
}

func TestCheckBeforeTheFirstServe(t *testing.T) {
	t.Parallel()
	w := newWorld(t, dbtest.SQLite(t))
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	v := vars{"PORTAL_ADDR": free.Addr().String(), "PORTAL_DATA_DIR": filepath.Join(t.TempDir(), "new")}
	must(t, w.sim.SetCallbackURL("http://"+v["PORTAL_ADDR"]+"/webhooks/gdi"))

	contains(t, "the report", w.runCheck(v, "callback"), "serve will create it", "ok    secret", "Start gdi-portal serve")
	w.runCheck(v.with(vars{"GDI_WEBHOOK_SECRET": "wrong"}), "secret", "callback")
	equal(t, "the data directory was created", exists(v["PORTAL_DATA_DIR"]), false)
}

func TestCheckTriesMailAndSendsNothing(t *testing.T) {
	t.Parallel()
	w, server := newWorld(t, dbtest.SQLite(t)), smtptest.Start(t, smtptest.Config{Password: "right"})
	mail := func(url string) vars { return vars{"SMTP_URL": url + server.Addr, "SMTP_FROM": "avisos@example.org"} }
	contains(t, "the report", w.runCheck(mail("smtp://portal:right@")), "ok    mail")
	report := w.runCheck(mail("smtp://portal:CANARY@"), "mail")
	contains(t, "the report", report, "answered 535")
	lacks(t, "the report", report, "CANARY")
	w.runCheck(mail("smtps://portal:right@"), "mail")
	equal(t, "messages", len(server.Taken())+len(server.Refused()), 0)
}
