package portal

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Env gives the commands their settings by name, as [os.Getenv] does. Space and
// quotes around a value are ignored, and an empty one means the default.
type Env func(name string) string

func (env Env) get(name string) string {
	value, _ := unquote(env(name))
	return value
}

// unquote takes off the quotes that a shell would have, and docker's --env-file does not.
func unquote(text string) (value string, quoted bool) {
	text = strings.TrimSpace(text)
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(text, quote) == 2 && strings.HasPrefix(text, quote) && strings.HasSuffix(text, quote) {
			return strings.TrimSpace(text[1 : len(text)-1]), true
		}
	}
	return text, false
}

// exactSettings can be any text, so quotes around one may be part of it. A wrong
// guess would refuse every callback, or start on an empty database.
var exactSettings = []string{
	"GDI_API_KEY", "GDI_WEBHOOK_SECRET", "GDI_WEBHOOK_SECRET_PREVIOUS", "PORTAL_API_TOKEN", "PORTAL_ADMIN_TOKEN",
	"OIDC_CLIENT_SECRET", "NOTIFICADO_WEBHOOK_SECRET", "PORTAL_DATA_DIR",
}

// checkQuotes refuses an exact setting that is in one pair of quotes. Of two
// pairs, the inner one is plainly meant.
func (env Env) checkQuotes(bad *badSettings) {
	for _, name := range exactSettings {
		value, quoted := unquote(env(name))
		_, twice := unquote(value)
		bad.require(!quoted || twice || value == "", name,
			`is in quotes, which docker's --env-file keeps; remove them or, if they are part of it, add a pair of the other kind, as in '"abc"'`)
	}
}

// texts are the settings that are plain text, by name.
func (c *Config) texts() map[string]*string {
	return map[string]*string{
		"GDI_URL":                     &c.GDIURL,
		"GDI_API_KEY":                 &c.GDIAPIKey,
		"GDI_WEBHOOK_SECRET":          &c.GDIWebhookSecret,
		"GDI_WEBHOOK_SECRET_PREVIOUS": &c.GDIWebhookSecretPrevious,
		"GDI_CALLBACK_URL":            &c.GDICallbackURL,
		"PORTAL_API_TOKEN":            &c.APIToken,
		"PORTAL_ADMIN_TOKEN":          &c.AdminToken,
		"PORTAL_ADDR":                 &c.Addr,
		"PORTAL_URL":                  &c.URL,
		"PORTAL_DATA_DIR":             &c.DataDir,
		"DATABASE_URL":                &c.DatabaseURL,
		"PORTAL_BLOB_URL":             &c.BlobURL,
		"PORTAL_NAME":                 &c.Name,
		"PORTAL_TIMEZONE":             &c.Timezone,
		"PORTAL_HOME_URL":             &c.HomeURL,
		"PORTAL_LOGOUT_URL":           &c.LogoutURL,
		"PORTAL_LOGIN_URL":            &c.LoginURL,
		"OIDC_ISSUER":                 &c.OIDCIssuer,
		"OIDC_CLIENT_ID":              &c.OIDCClientID,
		"OIDC_CLIENT_SECRET":          &c.OIDCClientSecret,
		"OIDC_CUIL_CLAIM":             &c.OIDCCUILClaim,
		"OIDC_REQUIRE":                &c.OIDCRequire,
		"SMTP_URL":                    &c.SMTPURL,
		"SMTP_FROM":                   &c.SMTPFrom,
		"PORTAL_OPERATOR_EMAIL":       &c.OperatorEmail,
		"PORTAL_SEAL_KEY":             &c.SealKey,
		"PORTAL_SEAL_CERT":            &c.SealCert,
		"PORTAL_TSA_URL":              &c.TSAURL,
		"NOTIFICADO_WEBHOOK_SECRET":   &c.NotificadoWebhookSecret,
	}
}

// config reads every setting, with a logger that writes to logs, and returns
// all that is wrong with them. One that does not parse keeps its default.
func (env Env) config(logs io.Writer) (Config, badSettings) {
	c, level := DefaultConfig(), slog.LevelInfo
	for name, field := range c.texts() {
		if value := env.get(name); value != "" {
			*field = value
		}
	}
	var bad badSettings
	env.checkQuotes(&bad)
	read(env, &bad, "GDI_RATE_LIMIT", &c.GDIRateLimit, parseCount)
	read(env, &bad, "PORTAL_ARCHIVE", &c.Archive, parseSwitch)
	read(env, &bad, "PORTAL_RESUBMITS", &c.Resubmits, parseCount)
	read(env, &bad, "PORTAL_RETENTION", &c.Retention, parseDuration)
	read(env, &bad, "PORTAL_RELAY_ALLOW", &c.RelayAllow, parseList)
	read(env, &bad, "PORTAL_TOKEN_SIGN_IN", &c.NoTokenSignIn, parseOff)
	read(env, &bad, "PORTAL_TRUSTED_PROXIES", &c.TrustedProxies, parseNetworks)
	read(env, &bad, "OIDC_SCOPES", &c.OIDCScopes, parseList)
	read(env, &bad, "PORTAL_LOG_LEVEL", &level, parseLevel)
	c.Logger = slog.New(slog.NewTextHandler(logs, &slog.HandlerOptions{Level: level}))
	c = c.tidied()
	return c, append(c.validate(), bad...)
}

func read[T any](env Env, bad *badSettings, name string, field *T, parse func(string) (T, error)) {
	if text := env.get(name); text != "" {
		value, err := parse(text)
		if bad.add(name, err); err == nil {
			*field = value
		}
	}
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		return 0, errors.New("must be a whole number")
	}
	return int(n), nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "t", "1", "yes", "y", "on", "si", "sí":
		return true, nil
	case "false", "f", "0", "no", "n", "off":
		return false, nil
	}
	return false, errors.New("must be true or false")
}

func parseOff(text string) (bool, error) {
	on, err := parseSwitch(text)
	return !on, err
}

// parseNetworks takes a list of CIDRs, and of addresses, each a network of one.
func parseNetworks(text string) ([]netip.Prefix, error) {
	items, _ := parseList(text)
	var networks []netip.Prefix
	for _, item := range items {
		network, err := netip.ParsePrefix(item)
		if addr, addrErr := netip.ParseAddr(item); addrErr == nil {
			network, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
		}
		if err != nil {
			return nil, errors.New("must be IP addresses or CIDRs, such as 127.0.0.1,10.0.0.0/8, with no names or ports")
		}
		networks = append(networks, network.Masked())
	}
	return networks, nil
}

// parseDuration takes Go's units, and days.
func parseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return time.Duration(days) * 24 * time.Hour, nil
		}
	} else if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	return 0, errors.New("must be days or hours with their unit, such as 90d or 2160h, and at most 65535d")
}

func parseList(text string) ([]string, error) {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }), nil
}

func parseLevel(text string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(strings.Replace(strings.ToLower(text), "warning", "warn", 1))) != nil {
		return 0, errors.New("must be debug, info, warn or error")
	}
	return level, nil
}

// badSetting says what is wrong with a setting. It never quotes the value: a
// secret may have been pasted into any of them.
type badSetting struct{ name, cause string }

func (b badSetting) String() string { return b.name + ": " + b.cause }

type badSettings []badSetting

func (b *badSettings) add(name string, err error) {
	if err != nil {
		cause := strings.NewReplacer("gdiclient: ", "", "webhook: ", "", "blob: ", "", name+": ", "", "\n", "; ").Replace(err.Error())
		*b = append(*b, badSetting{name, cause})
	}
}

func (b *badSettings) require(ok bool, name, cause string) {
	if !ok {
		*b = append(*b, badSetting{name, cause})
	}
}

// among returns those that have one of the names.
func (b badSettings) among(names ...string) badSettings {
	return slices.DeleteFunc(slices.Clone(b), func(s badSetting) bool { return !slices.Contains(names, s.name) })
}

// err names them all, one a line, or is nil.
func (b badSettings) err() error {
	if len(b) == 0 {
		return nil
	}
	var lines strings.Builder
	for _, s := range b {
		lines.WriteString("\n  " + s.String())
	}
	return fmt.Errorf("fix these settings:%s", &lines)
}
