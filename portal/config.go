package portal

import (
	"cmp"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"time"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/settings"
	"github.com/gdi-portal/gdi-portal/portal/internal/face/front"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/upkeep"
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
	OIDCValidates    bool

	SMTPURL       string
	SMTPFrom      string
	OperatorEmail string

	NotificadoWebhookSecret string

	// Town is the town's acronym at GDI.
	Town string
	// DatabaseMaxConnections is zero for the default.
	DatabaseMaxConnections int
	// BackupMaxAge is zero for no limit.
	BackupMaxAge time.Duration

	// Now is the one clock of the portal and its jobs. Nil means time.Now.
	Now func() time.Time
	// Logger is nil for slog.Default.
	Logger *slog.Logger
}

// DefaultConfig returns the settings that have a default.
func DefaultConfig() (c Config) {
	c.table(new(slog.Level)).Read(func(string) string { return "" })
	return c
}

// Env gives the commands their settings by name, as [os.Getenv] does. Space and
// quotes around a value are ignored, and an empty one means the default.
type Env func(name string) string

// config reads every setting, with a logger that writes to logs, and returns
// all that is wrong with them. One that does not parse keeps its default.
func (env Env) config(logs io.Writer) (c Config, faults settings.Faults) {
	var level slog.Level
	table := c.table(&level)
	faults = table.Read(settings.Env(env))
	c.Logger = slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: level}))
	c = c.tidied()
	return c, append(table.Check(), faults...)
}

// storage reads the settings, and minds only those of the database.
func (env Env) storage() (upkeep.Storage, error) {
	cfg, faults := env.config(io.Discard)
	return cfg.storage(), faults.Among("PORTAL_DATA_DIR", "DATABASE_URL", "DATABASE_MAX_CONNECTIONS", "PORTAL_TOWN").Err()
}

func (c Config) storage() upkeep.Storage {
	return upkeep.Storage{
		DataDir: c.DataDir, DatabaseURL: c.DatabaseURL, BlobURL: c.BlobURL, SealKey: c.SealKey, SealCert: c.SealCert,
		Town: c.Town, MaxConnections: c.DatabaseMaxConnections, Now: c.Now,
	}
}

// resolved returns c with its derived defaults filled in, or an error that
// names every setting at fault.
func (c Config) resolved() (Config, error) {
	c = c.tidied()
	if err := c.table(new(slog.Level)).Check().Err(); err != nil {
		return c, err
	}
	return c.derived(), nil
}

// derived returns c with the defaults that follow from other settings.
func (c Config) derived() Config {
	c.URL = cmp.Or(c.URL, localURL(c.Addr))
	c.GDICallbackURL = cmp.Or(c.GDICallbackURL, c.URL+front.GDICallbackRoute)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

// tidied returns c with each setting in its one spelling.
func (c Config) tidied() Config {
	c.table(new(slog.Level)).Trim()
	for _, field := range []*string{&c.URL, &c.DatabaseURL} {
		if scheme, rest, ok := strings.Cut(*field, "://"); ok {
			*field = strings.ToLower(scheme) + "://" + rest
		}
	}
	c.URL, c.Town = strings.TrimRight(c.URL, "/"), strings.ToUpper(c.Town)
	if isPort(c.Addr) {
		c.Addr = "127.0.0.1:" + c.Addr
	}
	return c
}

// localURL is where this machine reaches a server that listens on addr.
func localURL(addr string) string {
	host, port, _ := net.SplitHostPort(addr) // a bad addr is reported by its own check
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}
