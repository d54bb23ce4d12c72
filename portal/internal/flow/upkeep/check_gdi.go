package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gdi-portal/gdi-portal/internal/httpserver"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/gateway"
	"github.com/gdi-portal/gdi-portal/portal/internal/base/jobs"
	"github.com/gdi-portal/gdi-portal/portal/internal/flow/intake"
	"github.com/gdi-portal/gdi-portal/store"
	"github.com/gdi-portal/gdi-portal/webhook"
)

// gdi runs GDI's sandbox test. shared says whether db is the one that serve uses.
func (c *checker) gdi(ctx context.Context, db *store.DB, shared bool) error {
	cfg, log := c.cfg, c.cfg.Logger
	path, err := webhook.CallbackPath(cfg.GDICallbackURL)
	if err != nil {
		return err
	}
	gdi, err := gateway.New(db, log, cfg.GDIURL, cfg.GDIAPIKey, cfg.GDIRateLimit)
	if err != nil {
		return err
	}
	receiver := intake.New(db, jobs.New(db, log), log, intake.Config{GDIPath: path, Gateway: gdi})
	test, err := receiver.RunTest(ctx)
	if err != nil {
		c.fail("GDI", fmt.Sprintf("The test could not be run: %v.", err))
		return nil
	}
	switch test.Finding {
	case intake.SandboxBadKey:
		c.fail("API key", test.Explanation)
		return nil
	case intake.SandboxGDIFailed:
		c.fail("GDI", test.Explanation)
		return nil
	}
	c.pass("API key", "GDI accepts it.")
	c.pdfLinks(ctx, gdi)
	// The failures above may be of these settings alone; what follows holds for serve too.
	receiver.RecordTest(ctx, test)
	if test.Finding == intake.SandboxNoCallback {
		c.fail("callback", test.Explanation)
		return nil
	}
	c.clock(test.ClockSkewSeconds)
	signedPath := c.path(test.WebhookURL, path)

	switch {
	case test.OK():
		kept, err := receiver.Signed(ctx, test.CallbackID)
		if err != nil {
			return err
		}
		c.pass("callback", test.Explanation)
		c.secret(kept, signedPath)
	case !test.Delivered:
		if !c.standIn(ctx, receiver, test, signedPath) {
			c.fail("callback", test.Explanation)
		}
	case shared:
		c.fail("callback", test.Explanation)
	default:
		c.pass("callback", "GDI's test callback reached "+test.WebhookURL+" and was accepted.")
		c.warn("secret", "Without serve's database, it cannot be told who accepted the callback, nor whether this GDI_WEBHOOK_SECRET is right.")
	}
	return nil
}

func (c *checker) clock(skewSeconds *int64) {
	if skewSeconds == nil {
		c.warn("clock", "GDI did not tell its time.")
		return
	}
	skew := (time.Duration(*skewSeconds) * time.Second).Abs()
	text := fmt.Sprintf("This machine's clock and GDI's differ by %s, and signatures allow 5m.", skew)
	switch {
	case skew >= 5*time.Minute:
		c.fail("clock", text+" Set the clock by NTP.")
	case skew > time.Minute:
		c.warn("clock", text+" Set the clock by NTP.")
	default:
		c.pass("clock", text)
	}
}

// path compares the path that these settings check with the one that GDI signs,
// which it returns. A running serve may have other settings.
func (c *checker) path(backOfficeURL, checked string) (signed string) {
	signed, err := webhook.CallbackPath(backOfficeURL)
	switch {
	case err != nil:
		c.warn("path", "GDI did not tell the callback URL.")
		return checked
	case signed != checked:
		c.fail("path", fmt.Sprintf("GDI signs the callback path %q, not %q. Set GDI_CALLBACK_URL=%s", signed, checked, backOfficeURL))
	default:
		c.pass("path", fmt.Sprintf("GDI signs the callback path %q, as expected.", signed))
	}
	return signed
}

// secret tries these settings' secrets on a callback that GDI has just signed.
func (c *checker) secret(callback intake.Signed, signedPath string) {
	fits := func(secret string) bool {
		err := webhook.Verifier{Scheme: webhook.GDI(signedPath), Secrets: []string{secret}}.Verify(callback.Signature, callback.Body)
		return err == nil || errors.Is(err, webhook.ErrTooOld) || errors.Is(err, webhook.ErrTooNew)
	}
	switch {
	case fits(c.cfg.GDIWebhookSecret):
		c.pass("secret", "GDI signs with this GDI_WEBHOOK_SECRET.")
	case fits(c.cfg.GDIWebhookSecretPrevious):
		c.warn("secret", "GDI still signs with GDI_WEBHOOK_SECRET_PREVIOUS; keep it until BackOffice has the new secret.")
	default:
		c.fail("secret", "GDI does not sign with this secret. Set GDI_WEBHOOK_SECRET to the one from BackOffice, and make sure that no proxy alters the body.")
	}
}

// standIn repeats a test that nothing answered, listening where serve would,
// and reports whether the callback came. It answers 503 to everything, so that
// GDI sends again any real callback that arrives meanwhile.
func (c *checker) standIn(ctx context.Context, receiver *intake.Service, failed intake.Sandbox, signedPath string) bool {
	if failed.StatusCode != nil && *failed.StatusCode < 500 {
		return false
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.cfg.Addr)
	if err != nil {
		return false
	}
	var heard atomic.Pointer[intake.Signed]
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, webhook.MaxBody))
		if signature := r.Header.Get(webhook.GDI(signedPath).Header()); err == nil && signature != "" {
			heard.Store(&intake.Signed{Signature: signature, Body: body})
		}
		http.Error(w, "the portal is not running", http.StatusServiceUnavailable)
	})
	listening, stop := context.WithCancel(ctx)
	stopped := make(chan error)
	go func() { stopped <- httpserver.Run(listening, listener, handler, c.cfg.Logger) }()
	_, err = receiver.RunTest(ctx)
	stop()
	if errors.Join(err, <-stopped) != nil || heard.Load() == nil {
		return false
	}
	c.secret(*heard.Load(), signedPath)
	c.fail("callback", "GDI's test callback reaches "+c.cfg.Addr+", but no portal is running there. Start gdi-portal serve.")
	return true
}
