package portal

import (
	"flag"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// vars is an environment.
type vars map[string]string

func (v vars) env() Env { return func(name string) string { return v[name] } }

func (v vars) with(more vars) vars {
	v = maps.Clone(v)
	maps.Copy(v, more)
	return v
}

func leastVars() vars {
	return vars{"GDI_URL": "https://gdi.example", "GDI_API_KEY": "key", "GDI_WEBHOOK_SECRET": "secret", "PORTAL_API_TOKEN": apiToken}
}

func resolveVars(t *testing.T, v vars) Config {
	t.Helper()
	cfg, bad := leastVars().with(v).env().config(io.Discard)
	must(t, bad.Err())
	cfg, err := cfg.resolved()
	must(t, err)
	cfg.Logger = nil
	return cfg
}

func TestSettingsDefaults(t *testing.T) {
	t.Parallel()
	equal(t, "config", resolveVars(t, vars{"PORTAL_ADDR": "  ", "PORTAL_ARCHIVE": ""}), Config{
		GDIURL: "https://gdi.example", GDIAPIKey: "key", GDIWebhookSecret: "secret", APIToken: apiToken,
		GDICallbackURL: "http://127.0.0.1:8080/webhooks/gdi", GDIRateLimit: 60, Addr: "127.0.0.1:8080", URL: "http://127.0.0.1:8080",
		DataDir: "./data", Archive: true, Resubmits: 1, Retention: 2160 * time.Hour, Timezone: "America/Argentina/Buenos_Aires", OIDCCUILClaim: "cuit",
		DatabaseMaxConnections: 16, BackupMaxAge: 48 * time.Hour,
	})
}

func TestEverySettingIsRead(t *testing.T) {
	t.Parallel()
	v := leastVars().with(vars{
		"GDI_WEBHOOK_SECRET_PREVIOUS": "old", "GDI_CALLBACK_URL": "https://m.example/avisos/", "GDI_RATE_LIMIT": "120",
		"PORTAL_ADMIN_TOKEN": adminToken, "PORTAL_ADDR": ":9000", "PORTAL_URL": "HTTPS://m.example/portal/", "PORTAL_DATA_DIR": "/srv/portal",
		"DATABASE_URL": "postgresql://db/portal", "PORTAL_BLOB_URL": "s3://id:key@bucket", "PORTAL_ARCHIVE": "No", "PORTAL_RESUBMITS": "0",
		"PORTAL_RETENTION": "30d", "PORTAL_RELAY_ALLOW": "erp:80, crm:8080,", "PORTAL_NAME": "Villa Ejemplo", "PORTAL_TIMEZONE": "America/Argentina/Salta",
		"PORTAL_LOGIN_URL": "https://m.example/login?a=1", "OIDC_ISSUER": "https://id.example/", "OIDC_CLIENT_ID": "portal", "OIDC_CLIENT_SECRET": "shh",
		"OIDC_SCOPES": "openid profile,cuil", "OIDC_CUIL_CLAIM": "cuil", "SMTP_URL": "smtp://mail.example", "SMTP_FROM": "Villa <avisos@m.example>",
		"PORTAL_OPERATOR_EMAIL": "it@m.example", "NOTIFICADO_WEBHOOK_SECRET": "whsec",
		"PORTAL_LOGOUT_URL": "https://m.example/logout", "PORTAL_HOME_URL": "https://m.example", "OIDC_REQUIRE": "nivel=2,3", "OIDC_VALIDATES": "yes",
		"PORTAL_TOKEN_SIGN_IN": "no", "PORTAL_TRUSTED_PROXIES": "127.0.0.1, 10.1.2.3/8 ::ffff:192.0.2.1,::1",
		"PORTAL_SEAL_KEY": "key.pem", "PORTAL_SEAL_CERT": "cert.pem", "PORTAL_TSA_URL": "http://tsa.example",
	})
	for name := range v {
		v[name] = " \t" + v[name] + "\r\n"
	}
	cfg := resolveVars(t, v)
	equal(t, "proxies", fmt.Sprint(cfg.TrustedProxies), "[127.0.0.1/32 10.0.0.0/8 192.0.2.1/32 ::1/128]")
	cfg.TrustedProxies = nil
	equal(t, "config", cfg, Config{
		GDIURL: "https://gdi.example", GDIAPIKey: "key", GDIWebhookSecret: "secret", GDIWebhookSecretPrevious: "old",
		GDICallbackURL: "https://m.example/avisos/", GDIRateLimit: 120, APIToken: apiToken, AdminToken: adminToken, Addr: ":9000",
		URL: "https://m.example/portal", DataDir: "/srv/portal", DatabaseURL: "postgresql://db/portal", BlobURL: "s3://id:key@bucket",
		Retention: 720 * time.Hour, RelayAllow: []string{"erp:80", "crm:8080"}, Name: "Villa Ejemplo", Timezone: "America/Argentina/Salta",
		DatabaseMaxConnections: 16, BackupMaxAge: 48 * time.Hour,
		LoginURL: "https://m.example/login?a=1", OIDCIssuer: "https://id.example/", OIDCClientID: "portal", OIDCClientSecret: "shh",
		OIDCScopes: []string{"openid", "profile", "cuil"}, OIDCCUILClaim: "cuil", SMTPURL: "smtp://mail.example",
		SMTPFrom: "Villa <avisos@m.example>", OperatorEmail: "it@m.example", NotificadoWebhookSecret: "whsec",
		LogoutURL: "https://m.example/logout", HomeURL: "https://m.example", OIDCRequire: "nivel=2,3", OIDCValidates: true,
		NoTokenSignIn: true, SealKey: "key.pem", SealCert: "cert.pem", TSAURL: "http://tsa.example",
	})
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]bool{"True": true, "1": true, "YES": true, "Sí": true, "no": false, "0": false, "Off": false} {
		equal(t, text, resolveVars(t, vars{"PORTAL_ARCHIVE": text}).Archive, want)
	}
	for _, text := range []string{"90d", "90 D", "2160h", "2160H"} {
		equal(t, text, resolveVars(t, vars{"PORTAL_RETENTION": text}).Retention, 2160*time.Hour)
	}
	for addr, want := range map[string]string{
		":81": "http://127.0.0.1:81", "81": "http://127.0.0.1:81", "0.0.0.0:81": "http://127.0.0.1:81", "[::1]:81": "http://[::1]:81",
	} {
		equal(t, addr, resolveVars(t, vars{"PORTAL_ADDR": addr}).URL, want)
	}
	cfg, _ := vars{"PORTAL_LOG_LEVEL": "Warning"}.env().config(io.Discard)
	equal(t, "info and warn", []bool{cfg.Logger.Enabled(t.Context(), slog.LevelInfo), cfg.Logger.Enabled(t.Context(), slog.LevelWarn)}, []bool{false, true})
}

func TestEveryBadSettingIsNamedAtOnceAndNoneIsQuoted(t *testing.T) {
	t.Parallel()
	v := vars{
		"GDI_URL": "https://u:CANARY@gdi.example", "GDI_API_KEY": "CANARY\nkey", "GDI_WEBHOOK_SECRET": " ", "DATABASE_URL": "postgres://u:CANARY%@db/x",
		"PORTAL_BLOB_URL": "s3://id:CANARY%@b", "SMTP_URL": "smtp://u:CANARY%@mail", "OIDC_CLIENT_ID": "",
	}
	for name := range strings.FieldsSeq(`GDI_CALLBACK_URL GDI_RATE_LIMIT PORTAL_API_TOKEN PORTAL_ADMIN_TOKEN PORTAL_ADDR PORTAL_URL PORTAL_ARCHIVE
		PORTAL_RESUBMITS PORTAL_RETENTION PORTAL_RELAY_ALLOW PORTAL_TIMEZONE PORTAL_LOGIN_URL PORTAL_LOG_LEVEL OIDC_ISSUER SMTP_FROM PORTAL_OPERATOR_EMAIL
		PORTAL_LOGOUT_URL PORTAL_HOME_URL OIDC_REQUIRE OIDC_VALIDATES PORTAL_TOKEN_SIGN_IN PORTAL_TRUSTED_PROXIES PORTAL_TSA_URL`) {
		v[name] = "CANARY"
	}
	err := Serve(t.Context(), v.env(), io.Discard)
	if err == nil {
		t.Fatal("it started")
	}
	for name := range v {
		contains(t, "the error", err.Error(), "\n  "+name+": ")
	}
	lacks(t, "the error", err.Error(), "CANARY")
}

func TestSettingsAtFault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		set  vars
		want string
	}{
		{vars{"PORTAL_ADMIN_TOKEN": apiToken}, "PORTAL_ADMIN_TOKEN"},
		{vars{"PORTAL_API_TOKEN": strings.Repeat("x", 31)}, "PORTAL_API_TOKEN"},
		{vars{"OIDC_CLIENT_SECRET": "x"}, "OIDC_CLIENT_ID OIDC_ISSUER"},
		{vars{"SMTP_URL": "smtp://mail.example"}, "SMTP_FROM"},
		{vars{"PORTAL_OPERATOR_EMAIL": "it@m.example"}, "SMTP_URL"},
		{vars{"GDI_RATE_LIMIT": "0", "PORTAL_RESUBMITS": "-1"}, "GDI_RATE_LIMIT PORTAL_RESUBMITS"},
		{vars{"PORTAL_SEAL_KEY": "key.pem"}, "PORTAL_SEAL_CERT"},
		{vars{"PORTAL_TRUSTED_PROXIES": "10.0.0.1:80"}, "PORTAL_TRUSTED_PROXIES"},
		{vars{"PORTAL_RETENTION": "90"}, "PORTAL_RETENTION"},
		{vars{"PORTAL_RETENTION": "0"}, "PORTAL_RETENTION"},
		{vars{"PORTAL_RETENTION": "999999d"}, "PORTAL_RETENTION"},
		{vars{"PORTAL_ADDR": "http://localhost:8080"}, "PORTAL_ADDR"},
		{vars{"PORTAL_URL": "https://m.example/?a=1"}, "PORTAL_URL"},
		{vars{"DATABASE_URL": "mysql://db/portal"}, "DATABASE_URL"},
	} {
		_, bad := leastVars().with(c.set).env().config(io.Discard)
		var names []string
		for _, b := range bad {
			names = append(names, b.Name)
		}
		slices.Sort(names)
		equal(t, "at fault", strings.Join(names, " "), c.want)
	}
}

func TestOpenValidatesItsConfig(t *testing.T) {
	t.Parallel()
	_, err := Open(t.Context(), Config{})
	if err == nil {
		t.Fatal("it opened")
	}
	contains(t, "the error", err.Error(), "GDI_URL", "GDI_API_KEY", "GDI_WEBHOOK_SECRET", "GDI_RATE_LIMIT", "PORTAL_API_TOKEN", "PORTAL_DATA_DIR", "PORTAL_RETENTION")
}

func TestQuotesThatAnEnvFileKeptAreDroppedOrRefused(t *testing.T) {
	t.Parallel()
	plain := vars{"GDI_URL": "https://otro.example", "GDI_RATE_LIMIT": "30", "PORTAL_NAME": "Villa Ejemplo", "PORTAL_ARCHIVE": "no", "PORTAL_ADMIN_TOKEN": ""}
	for _, quote := range []string{`"`, `'`} {
		quoted := vars{}
		for name, value := range plain {
			quoted[name] = quote + value + quote + "\r"
		}
		equal(t, "config", resolveVars(t, quoted), resolveVars(t, plain))

		for name := range strings.FieldsSeq(`GDI_API_KEY GDI_WEBHOOK_SECRET GDI_WEBHOOK_SECRET_PREVIOUS PORTAL_API_TOKEN PORTAL_ADMIN_TOKEN
			OIDC_CLIENT_SECRET NOTIFICADO_WEBHOOK_SECRET PORTAL_DATA_DIR`) {
			_, bad := leastVars().with(vars{name: quote + adminToken + quote}).env().config(io.Discard)
			contains(t, name, fmt.Sprint(bad.Among(name)), "quotes")
			lacks(t, name, fmt.Sprint(bad), adminToken)
		}
	}
	for text, want := range map[string]string{`'"abc"'`: `"abc"`, `"'abc'"`: `'abc'`, `"abc`: `"abc`, `a"b"`: `a"b"`, `"a"b"`: `"a"b"`, `"`: `"`} {
		equal(t, text, resolveVars(t, vars{"GDI_WEBHOOK_SECRET": text}).GDIWebhookSecret, want)
	}
}

var update = flag.Bool("update", false, "rewrite the tables of docs/settings.md")

func TestTheManualListsTheSettings(t *testing.T) {
	t.Parallel()
	const (
		path   = "../docs/settings.md"
		marker = "<!-- The rest is written from portal/settings.go by: go test ./portal -run TestTheManual -update -->\n"
	)
	page, err := os.ReadFile(path)
	must(t, err)
	intro, _, _ := strings.Cut(string(page), marker)
	want := intro + marker + new(Config).table(new(slog.Level)).Manual()
	if *update {
		must(t, os.WriteFile(path, []byte(want), 0o600))
		return
	}
	equal(t, "docs/settings.md, which -update rewrites", string(page), want)
}

func TestEveryFieldOfConfigHasASetting(t *testing.T) {
	t.Parallel()
	set := map[string]bool{"Now": true, "Logger": true}
	for _, text := range []string{"1", "no", "1h", "::1"} {
		cfg, _ := Env(func(string) string { return text }).config(io.Discard)
		for field, value := range reflect.ValueOf(cfg).Fields() {
			set[field.Name] = set[field.Name] || !value.IsZero()
		}
	}
	for name, ok := range set {
		if !ok {
			t.Errorf("no setting sets Config.%s", name)
		}
	}
}
