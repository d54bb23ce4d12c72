package portal

import (
	"log/slog"
	"net/netip"
	"time"
)

// Config is the portal's settings. Each field is named after the environment
// variable that sets it. Start from [DefaultConfig].
type Config struct {
	GDIURL                   string
	GDIAPIKey                string
	GDIWebhookSecret         string
	GDIWebhookSecretPrevious string
	// GDICallbackURL defaults to URL + "/webhooks/gdi".
	GDICallbackURL string
	GDIRateLimit   int

	APIToken   string
	AdminToken string
	Addr       string
	// URL defaults to "http://" + Addr.
	URL         string
	DataDir     string
	DatabaseURL string
	BlobURL     string
	Archive     bool
	Resubmits   int
	Retention   time.Duration
	RelayAllow  []string
	Name        string
	Timezone    string
	HomeURL     string
	LoginURL    string
	LogoutURL   string

	// NoTokenSignIn is the opposite of PORTAL_TOKEN_SIGN_IN, so that its zero value is the default.
	NoTokenSignIn  bool
	TrustedProxies []netip.Prefix

	// SealKey and SealCert are paths of PEM files: both, or neither.
	SealKey  string
	SealCert string
	TSAURL   string

	OIDCIssuer       string
	OIDCClientID     string
	OIDCClientSecret string
	OIDCScopes       []string
	OIDCCUILClaim    string
	OIDCRequire      string

	SMTPURL       string
	SMTPFrom      string
	OperatorEmail string

	NotificadoWebhookSecret string

	// Now is the one clock of the portal and its jobs. Nil means time.Now.
	Now func() time.Time
	// Logger is nil for slog.Default.
	Logger *slog.Logger
}

// DefaultConfig returns the settings that have a default.
func DefaultConfig() Config {
	return Config{
		GDIRateLimit:  60,
		Addr:          "127.0.0.1:8080",
		DataDir:       "./data",
		Archive:       true,
		Resubmits:     1,
		Retention:     2160 * time.Hour,
		Timezone:      "America/Argentina/Buenos_Aires",
		OIDCCUILClaim: "cuit",
	}
}
