package main

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/gdi-portal/gdi-portal/internal/dbtest"
	"github.com/gdi-portal/gdi-portal/store"
)

func secrets() []string {
	return []string{"GDI_API_KEY=the-key", "GDI_WEBHOOK_SECRET=the-secret", "PORTAL_API_TOKEN=" + strings.Repeat("t", 32)}
}

func TestCommandsBesideServeAndSim(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		sim := start(t, nil, "sim", "--addr", "127.0.0.1:0", "--api-key", "the-key", "--webhook-secret", "the-secret", "--rate-limit=-1")
		gdi := sim.says(`GDI_URL=(\S+)\n`)
		database := []string{"PORTAL_DATA_DIR=" + db.Dir, "DATABASE_URL=" + db.URL}
		env := slices.Concat(database, secrets(), []string{"GDI_URL=" + gdi + "/api/v1/", "PORTAL_ARCHIVE=no", "PORTAL_ADDR=the flag wins"})
		serve := start(t, env, "serve", "--addr", "127.0.0.1:0")
		addr := serve.says(`msg=serving addr=(\S+) `)
		request(t, http.DefaultClient, "POST", gdi+"/sim/callbacks/url", `{"url":"http://`+addr+`/webhooks/gdi"}`, http.StatusOK)
		request(t, http.DefaultClient, "GET", "http://"+addr+"/demo", "", http.StatusNotFound)

		contains(t, start(t, env, "check", "--addr", addr).exits(0), "Every test passed")
		sim.says(`webhook/test`)
		contains(t, start(t, append(env, "GDI_API_KEY=wrong"), "check", "--portal-addr", addr).exits(1), "Set GDI_API_KEY")
		start(t, env, "serve", "--addr", addr).fails("PORTAL_ADDR", "in use")

		request(t, http.DefaultClient, "POST", gdi+"/sim/notify", `{"documents":[{},{},{}]}`, http.StatusOK)
		var export string
		eventually(t, func() (bool, string) {
			export = start(t, database, "ledger", "export").exits(0)
			return strings.Count(export, "\n") == 3, export
		})
		head := strings.TrimSpace(start(t, database, "ledger", "verify").exits(0))
		contains(t, head, "3:")
		verify := func(lines ...string) *process {
			file := filepath.Join(t.TempDir(), "ledger.jsonl")
			must(t, os.WriteFile(file, []byte(strings.Join(lines, "")), 0o600))
			return start(t, nil, "ledger", "verify", file, "--head", head)
		}
		lines := slices.Collect(strings.Lines(export))
		contains(t, verify(lines...).exits(0), head)
		verify(lines[:2]...).fails("seq 3")
		verify(lines[0], strings.Replace(lines[1], "available", "opened", 1), lines[2]).fails("seq 2")
		start(t, database, "ledger", "verify", "--head", "").fails("--head")

		dir := filepath.Join(t.TempDir(), "backup")
		contains(t, start(t, database, "backup", dir).exits(0), head)
		start(t, nil, "ledger", "verify", "--data-dir", dir, "--head", head).exits(0)
		start(t, database, "migrate").exits(0)

		serve.stop()
		sim.stop()
		if out := serve.stdout.String(); out != "" {
			t.Errorf("serve wrote to standard output: %s", out)
		}
	})
}

func TestOnlyMigrateCreatesADatabase(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db store.Config) {
		env := []string{"PORTAL_DATA_DIR=" + db.Dir, "DATABASE_URL=" + db.URL, "PORTAL_RETENTION=not its concern"}
		start(t, env, "ledger", "export").fails("no portal database")
		start(t, env, "ledger", "verify").fails("no portal database")
		if left, err := os.ReadDir(db.Dir); err != nil || len(left) > 0 {
			t.Errorf("left %v (%v)", left, err)
		}
		contains(t, start(t, env, "migrate").exits(0), "up to date")
		contains(t, start(t, env, "ledger", "verify").exits(0), "0:0000")
	})
}

func TestServeNamesEverySettingAtFault(t *testing.T) {
	t.Parallel()
	serve := start(t, []string{"GDI_RATE_LIMIT=many"}, "serve", "--resubmits", "some")
	serve.fails("GDI_URL", "GDI_API_KEY", "GDI_WEBHOOK_SECRET", "PORTAL_API_TOKEN", "GDI_RATE_LIMIT", "PORTAL_RESUBMITS")
	serve.leftNothing()
}

func TestServeExitsZeroWhenStoppedWhileStarting(t *testing.T) {
	t.Parallel()
	silent, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	serve := start(t, secrets(), "serve", "--addr", "127.0.0.1:0", "--gdi-url", "http://"+silent.Addr().String(),
		"--database-url", "postgres://portal@"+silent.Addr().String()+"/portal?connect_timeout=2")
	conn, err := silent.Accept()
	must(t, err)
	defer conn.Close()
	serve.stop()
}

func TestEachFlagSetsItsSetting(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(`GDI_URL GDI_CALLBACK_URL GDI_RATE_LIMIT PORTAL_ADDR PORTAL_URL PORTAL_DATA_DIR DATABASE_URL PORTAL_BLOB_URL
		PORTAL_ARCHIVE PORTAL_RESUBMITS PORTAL_RETENTION PORTAL_RELAY_ALLOW PORTAL_NAME PORTAL_TIMEZONE PORTAL_LOGIN_URL PORTAL_LOG_LEVEL
		OIDC_ISSUER OIDC_CLIENT_ID OIDC_SCOPES OIDC_CUIL_CLAIM SMTP_URL SMTP_FROM PORTAL_OPERATOR_EMAIL`) {
		long := strings.ToLower(strings.ReplaceAll(name, "_", "-"))
		for _, flag := range []string{long, strings.TrimPrefix(long, "portal-")} {
			command, err := kong.Must(&commands{}, kong.PostBuild(addSettingFlags), simDefaults()).Parse([]string{"serve", "--" + flag, "value"})
			must(t, err)
			if got := settings(command)(name); got != "value" {
				t.Errorf("--%s gave %s=%q", flag, name, got)
			}
		}
	}
}

func TestHelpVersionAndMistakes(t *testing.T) {
	t.Parallel()
	contains(t, start(t, nil).exits(0), "demo", "serve", "check", "sim", "ledger verify", "migrate", "backup", "version")
	contains(t, start(t, nil, "help", "serve").exits(0), "--gdi-url", "GDI_API_KEY")
	contains(t, start(t, nil, "version").exits(0), "gdi-portal ", "commit ")
	start(t, nil, "sim", "--callback-url", "localhost:8080").fails("--callback-url")
}
