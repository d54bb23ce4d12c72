package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/gdi-portal/gdi-portal/portal/internal/base/actor"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/settings"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/alert"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/staff"
	"github.com/gdi-portal/gdi-portal/portal/internal/record/token"
	"github.com/gdi-portal/gdi-portal/store"
)

// probeTimeout bounds the test of each service but GDI, which has its own.
const probeTimeout = 15 * time.Second

// Setup is the settings of serve that [Check] tests.
type Setup struct {
	Storage
	// URL is the portal's own, and Addr where it listens.
	URL, Addr string

	GDIURL, GDIAPIKey, GDICallbackURL          string
	GDIWebhookSecret, GDIWebhookSecretPrevious string
	GDIRateLimit                               int

	HasAdminToken               bool
	OIDCIssuer, SMTPURL, TSAURL string
	Logger                      *slog.Logger
}

// Check writes to out each of the faults in the settings or, if there is none, what
// it finds by testing the setup. It fails if anything is marked FAIL.
func Check(ctx context.Context, setup Setup, faults settings.Faults, out io.Writer) error {
	c := &checker{cfg: setup, out: out}
	for _, fault := range faults {
		c.fail("settings", fault.String())
	}
	if len(faults) == 0 {
		if err := c.run(ctx); err != nil {
			return err
		}
	}
	if c.failures > 0 {
		return errors.New("the check failed; fix what is marked FAIL and run it again")
	}
	_, err := fmt.Fprintln(out, "\nEvery test passed.")
	return err
}

type checker struct {
	cfg      Setup
	out      io.Writer
	failures int
}

func (c *checker) pass(topic, text string) { c.print("ok", topic, text) }
func (c *checker) warn(topic, text string) { c.print("warn", topic, text) }

func (c *checker) fail(topic, text string) {
	c.failures++
	c.print("FAIL", topic, text)
}

func (c *checker) print(verdict, topic, text string) {
	fmt.Fprintf(c.out, "%-4s  %-9s %s\n", verdict, topic, text)
}

// conclude passes with text if err is nil, and else fails with advice.
func (c *checker) conclude(topic string, err error, text, advice string) {
	if err != nil {
		c.fail(topic, fmt.Sprintf("%v. %s", err, advice))
	} else {
		c.pass(topic, text)
	}
}

func (c *checker) run(ctx context.Context) error {
	c.settings()

	// An empty database tells this build's schema, and keeps GDI's budget when
	// the real one cannot.
	dir, err := os.MkdirTemp("", "gdi-portal-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	scratch, err := Storage{DataDir: dir}.OpenMigrated(ctx)
	if err != nil {
		return err
	}
	defer scratch.Close()
	schema, err := SchemaVersion(ctx, scratch)
	if err != nil {
		return err
	}

	var (
		db      *store.DB
		current bool
	)
	if stranded := c.postgres(ctx); !stranded {
		db, current = c.database(ctx, schema)
	}
	if c.failures == 0 { // with the wrong database, its own blobs would seem another's
		c.blobOwners(ctx, db)
	}
	if db != nil {
		defer db.Close()
		c.town(ctx, db)
	}
	if !current {
		db = scratch
	}
	c.access(ctx, db)
	c.blobs(ctx)
	c.sealKey(ctx, db)
	c.stamps(ctx)
	c.login(ctx)
	c.mail(ctx)
	return c.gdi(ctx, db, current)
}

func (c *checker) settings() {
	c.pass("settings", "All are well formed.")
	for _, s := range [][2]string{{"GDI_URL", c.cfg.GDIURL}, {"PORTAL_URL", c.cfg.URL}, {"GDI_CALLBACK_URL", c.cfg.GDICallbackURL}} {
		switch u, err := url.Parse(s[1]); {
		case err != nil:
		case strings.EqualFold(u.Hostname(), "localhost") || net.ParseIP(u.Hostname()).IsLoopback():
			c.warn("settings", s[0]+" is on loopback, which suits only the simulator.")
		case u.Scheme == "http":
			c.warn("settings", s[0]+" is plain http; outside a trial, use https.")
		}
	}
}

// access warns if nobody could use the console, or read the metrics.
func (c *checker) access(ctx context.Context, db *store.DB) {
	const topic = "access"
	if c.cfg.HasAdminToken {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	hasStaff, staffErr := staff.New(db, c.cfg.URL).Any(ctx)
	hasMonitor, tokenErr := token.New(db, c.cfg.Logger, token.Config{}).AnyWith(ctx, actor.ScopeMetrics)
	if err := errors.Join(staffErr, tokenErr); err != nil {
		c.fail(topic, fmt.Sprintf("The staff and the tokens could not be read: %v.", err))
		return
	}
	if !hasStaff {
		c.warn(topic, "There is no staff and no PORTAL_ADMIN_TOKEN, so there is no console. Run gdi-portal staff invite.")
	}
	if !hasMonitor {
		c.warn(topic, "No token can read the metrics. Run gdi-portal token create NAME --scope metrics.")
	}
}

func (c *checker) login(ctx context.Context) {
	if c.cfg.OIDCIssuer == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	_, err := oidc.NewProvider(ctx, c.cfg.OIDCIssuer)
	c.conclude("login", err, "The OpenID Connect provider answers.", "Check OIDC_ISSUER, which must be spelt exactly as the provider does.")
}

func (c *checker) mail(ctx context.Context) {
	if c.cfg.SMTPURL == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	c.conclude("mail", alert.Probe(ctx, c.cfg.SMTPURL, c.cfg.URL), "The SMTP server lets the portal in. No message was sent.",
		"Check SMTP_URL: its host and port, smtp:// or smtps://, and its user and password (535 means that they are wrong).")
}
