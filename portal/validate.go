package portal

import (
	"cmp"
	"errors"
	"log/slog"
	"net"
	"net/mail"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // PORTAL_TIMEZONE must work on a machine with no zone files
	"unicode"

	"github.com/gdi-portal/gdi-portal/gdiclient"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/blob"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/relay"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/session"
	"github.com/gdi-portal/gdi-portal/webhook"
)

const minTokenLength = 32

// resolved returns c with its derived defaults filled in, or an error that
// names every setting at fault.
func (c Config) resolved() (Config, error) {
	c = c.tidied()
	if err := c.validate().err(); err != nil {
		return c, err
	}
	c.URL = cmp.Or(c.URL, localURL(c.Addr))
	c.GDICallbackURL = cmp.Or(c.GDICallbackURL, c.URL+front.GDICallbackRoute)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c, nil
}

// tidied returns c with each setting in its one spelling.
func (c Config) tidied() Config {
	for _, field := range c.texts() {
		*field = strings.TrimSpace(*field)
	}
	for _, field := range []*string{&c.URL, &c.DatabaseURL} {
		if scheme, rest, ok := strings.Cut(*field, "://"); ok {
			*field = strings.ToLower(scheme) + "://" + rest
		}
	}
	c.URL = strings.TrimRight(c.URL, "/")
	if isPort(c.Addr) {
		c.Addr = "127.0.0.1:" + c.Addr
	}
	return c
}

// localURL is where this machine reaches a server that listens on addr.
func localURL(addr string) string {
	host, port, _ := net.SplitHostPort(addr) // addr has been validated
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

func (c Config) validate() (bad badSettings) {
	c.validateGDI(&bad)
	c.validateServer(&bad)
	c.validateStorage(&bad)
	c.validateLogin(&bad)
	c.validateMail(&bad)
	return bad
}

func (c Config) validateGDI(bad *badSettings) {
	// The client stops at its first complaint, so it is asked about one at a time.
	_, urlErr := gdiclient.New(c.GDIURL, "key")
	bad.add("GDI_URL", required(c.GDIURL, "the URL of GDI's gateway", urlErr))
	_, keyErr := gdiclient.New("https://gateway.example", c.GDIAPIKey)
	bad.add("GDI_API_KEY", required(c.GDIAPIKey, "the TAD key from BackOffice", keyErr))
	bad.add("GDI_WEBHOOK_SECRET", required(c.GDIWebhookSecret, "the webhook secret from BackOffice", nil))
	if c.GDICallbackURL != "" {
		_, err := webhook.CallbackPath(c.GDICallbackURL)
		bad.add("GDI_CALLBACK_URL", err)
	}
	bad.require(c.GDIRateLimit > 0, "GDI_RATE_LIMIT", "must be 1 or more")
	bad.require(c.Resubmits >= 0, "PORTAL_RESUBMITS", "must be 0 or more")
}

func (c Config) validateServer(bad *badSettings) {
	bad.add("PORTAL_API_TOKEN", required(c.APIToken, "a token of your own, such as `openssl rand -hex 32` prints", checkToken(c.APIToken)))
	if c.AdminToken != "" {
		bad.add("PORTAL_ADMIN_TOKEN", checkToken(c.AdminToken))
		bad.require(c.AdminToken != c.APIToken, "PORTAL_ADMIN_TOKEN", "must differ from PORTAL_API_TOKEN")
	}
	host, port, err := net.SplitHostPort(c.Addr)
	bad.require(err == nil && isPort(port) && !strings.ContainsAny(host, "/ "), "PORTAL_ADDR", "must be host:port, such as 127.0.0.1:8080, or :8080 for every interface")
	if c.URL != "" {
		u := webURL(c.URL)
		bad.require(u != nil && u.User == nil && !strings.ContainsAny(c.URL, "?#"), "PORTAL_URL", "must look like https://portal.example, with or without a path, and with no user, query or fragment")
	}
	_, err = time.LoadLocation(c.Timezone)
	bad.require(err == nil && c.Timezone != "", "PORTAL_TIMEZONE", "must be an IANA name, spelt as America/Argentina/Cordoba is")
	bad.require(c.SealKey != "" || c.SealCert == "", "PORTAL_SEAL_KEY", "is required with PORTAL_SEAL_CERT")
	bad.require(c.SealCert != "" || c.SealKey == "", "PORTAL_SEAL_CERT", "is required with PORTAL_SEAL_KEY")
	bad.require(c.TSAURL == "" || webURL(c.TSAURL) != nil, "PORTAL_TSA_URL", "must look like https://host/path")
	bad.add("PORTAL_RELAY_ALLOW", relay.CheckAllow(c.RelayAllow))
}

func (c Config) validateStorage(bad *badSettings) {
	bad.add("PORTAL_DATA_DIR", required(c.DataDir, "a directory", nil))
	bad.require(!exists(filepath.Join(c.DataDir, unfinishedBackup)), "PORTAL_DATA_DIR", "holds a backup that did not finish; use another")
	if c.DatabaseURL != "" {
		u, err := url.Parse(c.DatabaseURL)
		bad.require(err == nil && (u.Scheme == "postgres" || u.Scheme == "postgresql") && u.Opaque == "", "DATABASE_URL",
			"must look like postgres://user:password@host/database, with special characters in the password percent-encoded; leave it unset for SQLite")
	}
	bad.add("PORTAL_BLOB_URL", blob.CheckURL(c.BlobURL))
	bad.require(c.Retention > 0, "PORTAL_RETENTION", "must be more than zero; to erase nothing, give a long time, such as 36500d")
}

func (c Config) validateLogin(bad *badSettings) {
	const aURL = "must look like https://host/path"
	bad.require(c.HomeURL == "" || webURL(c.HomeURL) != nil, "PORTAL_HOME_URL", aURL)
	bad.require(c.LoginURL == "" || webURL(c.LoginURL) != nil, "PORTAL_LOGIN_URL", aURL)
	bad.require(c.LogoutURL == "" || webURL(c.LogoutURL) != nil, "PORTAL_LOGOUT_URL", aURL)
	if c.OIDCIssuer == "" && c.OIDCClientID == "" && c.OIDCClientSecret == "" && c.OIDCRequire == "" {
		return
	}
	_, err := session.ParseRequirement(c.OIDCRequire)
	bad.add("OIDC_REQUIRE", err)
	const together = "is required for OpenID Connect, whose other settings are given"
	bad.require(c.OIDCIssuer != "", "OIDC_ISSUER", together)
	bad.require(c.OIDCIssuer == "" || webURL(c.OIDCIssuer) != nil, "OIDC_ISSUER", aURL)
	bad.require(c.OIDCClientID != "", "OIDC_CLIENT_ID", together)
	bad.require(c.OIDCCUILClaim != "", "OIDC_CUIL_CLAIM", together)
}

func (c Config) validateMail(bad *badSettings) {
	if c.SMTPURL != "" {
		bad.add("SMTP_URL", alert.CheckURL(c.SMTPURL))
		bad.require(c.SMTPFrom != "", "SMTP_FROM", "is required with SMTP_URL")
	}
	bad.require(c.SMTPURL != "" || c.SMTPFrom == "" && c.OperatorEmail == "", "SMTP_URL", "is required with SMTP_FROM or PORTAL_OPERATOR_EMAIL, or no mail would be sent")
	const oneAddress = "must be one address, such as avisos@municipio.example or Municipio <avisos@municipio.example>"
	bad.require(c.SMTPFrom == "" || isAddress(c.SMTPFrom), "SMTP_FROM", oneAddress)
	bad.require(c.OperatorEmail == "" || isAddress(c.OperatorEmail), "PORTAL_OPERATOR_EMAIL", oneAddress)
}

// required returns an error that says what to set if value is empty, and else err.
func required(value, what string, err error) error {
	if value == "" {
		return errors.New("is not set; it takes " + what)
	}
	return err
}

func checkToken(token string) error {
	if len([]rune(token)) < minTokenLength || strings.ContainsFunc(token, unicode.IsControl) {
		return errors.New("must be 32 characters or more, on one line; `openssl rand -hex 32` makes one")
	}
	return nil
}

// webURL returns nil unless text is an absolute http or https URL.
func webURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil
	}
	return u
}

func isPort(text string) bool {
	_, err := strconv.ParseUint(text, 10, 16)
	return err == nil
}

func isAddress(text string) bool {
	_, err := mail.ParseAddress(text)
	return err == nil
}
