package portal

import (
	"log/slog"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/settings"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
)

// Setting describes a variable that [Env] is asked for, to a command's help.
type Setting struct {
	Name string
	// Flags are the names of its flag, the main one first. A secret has none.
	Flags             []string
	Placeholder, Help string
	Required          bool
}

// Settings describes every setting.
func Settings() (all []Setting) {
	for s := range new(Config).table(new(slog.Level)).All() {
		placeholder, help := s.Usage()
		all = append(all, Setting{Name: s.Name, Flags: s.Flags(), Placeholder: placeholder, Help: help, Required: s.Required != "" && s.Default == ""})
	}
	return all
}

// table declares every setting, bound to its field of c. The defaults, the
// checks, the commands' flags and docs/settings.md all come from it.
func (c *Config) table(logLevel *slog.Level) settings.Table {
	return settings.Table{
		{Title: "GDI", Settings: c.gdiSettings()},
		{Title: "Serving", Settings: c.serverSettings(logLevel)},
		{Title: "Storage", Settings: c.storageSettings()},
		{Title: "Citizens' login", Settings: c.loginSettings()},
		{Title: "Mail", Settings: c.mailSettings()},
		{Title: "Seals", Settings: c.sealSettings()},
	}
}

func (c *Config) gdiSettings() []settings.Setting {
	return []settings.Setting{{
		Name: "GDI_URL", Field: settings.Text(&c.GDIURL, checkGDIURL), Required: "the URL of GDI's gateway", Example: "URL",
		Help: "GDI's gateway.", More: "With or without `/api/v1`, `/api/v1/tad` or a final slash.",
	}, {
		Name: "GDI_API_KEY", Field: settings.Text(&c.GDIAPIKey, checkGDIKey), Secret: true, Required: "the TAD key from BackOffice",
		Help: "The TAD key.",
	}, {
		Name: "GDI_WEBHOOK_SECRET", Field: settings.Text(&c.GDIWebhookSecret), Secret: true, Required: "the webhook secret from BackOffice",
		Help: "The key's webhook secret.",
	}, {
		Name: "GDI_WEBHOOK_SECRET_PREVIOUS", Field: settings.Text(&c.GDIWebhookSecretPrevious), Secret: true,
		Help: "Accepted too.", More: "It is for while the secret [is being changed](connecting.md#changing-the-secret).",
	}, {
		Name: "GDI_CALLBACK_URL", Field: settings.Text(&c.GDICallbackURL, checkCallbackURL), Unset: "`PORTAL_URL` + `/webhooks/gdi`", Example: "URL",
		Help: "Exactly as typed in BackOffice.", More: "GDI signs its path, final slash included. Callbacks are taken on that path and on `/webhooks/gdi`.",
	}, {
		Name: "GDI_RATE_LIMIT", Field: settings.Of(&c.GDIRateLimit, settings.Count, atLeast(1)), Default: "60",
		Help: "The key's requests a minute, for all replicas together. Below 5, the archive can keep filings waiting until it has finished.",
	}}
}

func (c *Config) serverSettings(logLevel *slog.Level) []settings.Setting {
	return []settings.Setting{{
		Name: "PORTAL_API_TOKEN", Field: settings.Text(&c.APIToken, checkToken), Secret: true, Required: "a token of your own, such as `openssl rand -hex 32` prints",
		Help: "Bearer token of the municipality's backend, 32 characters or more.", More: "`openssl rand -hex 32` makes one.",
	}, {
		Name: "PORTAL_ADMIN_TOKEN", Field: settings.Text(&c.AdminToken, checkToken, c.checkNotAPIToken), Secret: true,
		Help: "Another token, 32 characters or more, for the operator's part of the console and of the API, and the metrics.",
		More: "Staff accounts and named tokens can take its place.",
	}, {
		Name: "PORTAL_TOKEN_SIGN_IN", Field: settings.Of(&c.NoTokenSignIn, settings.SwitchOff), Default: "true",
		Help: "Whether the admin token signs in to the console.", More: "Turn it off once staff have their own accounts.",
	}, {
		Name: "PORTAL_ADDR", Field: settings.Text(&c.Addr, checkAddr), Default: "127.0.0.1:8080", Required: "host:port",
		Help: "Address to listen on.", More: "`:8080` listens on every interface, and `8080` on loopback.",
	}, {
		Name: "PORTAL_URL", Field: settings.Text(&c.URL, checkPortalURL), Unset: "`http://` + the address", Example: "URL",
		Help: "Where the public reaches the portal.", More: "A path in it governs links, cookies and redirects.",
	}, {
		Name: "PORTAL_TRUSTED_PROXIES", Field: settings.Of(&c.TrustedProxies, settings.Networks), Example: "CIDR,…",
		Help: "Addresses and CIDRs of the proxies whose X-Forwarded-For is believed.", More: "Without it, everyone behind a proxy shares one address when sign-in is throttled.",
	}, {
		Name: "PORTAL_TOWN", Field: settings.Text(&c.Town, checkTown), Example: "ACRONYM",
		Help: "The town's acronym at GDI. The database records it, and then refuses any other.", More: "In any letter case. See [many towns](hosting.md).",
	}, {
		Name: "PORTAL_NAME", Field: settings.Text(&c.Name), Unset: "the name that GDI last sent", Example: "NAME",
		Help: "The municipality's name, on pages and in mail.",
	}, {
		Name: "PORTAL_HOME_URL", Field: settings.Text(&c.HomeURL, checkWebURL), Example: "URL",
		Help: "The municipality's own site, which the citizens' pages link back to.",
	}, {
		Name: "PORTAL_TIMEZONE", Field: settings.Text(&c.Timezone, checkTimezone), Default: "America/Argentina/Buenos_Aires", Required: "an IANA name", Example: "ZONE",
		Help: "An IANA name.", More: "The zones are built in.",
	}, {
		Name: "PORTAL_RESUBMITS", Field: settings.Of(&c.Resubmits, settings.Count, atLeast(0)), Default: "1",
		Help: "Automatic re-submissions after a failed signature.",
	}, {
		Name: "PORTAL_RELAY_ALLOW", Field: settings.Of(&c.RelayAllow, settings.List, relay.CheckAllow), Example: "HOST:PORT,…",
		Help: "Internal systems that outgoing webhooks may reach.", More: "Each is `host:port`, with commas between them. See [webhooks](webhooks.md).",
	}, {
		Name: "NOTIFICADO_WEBHOOK_SECRET", Field: settings.Text(&c.NotificadoWebhookSecret), Secret: true, Unset: "route off",
		Help: "The secret that signs Notificado's callbacks.", More: "See [Notificado](notificado.md).",
	}, {
		Name: "PORTAL_LOG_LEVEL", Field: settings.Of(logLevel, settings.Level), Default: "info",
		Help: "One of debug, info, warn and error.", More: "Logs are `key=value` lines on standard error.",
	}}
}

func (c *Config) storageSettings() []settings.Setting {
	return []settings.Setting{{
		Name: "PORTAL_DATA_DIR", Field: settings.Text(&c.DataDir, upkeep.CheckDataDir), Default: "./data", Required: "a directory", Exact: true,
		Help: "Directory of SQLite, the blobs (PDFs and large filings), and uploads while they arrive.",
	}, {
		Name: "DATABASE_URL", Field: settings.Text(&c.DatabaseURL, checkDatabaseURL), Unset: "SQLite", Example: "URL",
		Help: "A PostgreSQL database. With a password, use the variable.",
		More: "`postgres://user:password@host/database`, or `postgresql://`. Add `?sslmode=disable` for a server without TLS.",
	}, {
		Name: "DATABASE_MAX_CONNECTIONS", Field: settings.Of(&c.DatabaseMaxConnections, parseConnections, checkConnections), Default: "16",
		Help: "The most connections that the process opens to PostgreSQL, 3 or more.", More: "See [capacity](hosting.md#capacity).",
	}, {
		Name: "PORTAL_BLOB_URL", Field: settings.Text(&c.BlobURL, blob.CheckURL), Unset: "`PORTAL_DATA_DIR/blobs`", Example: "URL",
		Help: "An S3 bucket, for replicas with no shared disk.",
		More: "`s3://[key:secret@]bucket[/prefix][?endpoint=https://host&region=name]`. Without a key, `AWS_ACCESS_KEY_ID` and `AWS_SECRET_ACCESS_KEY` are used. It needs `s3:ListBucket` too.",
	}, {
		Name: "PORTAL_ARCHIVE", Field: settings.Of(&c.Archive, settings.Switch), Default: "true",
		Help: "Keep copies of PDFs.", More: "Any switch also takes `false`, `yes`, `no`, `1`, `0`, `on` or `off`, in any case.",
	}, {
		Name: "PORTAL_RETENTION", Field: settings.Of(&c.Retention, settings.Duration, checkRetention), Default: "90d",
		Help: "How long to keep finished filings' contents, delivery logs and spare callbacks.",
		More: "In days, or hours as in `2160h`. See [what it erases](privacy.md#what-is-kept).",
	}, {
		Name: "PORTAL_BACKUP_MAX_AGE", Field: settings.Of(&c.BackupMaxAge, settings.DurationOrOff), Default: "2d",
		Help: "How old the last good backup may be before it is a concern, or off.", More: "See [backups](backups.md#knowing-that-they-happen).",
	}}
}

func (c *Config) loginSettings() []settings.Setting {
	return []settings.Setting{{
		Name: "PORTAL_LOGIN_URL", Field: settings.Text(&c.LoginURL, checkWebURL), Example: "URL",
		Help: "The municipality's own login page.", More: "A citizen with no session is sent there, with `next`.",
	}, {
		Name: "PORTAL_LOGOUT_URL", Field: settings.Text(&c.LogoutURL, checkWebURL), Unset: "the portal's home page", Example: "URL",
		Help: "Where Salir ends: a page that closes the session at the municipality's login or at the provider.",
	}, {
		Name: "OIDC_ISSUER", Field: settings.Text(&c.OIDCIssuer, checkWebURL), Unset: "no OpenID Connect", Example: "URL",
		RequiredWith: []string{"OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET", "OIDC_REQUIRE"},
		Help:         "The citizens' OpenID Connect provider, spelt exactly as it spells itself.",
	}, {
		Name: "OIDC_CLIENT_ID", Field: settings.Text(&c.OIDCClientID), Example: "ID",
		RequiredWith: []string{"OIDC_ISSUER", "OIDC_CLIENT_SECRET", "OIDC_REQUIRE"},
		Help:         "The portal's client at that provider.",
	}, {
		Name: "OIDC_CLIENT_SECRET", Field: settings.Text(&c.OIDCClientSecret), Secret: true,
		Help: "Left out for a public client.",
	}, {
		Name: "OIDC_SCOPES", Field: settings.Of(&c.OIDCScopes, settings.List), Unset: "`profile email`", Example: "SCOPE,…",
		Help: "Scopes to ask for besides openid, with commas or spaces between them.",
	}, {
		Name: "OIDC_CUIL_CLAIM", Field: settings.Text(&c.OIDCCUILClaim), Default: "cuit", RequiredWith: []string{"OIDC_ISSUER"},
		Help: "The claim that holds the CUIL.",
	}, {
		Name: "OIDC_REQUIRE", Field: settings.Text(&c.OIDCRequire, checkRequirement), Example: "CLAIM=VALUE,…",
		Help: "Turn away whoever lacks this claim with one of these values.", More: "For example, `nivel=2,3`.",
	}, {
		Name: "OIDC_VALIDATES", Field: settings.Of(&c.OIDCValidates, settings.Switch), Default: "false",
		Help: "Whether signing in there registers the person at GDI as validado, so that they may file.",
		More: "It never lifts `bloqueado`. Turn it on only if the provider has checked who they are.",
	}}
}

func (c *Config) mailSettings() []settings.Setting {
	return []settings.Setting{{
		Name: "SMTP_URL", Field: settings.Text(&c.SMTPURL, alert.CheckURL), Unset: "no mail", RequiredWith: []string{"SMTP_FROM", "PORTAL_OPERATOR_EMAIL"}, Example: "URL",
		Help: "Mail server. With a password, use the variable.", More: "See [mail](mail.md).",
	}, {
		Name: "SMTP_FROM", Field: settings.Text(&c.SMTPFrom, checkAddress), RequiredWith: []string{"SMTP_URL"}, Example: "ADDRESS",
		Help: "Sender of the portal's mail.",
	}, {
		Name: "PORTAL_OPERATOR_EMAIL", Field: settings.Text(&c.OperatorEmail, checkAddress), Example: "ADDRESS",
		Help: "Who hears of what needs attention.",
	}}
}

func (c *Config) sealSettings() []settings.Setting {
	return []settings.Setting{{
		Name: "PORTAL_SEAL_KEY", Field: settings.Text(&c.SealKey), Unset: "one made on first start", RequiredWith: []string{"PORTAL_SEAL_CERT"}, Example: "FILE",
		Help: "PEM file of the town's own key, ECDSA or RSA, to sign with.",
	}, {
		Name: "PORTAL_SEAL_CERT", Field: settings.Text(&c.SealCert), RequiredWith: []string{"PORTAL_SEAL_KEY"}, Example: "FILE",
		Help: "PEM file of that key's certificate.",
	}, {
		Name: "PORTAL_TSA_URL", Field: settings.Text(&c.TSAURL, checkWebURL), Unset: "no timestamps", Example: "URL",
		Help: "An RFC 3161 authority that stamps the ledger's seals. With a password, use the variable.", More: "See [evidence](evidence.md).",
	}}
}
