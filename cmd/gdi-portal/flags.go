package main

import (
	"os"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/gdi-portal/gdi-portal/portal"
)

// Settings are all taken as text and left to package portal to parse, so that
// it can name every bad one at once. Secrets have no flag: other users of the
// machine can read a command line.

type databaseFlags struct {
	DataDir     string `env:"PORTAL_DATA_DIR" aliases:"portal-data-dir" placeholder:"./data" help:"Directory of the SQLite database and the blobs."`
	DatabaseURL string `env:"DATABASE_URL" placeholder:"URL" help:"postgres://… in place of SQLite. With a password, use the variable."`
}

type addrFlag struct {
	Addr string `env:"PORTAL_ADDR" aliases:"portal-addr" placeholder:"127.0.0.1:8080" help:"Address to listen on."`
}

type serveFlags struct {
	GDIURL         string `name:"gdi-url" env:"GDI_URL" placeholder:"URL" help:"GDI's gateway. Required."`
	GDICallbackURL string `env:"GDI_CALLBACK_URL" placeholder:"URL" help:"As typed in BackOffice. Default: the portal's URL + /webhooks/gdi."`
	GDIRateLimit   string `env:"GDI_RATE_LIMIT" placeholder:"60" help:"Requests a minute that GDI allows."`

	addrFlag
	URL string `env:"PORTAL_URL" aliases:"portal-url" placeholder:"URL" help:"Where the public reaches the portal. Default: http:// + the address."`
	databaseFlags
	BlobURL    string `env:"PORTAL_BLOB_URL" aliases:"portal-blob-url" placeholder:"URL" help:"s3://bucket, for replicas with no shared disk."`
	Archive    string `env:"PORTAL_ARCHIVE" aliases:"portal-archive" placeholder:"true" help:"Keep copies of PDFs."`
	Resubmits  string `env:"PORTAL_RESUBMITS" aliases:"portal-resubmits" placeholder:"1" help:"Automatic re-submissions after a failed signature."`
	Retention  string `env:"PORTAL_RETENTION" aliases:"portal-retention" placeholder:"90d" help:"How long to keep finished filings' contents, delivery logs and spare callbacks."`
	RelayAllow string `env:"PORTAL_RELAY_ALLOW" aliases:"portal-relay-allow" placeholder:"HOST:PORT,…" help:"Internal systems that outgoing webhooks may reach."`
	Name       string `env:"PORTAL_NAME" aliases:"portal-name" placeholder:"NAME" help:"The municipality's name. Default: the one GDI last sent."`
	Timezone   string `env:"PORTAL_TIMEZONE" aliases:"portal-timezone" placeholder:"ZONE" help:"Default: America/Argentina/Buenos_Aires."`
	LogLevel   string `env:"PORTAL_LOG_LEVEL" aliases:"portal-log-level" placeholder:"info" help:"debug, info, warn or error."`

	LoginURL      string `env:"PORTAL_LOGIN_URL" aliases:"portal-login-url" placeholder:"URL" help:"The municipality's own login page."`
	LogoutURL     string `env:"PORTAL_LOGOUT_URL" aliases:"portal-logout-url" placeholder:"URL" help:"Where Salir ends, to close the municipality's session too."`
	HomeURL       string `env:"PORTAL_HOME_URL" aliases:"portal-home-url" placeholder:"URL" help:"The municipality's own site, which pages link to."`
	OIDCIssuer    string `env:"OIDC_ISSUER" placeholder:"URL" help:"OpenID Connect provider for citizens."`
	OIDCClientID  string `env:"OIDC_CLIENT_ID" placeholder:"ID" help:"The portal's client at that provider."`
	OIDCScopes    string `env:"OIDC_SCOPES" placeholder:"SCOPE,…" help:"Scopes to ask for."`
	OIDCCUILClaim string `name:"oidc-cuil-claim" env:"OIDC_CUIL_CLAIM" placeholder:"cuit" help:"The claim that holds the CUIL."`
	OIDCRequire   string `env:"OIDC_REQUIRE" placeholder:"CLAIM=VALUE,…" help:"Turn away whoever lacks this claim with one of these values."`

	SMTPURL       string `name:"smtp-url" env:"SMTP_URL" placeholder:"URL" help:"Mail server. With a password, use the variable."`
	SMTPFrom      string `env:"SMTP_FROM" placeholder:"ADDRESS" help:"Sender of the portal's mail."`
	OperatorEmail string `env:"PORTAL_OPERATOR_EMAIL" aliases:"portal-operator-email" placeholder:"ADDRESS" help:"Who hears of what needs attention."`
}

// Help is shown by kong under the command's summary.
func (serveFlags) Help() string {
	return `Secrets are read from the environment only. Required: GDI_API_KEY, GDI_WEBHOOK_SECRET and PORTAL_API_TOKEN. ` +
		`Optional: PORTAL_ADMIN_TOKEN, GDI_WEBHOOK_SECRET_PREVIOUS, OIDC_CLIENT_SECRET and NOTIFICADO_WEBHOOK_SECRET.`
}

// settings is the environment, with the command's flags laid over it.
func settings(command *kong.Context) portal.Env {
	return func(name string) string {
		for _, flag := range command.Flags() {
			if slices.Contains(flag.Envs, name) {
				return flag.Target.String()
			}
		}
		return os.Getenv(name)
	}
}
